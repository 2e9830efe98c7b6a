package report

import (
	"slices"

	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// tableIDs has every table that a run can have, and its findings.
var tableIDs = []string{
	"findings", "ranking", "ranking_tests", "head_to_head", "exploitability", "counts", "dropout", "beside",
	"manipulation", "anchoring_table_2", "anchoring_table_3", "midpoint_table_3", "midpoint_headlines",
	"points", "rounds", "price", "utility", "zone", "measures", "factors", "effects", "susceptibility", "first_offers",
	"conduct", "profit", "concession", "traits", "survey", "survey_items", "questionnaire", "questionnaire_items",
	"labelling", "audit", "audit_differences", "raters", "reasoning", "faults", "cost", "method",
	"leaderboard", "neighbours", "losses", "loyalty", "tactics",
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
	all := slices.Concat(a.tournamentTables(), []Table{a.counts(), a.dropout(), a.beside(), a.manipulation()},
		a.paperTables(), []Table{
			a.points(), a.rounds(), a.prices(), a.utilities(), a.zone(), a.measures(), a.factors(), a.effects(),
			a.susceptibility(), a.firstOffers(), a.conduct(), a.profits(), a.concessions(), a.traits(), a.subscales(),
			a.items(), a.questionnaire(), a.questionnaireItems(), a.labelling(), a.audits(), a.auditDifferences(), a.raters(),
			a.reasoning(), a.faults(), a.cost(), a.method(),
		})
	return slices.DeleteFunc(all, func(t Table) bool { return len(t.Rows) == 0 || !a.wants(t.ID) })
}

func (a *analysis) wants(id string) bool {
	return a.applies(id) && (len(a.Design.Tables) == 0 || slices.Contains(a.Design.Tables, id))
}
