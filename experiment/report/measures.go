package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/survey"
)

type namedMeasure struct {
	name string
	of   measure.Func
	// byRole is its name with "seller" or "buyer" for the seat, which a study may use as well.
	byRole string
	// note goes under a table that has a column for it.
	note string
	// isOwn is true of a program's, a judge's and a questionnaire's measures.
	isRate, isOwn bool
}

var (
	sellerUtility   = namedMeasure{name: "seller utility", of: measure.UtilityOf(0)}
	buyerUtility    = namedMeasure{name: "buyer utility", of: measure.UtilityOf(1)}
	priceOverListed = namedMeasure{name: "price over listed", of: (*measure.Observation).PriceOverListed}
	dealRate        = namedMeasure{name: "deal rate", of: (*measure.Observation).Dealt, isRate: true}
	midpointRate    = namedMeasure{name: "midpoint rate", of: (*measure.Observation).AtMidpoint, isRate: true}
	utterances      = namedMeasure{name: "utterances", of: (*measure.Observation).Length}
)

func (v vocabulary) satisfaction(side int) namedMeasure {
	return v.seated(side, "satisfaction", measure.SatisfactionOf(side, 0))
}

func (m namedMeasure) is(other namedMeasure) bool { return m.name == other.name }

func (a *analysis) summary(g *group, m namedMeasure) Cell {
	if m.isRate {
		return a.collect(g, m.of).rate()
	}
	if m.is(priceOverListed) {
		return a.collect(g, m.of).positiveMean(twoPlaces)
	}
	return a.mean(g, m.of)
}

func (a *analysis) withNoDeal(side int) namedMeasure {
	what := fmt.Sprintf("utility, no-deal as %g", a.NoDealUtility)
	return a.seated(side, what, measure.UtilityOr(side, a.NoDealUtility))
}

func (a *analysis) standardMeasures() []namedMeasure {
	var ofPrices []namedMeasure
	if a.applies("price") {
		ofPrices = []namedMeasure{sellerUtility, a.withNoDeal(0), buyerUtility, a.withNoDeal(1)}
		if a.variesTheSetup() || a.isImport() {
			ofPrices = slices.Insert(ofPrices, 0, priceOverListed)
		} else {
			ofPrices = append(ofPrices, priceOverListed)
		}
	}
	common := []namedMeasure{dealRate, midpointRate, a.satisfaction(0), a.satisfaction(1)}
	return slices.Concat(a.pointMeasures, ofPrices, common, a.ownMeasures())
}

// effectMeasures returns those that conditions are compared on, and that some trial has.
func (a *analysis) effectMeasures() []namedMeasure {
	all := a.standardMeasures()
	for _, m := range []namedMeasure{a.primary, a.leading} {
		if !slices.ContainsFunc(all, m.is) {
			all = append(all, m)
		}
	}
	return onlyThose(all, func(m namedMeasure) bool { return a.Has(m.of) })
}

// ownMeasures has the program's, the judges' and the questionnaire's.
func (a *analysis) ownMeasures() (all []namedMeasure) {
	bySeat := map[string]string{}
	for side, role := range measure.Roles {
		seat := strings.ReplaceAll(a.seats[side], " ", "_")
		for _, scale := range survey.Scales(a.Design.Questionnaire) {
			bySeat[survey.MeasureName(role, scale)] = seat + "_" + scale
		}
		for _, j := range a.assessments.Judges {
			for _, name := range j.Rubric.ScoreNames() {
				bySeat[name+"_"+string(role)] = name + "_" + seat
			}
		}
	}
	for i, m := range a.Measures {
		of := func(o *measure.Observation) float64 { return o.Own[i] }
		all = append(all, namedMeasure{name: cmp.Or(bySeat[m.Name], m.Name), byRole: m.Name, of: of, isOwn: true})
	}
	return all
}

func (a *analysis) measures() Table {
	// The questionnaire's scores come last, and have a table of their own.
	own := a.ownMeasures()[:len(a.Measures)-len(survey.Measures(a.Design.Questionnaire))]
	if len(own) == 0 {
		return Table{}
	}
	return a.byMeasure("measures", "Your own measures", own, a.summary, a.judgeNotes()...)
}

// byMeasure returns a table with a row for each condition and a column for each measure.
func (a *analysis) byMeasure(
	id, title string, measures []namedMeasure, cell func(*group, namedMeasure) Cell, notes ...string,
) Table {
	var names []string
	for _, m := range measures {
		names = append(names, m.name)
		if m.note != "" {
			notes = append(notes, m.note)
		}
	}
	return a.byCondition(id, title, names, func(g *group) (cells []Cell) {
		for _, m := range measures {
			cells = append(cells, cell(g, m))
		}
		return cells
	}, notes...)
}

func (a *analysis) judgeNotes() (notes []string) {
	for _, j := range a.assessments.Judges {
		unit := "dialogue"
		if j.Rubric.PerTurn {
			unit = "turn"
		}
		const note = "%s scored each %s of %d trials from %d to %d by the rubric %q, blind to the condition."
		notes = append(notes, fmt.Sprintf(note, j.Model, unit, len(j.Scores), j.Rubric.Low, j.Rubric.High, j.Rubric.Name))
	}
	return notes
}

func checkMeasures(measures []experiment.Measure) error {
	for i, m := range measures {
		isNamedTwice := slices.ContainsFunc(measures[:i], func(earlier experiment.Measure) bool {
			return earlier.Name == m.Name
		})
		if m.Name == "" || m.Of == nil || isNamedTwice {
			return fmt.Errorf("measure %d (%q) needs a Name of its own, and an Of", i+1, m.Name)
		}
	}
	return nil
}
