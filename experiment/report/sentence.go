package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/metrics/stats"
)

// sentence states an effect, with all that a reader of it alone must know.
func (a *analysis) sentence(e effect) string {
	n := "n = " + counted(e.N, "pair")
	if a.Clustered() {
		n += " on " + counted(e.clusters, a.clusterName())
	}
	sentences := []string{e.claim(n) + a.withNoDeals(e) + "."}
	if e.measure.is(sellerUtility) || e.measure.is(buyerUtility) {
		if price := a.test(e.contrast, priceOverListed); price.isEstimated() {
			sentences = append(sentences, "The price of deals differed by "+price.figures()+".")
		}
	}
	return strings.Join(append(sentences, a.qualifiers(e)...), " ")
}

func (m namedMeasure) inProse() string {
	switch {
	case m.isOwn:
		return "measure “" + m.name + "”"
	case m.is(priceOverListed):
		return "price"
	case m.is(utterances):
		return "number of utterances"
	}
	return m.name
}

// claim is a sentence with no full stop. It is told how many pairs there were.
func (e effect) claim(n string) string {
	name := e.measure.inProse()
	subject := "The " + name
	if e.subject != "" {
		subject = fmt.Sprintf("The effect of %s on the %s", e.subject, name)
	}
	if e.arms != nil {
		n = "n = " + e.trials() + ", not paired"
	}
	if e.SE == 0 && isZero(e.Mean) {
		return fmt.Sprintf("%s was no different %s (%s)", subject, e.phrase, n)
	}
	return fmt.Sprintf("%s was %s %s: %s", subject, e.direction(), e.phrase, e.figures(n, e.describeTest()))
}

func (e effect) direction() string {
	switch {
	case !e.isClear():
		return "not clearly higher or lower"
	case e.Mean < 0:
		return "lower"
	}
	return "higher"
}

func (e effect) describeTest() string {
	if math.IsNaN(e.holm) {
		return "no test"
	}
	text := strings.Replace("Holm p = "+pValue(e.holm).Text, "= <", "< ", 1)
	if e.SE == 0 {
		text = "exact " + text
	}
	if e.family.isSecondary {
		text += " " + e.family.describe()
	}
	return text
}

func (f family) describe() string {
	return fmt.Sprintf("over %s of %s", counted(f.tests, "secondary test"), counted(f.measures, "measure"))
}

// figures is "+0.21 (95% interval +0.11 to +0.30)", with any more to put in the brackets.
func (e effect) figures(more ...string) string {
	f, unit := e.format()
	spread := e.difference().interval(f)
	if e.SE == 0 {
		spread = "the same throughout"
	}
	return fmt.Sprintf("%s%s (%s)", f(e.Mean), unit, strings.Join(append([]string{spread}, more...), "; "))
}

// format returns how to write the effect, and the words that follow its size.
func (e effect) format() (_ format, unit string) {
	inHundredths := func(places int, sign string) format {
		f := enoughPlaces(places, stats.Estimate{
			Mean: 100 * e.Mean, Interval: stats.Interval{Low: 100 * e.Low, High: 100 * e.High},
		})
		return signed(func(value float64) string { return f(100*value) + sign })
	}
	switch {
	case e.measure.isRate:
		return inHundredths(0, ""), " percentage points"
	case e.measure.is(priceOverListed):
		return inHundredths(1, "%"), " of the listed price"
	}
	return signed(enoughPlaces(2, e.Estimate)), ""
}

func signed(f format) format {
	return func(value float64) string {
		if text := f(value); value < 0 || text == f(0) {
			return text
		}
		return "+" + f(value)
	}
}

// countingNoDeals returns the measure that asks what a measure of deals does, but of every trial.
func (a *analysis) countingNoDeals(m namedMeasure) (_ namedMeasure, exists bool) {
	switch {
	case m.is(sellerUtility), m.is(priceOverListed) && len(a.scaleNotices()) == 0:
		return a.withNoDeal(0), true
	case m.is(buyerUtility):
		return a.withNoDeal(1), true
	case m.is(jointGain):
		sum := func(o *measure.Observation) float64 { return measure.PointsOf(0)(o) + measure.PointsOf(1)(o) }
		return namedMeasure{name: "joint gain, no-deal as the BATNAs", of: sum}, true
	}
	return m, false
}

// withNoDeals ends the sentence on a measure of deals, if counting the no-deals tells another story.
func (a *analysis) withNoDeals(e effect) string {
	m, exists := a.countingNoDeals(e.measure)
	if !exists {
		return ""
	}
	var secondary family
	for _, row := range slices.Concat(a.compared, a.factored) {
		if row.name == e.name && row.measure.is(m) {
			return disagreement(e, row)
		} else if row.family.isSecondary && row.family.tests > secondary.tests {
			secondary = row.family
		}
	}
	// It is in no table, so it is held to the strictest level of their correction.
	all := a.test(e.contrast, m)
	all.holm, all.family = min(1, all.p*float64(max(1, secondary.tests))), secondary
	return disagreement(e, all)
}

// disagreement is empty unless one of an effect among deals and the same over all trials is clear,
// and the other tells against it.
func disagreement(ofDeals, ofAll effect) string {
	isBorneOut := ofAll.Mean*ofDeals.Mean > 0 && (ofDeals.isClear() && ofAll.p < significance)
	if neitherIsClear := !ofDeals.isClear() && !ofAll.isClear(); isBorneOut || neitherIsClear || ofAll.N <= ofDeals.N {
		return ""
	}
	name := strings.Replace(ofAll.measure.name, ", no-deal", " with a no-deal", 1)
	figures := ofAll.figures(fmt.Sprint("n = ", ofAll.N), ofAll.describeTest())
	return fmt.Sprintf(", among deals; but the %s was %s: %s", name, ofAll.direction(), figures)
}
