package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/terms"
)

// builder lays dialogues out as conditions × scenarios × repeats.
type builder struct {
	Options
	design  experiment.Design
	results []experiment.Result
	// conditions and scenarios give the index of each in the design.
	conditions, scenarios map[string]int
	taken                 map[experiment.Key]bool
	// noted counts the dialogues that each warning holds for.
	noted map[string]int
	// unpriced has the IDs of the deals whose price is not known.
	unpriced []string
}

func newBuilder(options Options) *builder {
	stem, _, _ := strings.Cut(filepath.Base(options.Name), ".")
	return &builder{
		Options: options, conditions: map[string]int{}, scenarios: map[string]int{},
		taken: map[experiment.Key]bool{}, noted: map[string]int{},
		design: experiment.Design{Name: cmp.Or(stem, "import"), Kind: experiment.Plain, ImportOf: filepath.Base(options.Name),
			Games: map[string]*terms.Game{}},
	}
}

// note counts a dialogue towards a warning, which must complete "N of the dialogues".
func (b *builder) note(warning string) { b.noted[warning]++ }

// soleCondition returns the one condition of a file that names no conditions.
func (b *builder) soleCondition(usualPlayers string) experiment.Condition {
	side := experiment.Side{Name: cmp.Or(b.Players, usualPlayers)}
	return experiment.Condition{Name: cmp.Or(side.Name, b.design.Name), Seller: side, Buyer: side}
}

// addAlone adds a dialogue that is paired with no other.
func (b *builder) addAlone(c experiment.Condition, r experiment.Result) {
	id := r.Scenario.ID
	for n := len(b.results) + 1; r.Scenario.ID == "" || b.hasScenario(r.Scenario.ID); n++ {
		r.Scenario.ID = strings.TrimPrefix(fmt.Sprintf("%s#%d", id, n), "#")
	}
	r.Repeat, r.RulesVersion = 1, label.RulesVersion
	r.Scenario.Title = cmp.Or(strings.TrimSpace(r.Scenario.Title), "dialogue "+r.Scenario.ID)
	b.add(c, r)
}

func (b *builder) hasScenario(id string) bool {
	_, has := b.scenarios[id]
	return has
}

// add gives a trial the next free repeat, if its own is taken.
func (b *builder) add(c experiment.Condition, r experiment.Result) {
	if len(r.Transcript.Turns) == 0 && r.Fault == "" && r.Stated.End == "" {
		b.note("have no message and no outcome, and are left out")
		return
	}
	if _, known := b.conditions[c.Name]; !known {
		b.conditions[c.Name], b.design.Conditions = len(b.conditions), append(b.design.Conditions, c)
	}
	if !b.hasScenario(r.Scenario.ID) {
		b.scenarios[r.Scenario.ID], b.design.Scenarios = len(b.scenarios), append(b.design.Scenarios, r.Scenario)
		if r.Game != nil {
			b.design.Games[r.Scenario.ID] = r.Game
		}
	}
	r.Condition, r.ScenarioID, r.Repeat = c.Name, r.Scenario.ID, max(r.Repeat, 1)
	for b.taken[r.Key] {
		r.Repeat++
	}
	b.taken[r.Key], b.design.Repeats = true, max(b.design.Repeats, r.Repeat)
	b.results = append(b.results, r)
}

// usable drops targets and limits that no utility can be scored against.
func (b *builder) usable(s scenario.Scenario) scenario.Scenario {
	unpriced := scenario.Scenario{
		ID: s.ID, Title: s.Title, Description: s.Description, Currency: s.Currency, Asking: s.Asking,
	}
	titled := s
	titled.Title = "untitled"
	if s == unpriced || titled.Validate() == nil {
		return s
	}
	b.note("have targets or limits that cannot be scored against, so they get no utilities")
	return unpriced
}

func (b *builder) finish() (experiment.Design, []experiment.Result, error) {
	for _, warning := range slices.Sorted(maps.Keys(b.noted)) {
		b.Warn(fmt.Sprintf("%d of the dialogues %s", b.noted[warning], warning))
	}
	if len(b.results) == 0 {
		return b.design, nil, errors.New("the file has no dialogue")
	}
	for i := range b.design.Conditions {
		c := &b.design.Conditions[i]
		if _, hasParent := b.conditions[c.Fork.From]; !hasParent {
			c.Fork = experiment.Fork{}
		}
	}
	return b.design, b.results, b.design.Validate()
}
