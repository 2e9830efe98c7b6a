// Package measure boils a run down to numbers. It knows nothing of tables or plots.
package measure

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
)

// Run is one run's trials, by condition.
type Run struct {
	Groups      []*Group
	byName      map[string]*Group
	Transcripts Transcripts

	// Listings identifies each one, by its number in a sample's Clusters.
	Listings   []string
	Yardsticks yardsticks
	// participants numbers them from -1 downwards, apart from the listings and the trials.
	participants     map[string]int
	participantNames []string
}

// Read goes through the results once, in the design's order. The transcripts that
// it keeps are this run's share of a page for so many runs.
func Read(
	d experiment.Design, results iter.Seq2[experiment.Result, error], own []experiment.Measure, runs int,
) (*Run, error) {
	byName := map[string]*Group{}
	r := &Run{Transcripts: newTranscripts(runs), byName: byName, Yardsticks: yardsticks{}, participants: map[string]int{}}
	for _, c := range d.Conditions {
		byName[c.Name] = &Group{
			Condition: c, Endings: map[dialogue.End]int{}, Labelers: map[string]int{},
			Flags: map[agent.Flag]int{}, Faults: map[string]int{}, Bill: experiment.Bill{},
		}
		r.Groups = append(r.Groups, byName[c.Name])
	}
	scenarios, listings, listingOf := map[string]int{}, map[string]int{}, make([]int, len(d.Scenarios))
	for i, s := range d.Scenarios {
		key := s.Listing()
		if _, known := listings[key]; !known {
			listings[key], r.Listings = len(listings), append(r.Listings, key)
		}
		scenarios[s.ID], listingOf[i] = i, listings[key]
	}
	for result, err := range results {
		if err != nil {
			return nil, err
		}
		g := byName[result.Condition]
		scenario, known := scenarios[result.ScenarioID]
		pair := (result.Repeat-1)*len(d.Scenarios) + scenario
		if g == nil || !known || !g.comesBefore(pair) {
			return nil, fmt.Errorf("trial %s is not in the design, or is out of order", result.Key)
		}
		r.Transcripts.offer(result, pair)
		at := placed{pair: pair, listing: listingOf[scenario], unit: r.unitOf(result, listingOf[scenario])}
		if isUnknown := d.ImportOf != "" && result.Outcome().End == dialogue.Open; isUnknown {
			g.Endings[dialogue.Open]++
			g.lose(at)
			continue
		}
		listing := &d.Scenarios[scenario]
		at.listedPrice = listing.Currency.Major(cmp.Or(listing.SellerTarget, listing.Asking, listing.BuyerLimit).Amount)
		at.yardstick = r.Yardsticks.of(result)
		g.add(result, at, r.CurvesPerSide(), own)
	}
	return r, nil
}

func (g *Group) comesBefore(pair int) bool {
	return len(g.Finished) == 0 || g.Finished[len(g.Finished)-1].pair < pair
}

// Fitting is the one slow step of a report, so a large run's curves are a sample.
const mostCurves = 600

// CurvesPerSide is how many of each condition's dialogues get a concession curve.
func (r *Run) CurvesPerSide() int { return max(5, mostCurves/2/len(r.Groups)) }

// Finished counts the trials that have an outcome, and the forks that never began.
func (r *Run) Finished() (n int) {
	for _, g := range r.Groups {
		n += len(g.Finished) + g.Endings[experiment.Unforked]
	}
	return n
}
