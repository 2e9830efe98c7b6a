package measure

import (
	"cmp"
	"slices"
)

func (g *Group) lose(at placed) {
	g.Lost = append(g.Lost, Observation{pair: at.pair, listing: at.listing, unit: at.unit, isLost: true})
}

// WithLostAs returns the group as if each lost trial had finished with a value. Measure it by [OrImputed].
func (g *Group) WithLostAs(value float64) *Group {
	whole := &Group{Condition: g.Condition, Finished: slices.Concat(g.Lost, g.Finished)}
	for i := range g.Lost {
		whole.Finished[i].imputed = value
	}
	slices.SortFunc(whole.Finished, func(a, b Observation) int { return cmp.Compare(a.pair, b.pair) })
	return whole
}

// OrImputed is a measure that takes a lost trial's imputed value.
func OrImputed(of Func) Func {
	return func(o *Observation) float64 {
		if o.isLost {
			return o.imputed
		}
		return of(o)
	}
}
