package measure

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/inference"
)

// HasParticipants reports whether any trial names the person who took part.
func (r *Run) HasParticipants() bool { return len(r.participants) > 0 }

// unitOf numbers a trial's participant, or else its listing, or where there is only one the trial itself.
func (r *Run) unitOf(result experiment.Result, listing int) int {
	switch name := result.Participant; {
	case name != "":
		if r.participants[name] == 0 {
			r.participantNames = append(r.participantNames, name)
			r.participants[name] = -len(r.participantNames)
		}
		return r.participants[name]
	case r.Clustered():
		return listing
	}
	return r.Transcripts.Seen
}

// UnitName returns what a cluster of [Run.CollectApart] is called in any run, or nothing for a single trial.
func (r *Run) UnitName(unit int) string {
	switch {
	case unit < 0:
		return "participant " + r.participantNames[-unit-1]
	case r.Clustered():
		return r.Listings[unit]
	}
	return ""
}

// ArePaired reports whether conditions share a scenario and repeat in at least half of the
// smallest one's trials. People are never paired, since each trial has a person of its own.
func ArePaired(parts []Weighted) bool {
	smallest, pairs := math.MaxInt, 0
	for _, part := range parts {
		smallest = min(smallest, len(part.Finished))
		if len(part.Finished) > 0 && part.Finished[0].unit < 0 {
			return false
		}
	}
	for i := range parts[0].Finished {
		isInAll := true
		for _, part := range parts[1:] {
			isInAll = isInAll && part.at(parts[0].Finished[i].pair) != nil
		}
		pairs += int(Indicator(isInAll))
	}
	return 2*pairs >= smallest
}

// CollectApart measures one condition's trials, for a comparison between subjects.
func (r *Run) CollectApart(part Weighted, m Func) inference.Term {
	term := inference.Term{Weight: part.Weight}
	for i := range part.Finished {
		o := &part.Finished[i]
		value := m(o)
		if math.IsNaN(value) {
			continue
		}
		term.Values, term.Clusters = append(term.Values, value), append(term.Clusters, o.unit)
		if r.HasParticipants() && r.Clustered() {
			term.Crossed = append(term.Crossed, o.listing)
		}
	}
	return term
}

// SharedListings returns the numbers of the listings on which every group has finished a trial.
func SharedListings(groups []*Group) map[int]bool {
	groupsWith := map[int]int{}
	for before, g := range groups {
		for i := range g.Finished {
			if listing := g.Finished[i].listing; groupsWith[listing] == before {
				groupsWith[listing]++
			}
		}
	}
	shared := map[int]bool{}
	for listing, n := range groupsWith {
		if n == len(groups) {
			shared[listing] = true
		}
	}
	return shared
}

// MeanOver returns the mean of some listings' means, and the number of trials in it.
func (g *Group) MeanOver(listings map[int]bool, m Func) (mean float64, trials int) {
	values := map[int][]float64{}
	for i := range g.Finished {
		if o := &g.Finished[i]; listings[o.listing] && !math.IsNaN(m(o)) {
			values[o.listing] = append(values[o.listing], m(o))
			trials++
		}
	}
	for _, listing := range slices.Sorted(maps.Keys(values)) {
		mean += stat.Mean(values[listing], nil)
	}
	return mean / float64(len(values)), trials
}
