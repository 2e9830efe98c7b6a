package report

import (
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/suggest"
)

// tableIDs has every table that a run can have.
var tableIDs = []string{
	"ranking", "head_to_head", "exploitability", "counts",
	"anchoring_table_2", "anchoring_table_3", "midpoint_table_3", "midpoint_headlines",
	"rounds", "price", "utility", "zone", "measures", "effects", "susceptibility", "first_offers", "profit", "concession", "traits",
	"survey", "survey_items", "labelling", "reasoning", "faults", "cost", "method",
}

// CheckTables reports an ID in a design's Tables that is no table's, so that a
// slip can be found before the run is paid for.
func CheckTables(ids []string) error {
	for _, id := range ids {
		if !slices.Contains(tableIDs, id) {
			return suggest.Unknown("table", id, tableIDs)
		}
	}
	return nil
}

// tables returns those that the run has data for, and that its design wants.
func (a *analysis) tables() []Table {
	all := slices.Concat(a.tournamentTables(), []Table{a.counts()}, a.paperTables(), []Table{
		a.rounds(), a.prices(),
		a.utilities(), a.zone(), a.measures(), a.effects(), a.susceptibility(), a.firstOffers(), a.profits(),
		a.concessions(), a.traits(), a.subscales(), a.items(), a.labelling(), a.reasoning(), a.faults(), a.cost(),
		a.method(),
	})
	wanted := a.Design.Tables
	return slices.DeleteFunc(all, func(t Table) bool {
		return len(t.Rows) == 0 || len(wanted) > 0 && !slices.Contains(wanted, t.ID)
	})
}

func (a *analysis) ownMeasures() (all []namedMeasure) {
	for i, m := range a.Measures {
		all = append(all, namedMeasure{m.Name, func(o *measure.Observation) float64 { return o.Own[i] }})
	}
	return all
}

func (a *analysis) measures() Table {
	own := a.ownMeasures()
	if len(own) == 0 {
		return Table{}
	}
	var names []string
	for _, m := range own {
		names = append(names, m.name)
	}
	return a.byCondition("measures", "Your own measures", names, func(g *group) (cells []Cell) {
		for _, m := range own {
			cells = append(cells, a.mean(g, m.of))
		}
		return cells
	})
}
