package measure

import (
	"math"
	"sort"
)

// Sample is values with the cluster of each. Clusters is nil where trials count as independent.
type Sample struct {
	Values   []float64
	Clusters []int
}

// Clustered reports whether there are listings to cluster by.
func (r *Run) Clustered() bool { return len(r.Listings) > 1 }

// Include adds a value, unless it is missing.
func (r *Run) Include(s *Sample, value float64, o *Observation) {
	if math.IsNaN(value) {
		return
	}
	s.Values = append(s.Values, value)
	if r.Clustered() || r.HasParticipants() {
		s.Clusters = append(s.Clusters, o.unit)
	}
}

// Collect measures each finished trial of a group.
func (r *Run) Collect(g *Group, m Func) (s Sample) {
	for i := range g.Finished {
		r.Include(&s, m(&g.Finished[i]), &g.Finished[i])
	}
	return s
}

// CollectPairs measures each scenario and repeat that both groups finished.
func (r *Run) CollectPairs(treated, control *Group, m func(treated, control *Observation) float64) (s Sample) {
	for i, j := 0, 0; i < len(treated.Finished) && j < len(control.Finished); {
		t, c := &treated.Finished[i], &control.Finished[j]
		if t.pair == c.pair {
			r.Include(&s, m(t, c), t)
		}
		if t.pair <= c.pair {
			i++
		} else {
			j++
		}
	}
	return s
}

// Group returns the named condition's, or nil.
func (r *Run) Group(name string) *Group { return r.byName[name] }

// Weighted is a condition's part in a contrast.
type Weighted struct {
	*Group
	Weight float64
}

// CollectSums takes the weighted sum of a measure, in each scenario and repeat that has it
// under all the conditions. It always has clusters: with one listing, the pairs.
func (r *Run) CollectSums(parts []Weighted, m Func) (s Sample) {
	for i := range parts[0].Finished {
		first, sum := &parts[0].Finished[i], 0.0
		for _, part := range parts {
			sum += part.Weight * part.measureAt(first.pair, m)
		}
		if !math.IsNaN(sum) {
			s.Values, s.Clusters = append(s.Values, sum), append(s.Clusters, r.Cluster(first))
		}
	}
	return s
}

// at returns the group's trial of a pair, or nil.
func (g *Group) at(pair int) *Observation {
	i := sort.Search(len(g.Finished), func(i int) bool { return g.Finished[i].pair >= pair })
	if i == len(g.Finished) || g.Finished[i].pair != pair {
		return nil
	}
	return &g.Finished[i]
}

func (g *Group) measureAt(pair int, m Func) float64 {
	if o := g.at(pair); o != nil {
		return m(o)
	}
	return Missing
}

// Cluster is the trial's listing or, where there is only one, its pair.
func (r *Run) Cluster(o *Observation) int {
	if r.Clustered() {
		return o.listing
	}
	return o.pair
}

// Has reports whether any trial has the measure.
func (r *Run) Has(m Func) bool {
	for _, g := range r.Groups {
		for i := range g.Finished {
			if !math.IsNaN(m(&g.Finished[i])) {
				return true
			}
		}
	}
	return false
}

// ByPersona averages a measure over the conditions in which one persona played
// one pair, so that each persona counts once. levels is by trait.
func (r *Run) ByPersona(side int, m Func) (levels [5][]float64, means []float64) {
	type key struct {
		pair   int
		traits [5]int8
	}
	place := map[key]int{}
	var counts []float64
	for _, g := range r.Groups {
		// A strategy decides the same in any persona.
		if g.Side(side).Strategy != "" {
			continue
		}
		for i := range g.Finished {
			o := &g.Finished[i]
			value, k := m(o), key{o.pair, o.traits[side]}
			if math.IsNaN(value) || k.traits[0] == 0 {
				continue
			}
			if _, known := place[k]; !known {
				place[k], means, counts = len(means), append(means, 0), append(counts, 0)
				for trait, level := range k.traits {
					levels[trait] = append(levels[trait], float64(level))
				}
			}
			at := place[k]
			counts[at]++
			means[at] += (value - means[at]) / counts[at]
		}
	}
	return levels, means
}
