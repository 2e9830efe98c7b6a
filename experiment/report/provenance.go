package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/experiment/report/internal/measure"
)

func (a *analysis) labelling() Table {
	if a.isScripted() {
		return Table{}
	}
	var flags []agent.Flag
	for _, g := range a.Groups {
		flags = slices.AppendSeq(flags, maps.Keys(g.Flags))
	}
	slices.Sort(flags)
	flags = slices.Compact(flags)
	if a.noLabeler != "" && len(flags) == 0 {
		return Table{}
	}
	columns := []string{"declared", "by rules", "by model", "unsure", "unsure deals", "unsure breakdowns"}
	own := a.Design.Labeler.Name
	if own != "" {
		columns = append(columns, "by "+own)
	}
	if a.isImport() {
		own, columns = "file", append(columns, "by the file")
	}
	for _, flag := range flags {
		columns = append(columns, string(flag))
	}
	return a.byCondition("labelling", "How the turns were read", columns, func(g *group) []Cell {
		cells := []Cell{count(g.Labelers["speaker"]), count(g.Labelers["rules"] + g.Labelers["earlier rules"]),
			count(g.Labelers["model"]),
			count(g.Unsure), count(g.Readings.UnsureDeals), count(g.Readings.UnsureBreakdowns)}
		if own != "" {
			cells = append(cells, count(g.Labelers[own]))
		}
		for _, flag := range flags {
			cells = append(cells, count(g.Flags[flag]))
		}
		return cells
	})
}

// describeFault names the seat where a survey failed, since a call's purpose names the role.
func (v vocabulary) describeFault(fault string) string {
	for side, role := range measure.Roles {
		if rest, found := strings.CutPrefix(fault, string(role)+" survey"); found {
			return v.seats[side] + " survey" + rest
		}
	}
	return fault
}

func (a *analysis) faults() Table {
	causes := map[string]int{}
	for _, g := range a.Groups {
		for fault, n := range g.Faults {
			if rest, numbered := strings.CutPrefix(fault, "turn "); numbered {
				_, fault, _ = strings.Cut(rest, ": ")
			}
			causes[fmt.Sprintf("%.160s", a.describeFault(fault))] += n
		}
	}
	t := Table{ID: "faults", Title: "Commonest faults", Columns: []string{"cause", "trials"}}
	for _, cause := range slices.SortedFunc(maps.Keys(causes), func(x, y string) int {
		return cmp.Or(causes[y]-causes[x], cmp.Compare(x, y))
	}) {
		if len(t.Rows) < 10 {
			t.Rows = append(t.Rows, []Cell{words(cause), count(causes[cause])})
		}
	}
	return t
}
