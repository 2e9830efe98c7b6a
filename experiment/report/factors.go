package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// factorContrasts tells those of two factorials apart by the first condition of each.
func (a *analysis) factorContrasts() (all []contrast) {
	for _, f := range a.factorials {
		for _, c := range f.contrasts() {
			if among := a.among(f); among != "" {
				c.name, c.phrase = c.name+among, c.phrase+among
			}
			all = append(all, c)
		}
	}
	return all
}

func (a *analysis) among(f *factorial) string {
	if len(a.factorials) == 1 {
		return ""
	}
	return ", in the sweep of " + f.groups[0].Name
}

func (a *analysis) factors() Table {
	t := Table{
		ID:      "factors",
		Title:   "Main effects and two-way interactions, in pairs",
		Columns: []string{"measure", "comparison", "difference", "pairs", a.clusterName() + "s", "cells", "p", "Holm p"},
		Notes: []string{
			"A main effect is a level less the factor's first, in pairs, averaged over the other factors' levels. " +
				"An interaction, A × B, is how much B changes the effect of A.",
			"Intervals are clustered by " + a.clusterName() + ". " + a.holmNote(),
		},
	}
	isPartial, fewest := false, fewClusters
	for _, e := range a.factored {
		t.Rows = append(t.Rows, []Cell{
			words(e.measure.name), words(e.name), e.difference(), e.pairs(), a.listingsIn(e),
			outOf(e.cellsUsed, e.cells), pValue(e.p), pValue(e.holm),
		})
		if e.isEstimated() {
			isPartial, fewest = isPartial || e.cellsUsed < e.cells, min(fewest, e.clusters)
		}
	}
	t.Notes = append(t.Notes, a.unpairedNotes(a.factored)...)
	for _, f := range a.factorials {
		t.Notes = append(t.Notes, f.warnings(a.among(f))...)
	}
	if isPartial {
		t.Notes = append(t.Notes, "Warning: a row with only some of its cells is the effect among those. "+
			"The others are empty, or have under two "+a.unit+"s with that measure.")
	}
	t.Notes = append(t.Notes, a.fewClustersWarning(fewest)...)
	return t
}

// warnings are of cells that are empty or unbalanced.
func (f *factorial) warnings(among string) (notes []string) {
	var sizes []int
	for _, g := range f.groups {
		if len(g.Finished) > 0 {
			sizes = append(sizes, len(g.Finished))
		}
	}
	if empty := f.size() - len(sizes); empty > 0 {
		const warning = "Warning: %d of %d cells are empty%s, such as %s."
		notes = append(notes, fmt.Sprintf(warning, empty, f.size(), among, f.firstEmpty()))
	}
	if len(sizes) > 0 && slices.Min(sizes) < slices.Max(sizes) {
		short, most := []string{}, slices.Max(sizes)
		for _, g := range f.groups {
			if n := len(g.Finished); 0 < n && n < most {
				short = append(short, g.Name)
			}
		}
		notes = append(notes, fmt.Sprintf("Warning: the cells are unbalanced%s, with %d to %d finished trials; "+
			"short are %s. Each cell still counts equally.", among, slices.Min(sizes), most, suggest.FirstFew(short)))
	}
	return notes
}

// firstEmpty describes a cell with no finished trial. There must be one.
func (f *factorial) firstEmpty() string {
	at, settings := make(place, len(f.factors)), make([]string, len(f.factors))
	for number := 0; ; number++ {
		rest := number
		for i, levels := range f.levels {
			at[i], rest = levels[rest%len(levels)], rest/len(levels)
			settings[i] = f.factors[i] + " = " + at[i]
		}
		if g := f.cells[at.key()]; g == nil || len(g.Finished) == 0 {
			return strings.Join(settings, ", ")
		}
	}
}
