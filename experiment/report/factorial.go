package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/experiment/report/internal/measure"
)

// factorial is conditions that have the same factors, each at a cell of its own.
type factorial struct {
	factors []string
	// levels has each factor's. The others are compared with the first.
	levels [][]string
	groups []*group
	// places has each group's level of each factor.
	places map[*group]place
	cells  map[string]*group
}

type place []string

func (p place) key() string { return strings.Join(p, "\x00") }

func (p place) with(factor int, level string) place {
	moved := slices.Clone(p)
	moved[factor] = level
	return moved
}

// factorsOf adds the round, since the rounds of a condition share its other factors.
func (a *analysis) factorsOf() map[*group]map[string]string {
	all := map[*group]map[string]string{}
	for _, g := range a.Groups {
		all[g] = g.Factors
	}
	for _, rounds := range a.roundSeries() {
		for i, g := range rounds {
			if _, isTaken := g.Factors["round"]; len(g.Factors) > 0 && !isTaken {
				all[g] = maps.Clone(g.Factors)
				all[g]["round"] = strconv.Itoa(i + 1)
			}
		}
	}
	return all
}

// findFactorials begins a new one wherever a cell is taken, as by a second sweep of the same axes.
func (a *analysis) findFactorials() (all []*factorial) {
	factorsOf, latest := a.factorsOf(), map[string]*factorial{}
	for _, g := range a.Groups {
		factors := place(slices.Sorted(maps.Keys(factorsOf[g])))
		if len(factors) == 0 {
			continue
		}
		var at place
		for _, factor := range factors {
			at = append(at, factorsOf[g][factor])
		}
		f := latest[factors.key()]
		if f == nil || f.cells[at.key()] != nil {
			f = &factorial{
				factors: factors, levels: make([][]string, len(factors)), places: map[*group]place{}, cells: map[string]*group{},
			}
			latest[factors.key()], all = f, append(all, f)
		}
		f.add(g, at, g.Name == a.Baseline)
	}
	return all
}

func (f *factorial) add(g *group, at place, isBaseline bool) {
	f.groups, f.places[g], f.cells[at.key()] = append(f.groups, g), at, g
	for i, level := range at {
		if isBaseline {
			others := slices.DeleteFunc(f.levels[i], func(known string) bool { return known == level })
			f.levels[i] = append([]string{level}, others...)
		} else if !slices.Contains(f.levels[i], level) {
			f.levels[i] = append(f.levels[i], level)
		}
	}
}

// size counts the cells, filled or not. It stops growing at a number that no design reaches.
func (f *factorial) size() int {
	size := 1
	for _, levels := range f.levels {
		size = min(size*len(levels), 1<<30)
	}
	return size
}

// varied returns the factors that have more than one level.
func (f *factorial) varied() (factors []int) {
	for factor, levels := range f.levels {
		if len(levels) > 1 {
			factors = append(factors, factor)
		}
	}
	return factors
}

func (f *factorial) isCrossed() bool { return len(f.varied()) > 1 }

// step is from a factor's first level to another.
type step struct {
	factor int
	level  string
}

func (f *factorial) steps() (all []step) {
	for factor, levels := range f.levels {
		for _, level := range levels[1:] {
			all = append(all, step{factor, level})
		}
	}
	return all
}

// contrasts returns the main effects, and then the two-way interactions.
func (f *factorial) contrasts() (all []contrast) {
	name := func(s step) string {
		return fmt.Sprintf("%s (%s − %s)", f.factors[s.factor], s.level, f.levels[s.factor][0])
	}
	phrase := func(s step) string {
		return fmt.Sprintf("with %s = %s than with %[1]s = %[3]s", f.factors[s.factor], s.level, f.levels[s.factor][0])
	}
	steps, holders := f.steps(), map[step][]*group{}
	for _, g := range f.groups {
		for factor, level := range f.places[g] {
			holders[step{factor, level}] = append(holders[step{factor, level}], g)
		}
	}
	for _, s := range steps {
		c := f.contrast(holders[s], s)
		c.name, c.phrase, c.factor, c.isCentral = name(s), phrase(s), f.factors[s.factor], true
		all = append(all, c)
	}
	for i, first := range steps {
		for _, second := range steps[i+1:] {
			if first.factor == second.factor {
				continue
			}
			c := f.contrast(holders[first], first, second)
			c.name, c.subject, c.phrase = name(first)+" × "+name(second), name(first), phrase(second)
			all = append(all, c)
		}
	}
	return all
}

// contrast has a stratum for each setting of the other factors at which no cell is missing.
// The candidates are the groups that have taken the first step.
func (f *factorial) contrast(candidates []*group, steps ...step) contrast {
	c := contrast{cells: f.size()}
	for _, s := range steps {
		c.cells = c.cells / len(f.levels[s.factor]) * 2
	}
	for _, g := range candidates {
		if last := steps[len(steps)-1]; f.places[g][last.factor] != last.level {
			continue
		}
		if parts := f.stepBack(g, steps); parts != nil {
			c.strata = append(c.strata, parts)
		}
	}
	return c
}

// stepBack returns g, less its neighbour a step back, for each step in turn. It is nil if one is missing.
func (f *factorial) stepBack(g *group, steps []step) []measure.Weighted {
	parts := []measure.Weighted{{Group: g, Weight: 1}}
	for _, s := range steps {
		for _, part := range parts {
			neighbour := f.atFirstLevel(part.Group, s.factor)
			if neighbour == nil {
				return nil
			}
			parts = append(parts, measure.Weighted{Group: neighbour, Weight: -part.Weight})
		}
	}
	return parts
}

// atFirstLevel returns the cell that is like g's but for one factor, or nil.
func (f *factorial) atFirstLevel(g *group, factor int) *group {
	return f.cells[f.places[g].with(factor, f.levels[factor][0]).key()]
}
