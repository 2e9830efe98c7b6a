package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/suggest"
)

// analysis is one run, boiled down.
type analysis struct {
	Run
	Options
	label    string
	groups   []*group
	listings int
	sample   transcriptSample
}

// group is one condition's trials.
type group struct {
	experiment.Condition
	// finished is in order of pair.
	finished []observation
	endings  map[dialogue.End]int
	// beyond counts deals past each side's limit. With no zone, one can be past both.
	beyond       [2]int
	beyondEither int
	// offers has, by side and offer number, where each offer lay from the buyer's target (0) to the seller's (1).
	offers [2][][]float64
	// paths has the first dialogues that are long enough for a concession curve.
	paths     [2][]offerPath
	labelers  map[string]int
	unsure    int
	readings  readings
	flags     map[agent.Flag]int
	faults    map[string]int
	bill      experiment.Bill
	reasoning [2]reasoning
}

func analyse(run Run, options Options, runs int) (*analysis, error) {
	d := run.Design
	if err := d.Validate(); err != nil {
		return nil, err
	}
	if run.Results == nil {
		return nil, errors.New("it has no Results")
	}
	a := &analysis{Run: run, Options: options, sample: newSample(runs)}
	byName := map[string]*group{}
	for _, c := range d.Conditions {
		byName[c.Name] = &group{Condition: c, endings: map[dialogue.End]int{}, labelers: map[string]int{}, flags: map[agent.Flag]int{}, faults: map[string]int{}, bill: experiment.Bill{}}
		a.groups = append(a.groups, byName[c.Name])
	}
	if a.Baseline = cmp.Or(a.Baseline, d.Conditions[0].Name); byName[a.Baseline] == nil {
		nearest := suggest.Nearest(a.Baseline, slices.Sorted(maps.Keys(byName)))
		return nil, fmt.Errorf("the baseline %q is not one of its conditions; did you mean %q?", a.Baseline, nearest)
	}
	scenarios, listings, listingOf := map[string]int{}, map[string]int{}, make([]int, len(d.Scenarios))
	for i, s := range d.Scenarios {
		key := s.Listing()
		if _, known := listings[key]; !known {
			listings[key] = len(listings)
		}
		scenarios[s.ID], listingOf[i] = i, listings[key]
	}
	a.listings = len(listings)
	for result, err := range run.Results {
		if err != nil {
			return nil, err
		}
		g, scenario := byName[result.Condition], scenarios[result.ScenarioID]
		pair := (result.Repeat-1)*len(d.Scenarios) + scenario
		if g == nil || d.Scenarios[scenario].ID != result.ScenarioID || len(g.finished) > 0 && g.finished[len(g.finished)-1].pair >= pair {
			return nil, fmt.Errorf("trial %s is not in the design, or is out of order", result.Key)
		}
		g.add(result, pair, listingOf[scenario], a.curvesPerSide())
		a.sample.offer(result, pair)
	}
	if a.Bill == nil {
		a.Bill = experiment.Bill{}
		for _, g := range a.groups {
			a.Bill.Add(g.bill)
		}
	}
	return a, nil
}

func (g *group) add(r experiment.Result, pair, listing, curves int) {
	g.endings[r.Outcome().End]++
	g.bill.Add(r.Bill)
	if r.Fault != "" {
		g.faults[r.Fault]++
		return
	}
	g.readings.add(r)
	o := observe(r, pair, listing)
	g.finished = append(g.finished, o)
	if r.BeyondLimit(dialogue.Seller) || r.BeyondLimit(dialogue.Buyer) {
		g.beyondEither++
	}
	for side, role := range roles {
		if r.BeyondLimit(role) {
			g.beyond[side]++
		}
		if gap := o.scale.SellerTarget - o.scale.BuyerTarget; gap > 0 {
			var path []float64
			for _, offer := range r.Transcript.Offers(role) {
				path = append(path, (r.Scenario.Currency.Major(offer)-o.scale.BuyerTarget)/gap)
			}
			g.addPath(side, path, curves)
		}
	}
	for i, turn := range r.Transcript.Turns {
		if g.labelers[turn.Labeler]++; !turn.Sure {
			g.unsure++
		}
		if turn.Labeler != "speaker" {
			g.addReasoning(turn.Role, r.Notes[i])
		}
		for _, flag := range r.Notes[i].Flags {
			g.flags[flag]++
		}
	}
}

