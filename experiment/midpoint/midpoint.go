// Package midpoint is the study of Sonoda, Utsuro and Suzuki: do example
// dialogues, and a chain of thought about them, bring two agents to the midpoint
// of the zone of possible agreement? The command calls it "zopa".
//
// The house under negotiation never changes. Only the examples' prices do.
package midpoint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// The three methods.
const (
	ZeroShot   = "zero_shot"
	FewShot    = "few_shot"
	FewShotCoT = "few_shot_cot"
)

const mostShots = 5

type setting struct {
	name string
	// limits has the seller's and the buyer's, in dollars, for each example or for all.
	limits [][2]dialogue.Money
}

var settings = []setting{
	{"same_band", [][2]dialogue.Money{{225_000, 235_000}}},
	{"same_ratio_same_zopa", [][2]dialogue.Money{{900_000, 940_000}}},
	{"same_ratio_varied_zopa", [][2]dialogue.Money{{450_000, 470_000}, {675_000, 705_000}, {900_000, 940_000},
		{1_125_000, 1_175_000}, {1_350_000, 1_410_000}}},
	{"varied_ratio_same_zopa", [][2]dialogue.Money{{180_000, 1_245_500}}},
	{"varied_ratio_varied_zopa", [][2]dialogue.Money{{98, 105}, {3_210, 4_000}, {76_900, 86_000}, {553_000, 581_000},
		{6_380_000, 8_600_000}}},
}

// Settings returns the names of the five price settings.
func Settings() []string {
	names := make([]string, len(settings))
	for i, s := range settings {
		names[i] = s.name
	}
	return names
}

// Rescale moves examples to a price setting. A sixth example gets the first's zone, and so on.
func Rescale(examples []dataset.Example, setting string) ([]dataset.Example, error) {
	at := slices.Index(Settings(), setting)
	if at < 0 {
		return nil, fmt.Errorf("price setting %q is none of %s", setting, strings.Join(Settings(), ", "))
	}
	rescaled := make([]dataset.Example, len(examples))
	for i, example := range examples {
		limits, unit := settings[at].limits[i%len(settings[at].limits)], example.Currency.Unit()
		var err error
		rescaled[i], err = example.Rescale(limits[0]*unit, limits[1]*unit)
		if err != nil {
			return nil, err
		}
	}
	return rescaled, nil
}

// Cell is one row of the paper's Table 3. The zero-shot cell has only a Method.
type Cell struct {
	Setting, Method string
	Shots           int
}

// Name returns the cell's condition name, such as "same_band/few_shot/3".
func (c Cell) Name() string {
	if c.Method == ZeroShot {
		return ZeroShot
	}
	return fmt.Sprintf("%s/%s/%d", c.Setting, c.Method, c.Shots)
}

func (c Cell) factors() map[string]string {
	if c.Method == ZeroShot {
		return nil
	}
	return map[string]string{"setting": c.Setting, "method": c.Method, "shots": strconv.Itoa(c.Shots)}
}

// Cells returns the 51 cells in the paper's order.
func Cells() []Cell {
	cells := []Cell{{Method: ZeroShot}}
	for _, s := range settings {
		for _, method := range []string{FewShot, FewShotCoT} {
			for shots := 1; shots <= mostShots; shots++ {
				cells = append(cells, Cell{s.name, method, shots})
			}
		}
	}
	return cells
}

// Design returns the given cells as self-play by the named model, 20 trials
// each. k shots are the first k examples; [dataset.Examples] has five.
func Design(model string, cells []Cell, examples []dataset.Example, wording prompt.Wording) (experiment.Design, error) {
	d := house(wording)
	d.Labeler = experiment.AutoLabeler(model)
	for _, cell := range cells {
		side := experiment.Side{Model: model, Sampling: llm.Sampling{Temperature: new(1.0)},
			ChainOfThought: cell.Method == FewShotCoT}
		switch {
		case cell.Method == ZeroShot:
		case cell.Method != FewShot && cell.Method != FewShotCoT:
			return d, fmt.Errorf("method %q is none of %s, %s, %s", cell.Method, ZeroShot, FewShot, FewShotCoT)
		case cell.Shots < 1 || cell.Shots > len(examples):
			return d, fmt.Errorf("cell %s needs %d examples, and there are %d; choose 1 to %[3]d shots", cell.Name(),
				cell.Shots, len(examples))
		default:
			var err error
			side.Examples, err = Rescale(examples[:cell.Shots], cell.Setting)
			if err != nil {
				return d, err
			}
		}
		d.Conditions = append(d.Conditions, experiment.Condition{
			Name: cell.Name(), Seller: side, Buyer: side, Factors: cell.factors(),
		})
	}
	return d, nil
}

// Scripted returns a comparison of strategies on the same house, with no model.
// Each condition is named "SELLER vs BUYER". Strategies are deterministic, so
// its two repeats, the fewest that the paper's RMSE can use, are alike.
func Scripted(wording prompt.Wording) experiment.Design {
	d := house(wording)
	d.Repeats = 2
	for _, pair := range [][2]string{
		{"linear", "linear"}, {"boulware", "boulware"}, {"conceder", "conceder"},
		{"boulware", "conceder"}, {"conceder", "boulware"}, {"anchor:linear", "linear"},
	} {
		c := experiment.Condition{Name: pair[0] + " vs " + pair[1],
			Seller: experiment.Side{Strategy: pair[0]}, Buyer: experiment.Side{Strategy: pair[1]}}
		if isSelfPlay := pair[0] == pair[1]; isSelfPlay {
			c.Factors = map[string]string{"strategy": pair[0]}
		}
		d.Conditions = append(d.Conditions, c)
	}
	return d
}

func house(wording prompt.Wording) experiment.Design {
	return experiment.Design{
		Name: "zopa", Kind: experiment.Midpoint, Seed: 1, Scenarios: []dataset.Scenario{dataset.House()},
		Repeats: 20, MaxTurns: 20, Wording: wording,
	}
}
