package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// This file says which tests are a study's own question, and which are secondary.

// CheckPrimary reports a slip in a design's Primary, so that it can be found before the run is
// paid for. It lets pass a measure with an underscore, which may be a score that a judge will give.
func CheckPrimary(d experiment.Design) error {
	a, err := analyse(InMemory(d, nil), Options{}, 1)
	if err != nil {
		return nil //nolint:nilerr // that is a fault of the design, which its Validate reports
	}
	name := d.Primary.Measure
	isASlipFor := func(m namedMeasure) bool { return levenshtein.ComputeDistance(spaced(name), spaced(m.name)) <= 2 }
	mayBeAScore := strings.Contains(name, "_") && !slices.ContainsFunc(a.standardMeasures(), isASlipFor)
	if _, err := a.measureNamed(name); err != nil && name != "" && !mayBeAScore {
		return err
	}
	return a.checkDeclared()
}

func spaced(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }

// measureNamed takes a name as a table has it, or as an export spells it.
func (a *analysis) measureNamed(name string) (namedMeasure, error) {
	var names []string
	if a.applies("price") {
		names = []string{"price"}
	}
	for _, m := range slices.Concat(a.checkable(), a.standardMeasures()) {
		isPrice := spaced(name) == "price" && m.is(priceOverListed) && a.applies("price")
		if isPrice || spaced(m.name) == spaced(name) || m.byRole != "" && spaced(m.byRole) == spaced(name) {
			return m, nil
		}
		names = append(names, m.name)
	}
	slices.Sort(names)
	return namedMeasure{}, suggest.Unknown("measure", name, slices.Compact(names))
}

// usualMeasure follows from the design, so no result can choose it.
func (a *analysis) usualMeasure() namedMeasure {
	switch {
	case a.Has(jointGain.of):
		return jointGain
	case a.kind == experiment.Midpoint:
		return midpointRate
	case len(a.rescaled()) == 0 && a.Has(sellerUtility.of):
		return sellerUtility
	case a.Has(priceOverListed.of):
		return priceOverListed
	}
	return dealRate
}

// isMeasureChosen reports that the study or the report names a measure, in place of the usual one.
func (a *analysis) isMeasureChosen() bool { return a.Measure != "" || a.Design.Primary.Measure != "" }

// chooseMeasures sets the primary measure, and the one that the findings lead with.
func (a *analysis) chooseMeasures() (err error) {
	a.primary = a.usualMeasure()
	if name := a.Design.Primary.Measure; name != "" {
		declared, unknown := a.measureNamed(name)
		if unknown != nil { // Nothing else may take its place, so every test is secondary.
			declared = namedMeasure{name: name, of: func(*measure.Observation) float64 { return measure.Missing }}
		}
		a.primary = declared
	}
	a.leading = a.primary
	if a.Measure != "" {
		a.leading, err = a.measureNamed(a.Measure)
	} else if !a.Has(a.primary.of) {
		a.leading = a.usualMeasure()
	}
	return err
}

// declaredComparison reads "treated - control", or the name of one condition to set against the first.
func (a *analysis) declaredComparison(text string) (_ comparison, found bool) {
	if g := a.Group(text); g != nil {
		return comparison{g, a.Groups[0]}, g != a.Groups[0]
	}
	for _, minus := range []string{" - ", " − "} {
		for at := range text {
			if control, isMinus := strings.CutPrefix(text[at:], minus); isMinus {
				if c := (comparison{a.Group(text[:at]), a.Group(control)}); c.treated != nil && c.control != nil {
					return c, c.treated != c.control
				}
			}
		}
	}
	return comparison{}, false
}

func (a *analysis) checkDeclared() error {
	for _, text := range a.Design.Primary.Compare {
		hasFactor := func(f *factorial) bool { return slices.Contains(f.factors, text) }
		if _, found := a.declaredComparison(text); !found && !slices.ContainsFunc(a.factorials, hasFactor) {
			return fmt.Errorf(`the comparison %q is no factor, and is not two conditions as in "%s - %s"`,
				text, a.Groups[len(a.Groups)-1].Name, a.Baseline)
		}
	}
	return nil
}

// isAsked reports a contrast that the study declared, or any if it declared none.
func (a *analysis) isAsked(c contrast) bool {
	names := func(text string) bool {
		declared, found := a.declaredComparison(text)
		return text == c.factor || found && declared.name() == c.name
	}
	return len(a.Design.Primary.Compare) == 0 || slices.ContainsFunc(a.Design.Primary.Compare, names)
}

// testAll fills the two tables of effects. Each has a primary family and a secondary one,
// except that declared comparisons are one family, whichever tables they are in.
func (a *analysis) testAll() {
	var declared []*effect
	test := func(contrasts []contrast) (effects []effect) {
		for _, m := range a.effectMeasures() {
			for _, c := range contrasts {
				effects = append(effects, a.test(c, m))
			}
		}
		var primary, secondary []*effect
		for i, e := range effects {
			if e.measure.is(a.primary) && a.isAsked(e.contrast) {
				primary = append(primary, &effects[i])
			} else {
				secondary = append(secondary, &effects[i])
			}
		}
		correct(primary, false)
		correct(secondary, true)
		declared = append(declared, primary...)
		return effects
	}
	a.compared, a.factored = test(a.comparisonContrasts()), test(a.factorContrasts())
	if len(a.Design.Primary.Compare) > 0 {
		correct(declared, false)
	}
}

func (a *analysis) holmNote() string {
	return fmt.Sprintf("Holm's correction is over the primary comparisons on the %s, and apart from those "+
		"over all the other rows together. Where nothing varies, the test is exact. "+
		"A dash: too few trials, or no difference at all.", a.primary.name)
}

// primarySentences say what was declared, and when.
func (a *analysis) primarySentences() (sentences []string) {
	p := a.Design.Primary
	if p.Measure != "" || len(p.Compare) > 0 {
		text := "The study's primary measure was the " + a.primary.inProse()
		if len(p.Compare) > 0 {
			text += ", for " + strings.NewReplacer(" - ", " against ", " − ", " against ").Replace(inProse(p.Compare))
		}
		if a.isFromFile && !p.Late {
			text += ", as declared before its first trial"
		}
		sentences = []string{text + "."}
	}
	if sentences != nil && a.Baseline != a.Groups[0].Name {
		sentences = append(sentences, "The baseline, "+a.Baseline+", was chosen for this report, and not in the study.")
	}
	if p.Late {
		sentences = append(sentences, "Warning: what is primary was set or changed after the first trial, "+
			"so it may have been chosen for its result.")
	}
	return sentences
}