type offerPath struct {
	trial  int // index into finished
	offers []float64
}

func (g *group) addPath(side int, path []float64, curves int) {
	for n, offer := range path {
		if n == len(g.offers[side]) {
			g.offers[side] = append(g.offers[side], nil)
		}
		g.offers[side][n] = append(g.offers[side][n], offer)
	}
	if len(path) >= 5 && len(g.paths[side]) < curves && slices.Min(path) < slices.Max(path) {
		g.paths[side] = append(g.paths[side], offerPath{len(g.finished) - 1, path})
	}
}

// sample is values with the cluster of each. Clusters is nil where trials count as independent.
type sample struct {
	values   []float64
	clusters []int
}

func (a *analysis) clustered() bool { return a.listings > 1 }

func (a *analysis) include(s *sample, value float64, o *observation) {
	if math.IsNaN(value) {
		return
	}
	if s.values = append(s.values, value); a.clustered() {
		s.clusters = append(s.clusters, o.listing)
	}
}

func (a *analysis) collect(g *group, m measure) (s sample) {
	for i := range g.finished {
		a.include(&s, m(&g.finished[i]), &g.finished[i])
	}
	return s
}

// collectPairs measures each scenario and repeat that both groups finished.
func (a *analysis) collectPairs(treated, control *group, m func(treated, control *observation) float64) (s sample) {
	for i, j := 0, 0; i < len(treated.finished) && j < len(control.finished); {
		t, c := &treated.finished[i], &control.finished[j]
		if t.pair == c.pair {
			a.include(&s, m(t, c), t)
		}
		if t.pair <= c.pair {
			i++
		} else {
			j++
		}
	}
	return s
}

func (a *analysis) group(name string) *group {
	if i := slices.IndexFunc(a.groups, func(g *group) bool { return g.Name == name }); i >= 0 {
		return a.groups[i]
	}
	return nil
}

// has reports whether any trial has the measure.
func (a *analysis) has(m measure) bool {
	for _, g := range a.groups {
		for i := range g.finished {
			if !math.IsNaN(m(&g.finished[i])) {
				return true
			}
		}
	}
	return false
}

// players returns the sides' models, and whether any side is scripted.
func (a *analysis) players() (models []string, scripted bool) {
	for _, g := range a.groups {
		for _, side := range []experiment.Side{g.Seller, g.Buyer} {
			if scripted = scripted || side.Strategy != ""; side.Model != "" && !slices.Contains(models, side.Model) {
				models = append(models, side.Model)
			}
		}
	}
	return models, scripted
}

func (a *analysis) playerLabel() string {
	models, _ := a.players()
	return cmp.Or(strings.Join(models, " and "), "scripted")
}

func (a *analysis) finished() (n int) {
	for _, g := range a.groups {
		n += len(g.finished)
	}
	return n
}

func (a *analysis) notices() (notices []string) {
	add := func(format string, args ...any) {
		notices = append(notices, prefixed(a.label, fmt.Sprintf(format, args...)))
	}
	switch models, scripted := a.players(); {
	case len(models) == 0:
		add("Agents: scripted. This shows the method and is no finding about language models.")
	case scripted:
		add("Agents: %s, and scripted strategies.", a.playerLabel())
	default:
		add("Agents: %s.", a.playerLabel())
	}
	if done := a.finished(); done < a.Design.Planned() {
		add("Unfinished: the figures rest on %d of %d trials.", done, a.Design.Planned())
	}
	if len(a.Damaged) > 0 {
		add("Damaged, and left out: %s. The command that played the run rebuilds them from their stored calls.", suggest.FirstFew(a.Damaged))
	}
	if names := a.spoiledControls(); names != "" {
		add("No control for a chain of thought: a side that was given none spent reasoning tokens in %s.", names)
	}
	for _, notice := range a.readingNotices() {
		add("%s", notice)
	}
	if a.Design.RelabelOf != "" {
		add("These are the dialogues of %s, read again by another labeler.", a.Design.RelabelOf)
	}
	return notices
}

func (g *group) side(side int) experiment.Side { return [2]experiment.Side{g.Seller, g.Buyer}[side] }
