package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/inference"
	"github.com/haggle/haggle/metrics/stats"
)

var dash = Cell{Text: "-"}

func words(text string) Cell { return Cell{Text: text} }

func count(n int) Cell { return Cell{Text: strconv.Itoa(n), Value: new(float64(n))} }

// format writes a number. A value that rounds to zero has no minus sign.
type format func(float64) string

func decimals(n int) format {
	return func(value float64) string {
		text := strconv.FormatFloat(value, 'f', n, 64)
		if strings.Trim(text, "-0.") == "" {
			return strings.TrimPrefix(text, "-")
		}
		return text
	}
}

var twoPlaces = decimals(2)

// enoughPlaces keeps the ends of an interval apart, and off 0 if the interval leaves 0 out.
func enoughPlaces(least int, e stats.Estimate) format {
	const mostMore = 4
	for places := least; places < least+mostMore; places++ {
		f := decimals(places)
		leavesZeroOut := !isZero(e.Mean) && (e.Low > 0 || e.High < 0)
		touchesZero := f(e.Low) == f(0) || f(e.High) == f(0)
		if endsMeet := e.Low < e.High && f(e.Low) == f(e.High); !endsMeet && (!leavesZeroOut || !touchesZero) {
			return f
		}
	}
	return decimals(least + mostMore)
}

// percent keeps 0% and 100% for none and for all.
func percent(value float64) string {
	places := 0
	for nearest := 100 * min(math.Abs(value), math.Abs(1-value)); nearest > 1e-7 && nearest <= 0.5; nearest *= 10 {
		places++
	}
	return decimals(places)(100*value) + "%"
}

func money(currency dialogue.Currency, inWholeUnits bool) format {
	return func(value float64) string {
		if inWholeUnits {
			value = math.Round(value)
		}
		amount, _ := currency.FromMajor(math.Abs(value)) // It is no larger than a deal.
		if value < 0 && amount > 0 {
			return "-" + currency.Format(amount)
		}
		return currency.Format(amount)
	}
}

func number(value float64, f format) Cell {
	if math.IsNaN(value) {
		return dash
	}
	return Cell{Text: f(value), Value: &value}
}

func published(c Cell) Cell {
	c.Published = true
	return c
}

func (c Cell) within(interval stats.Interval, f format) Cell {
	c.Text = fmt.Sprintf("%s [%s, %s]", c.Text, f(interval.Low), f(interval.High))
	c.Low, c.High = &interval.Low, &interval.High
	return c
}

func (c Cell) withN() Cell {
	c.Text += fmt.Sprintf(" n=%d", c.N)
	return c
}

// estimate is the mean and, given two clusters, its interval.
func (s sample) estimate(f format) (Cell, stats.Estimate) {
	if len(s.Values) == 0 {
		return dash, stats.Estimate{}
	}
	c := number(stat.Mean(s.Values, nil), f)
	c.N = len(s.Values)
	if c.N > 1 {
		c.SD = new(stat.StdDev(s.Values, nil))
	}
	e, err := stats.Mean(s.Values, s.Clusters)
	if err != nil {
		return c, e
	}
	return c.within(e.Interval, f), e
}

// average is the bare mean, which is missing for no values.
func (s sample) average() float64 {
	if len(s.Values) == 0 {
		return measure.Missing
	}
	return stat.Mean(s.Values, nil)
}

// mean is "0.62 [0.58, 0.66] n=300".
func (s sample) mean(f format) Cell {
	c, _ := s.estimate(f)
	return c.withN()
}

// meanDifference is mean for values whose distance from 0 matters.
func (s sample) meanDifference() Cell {
	_, e := s.estimate(twoPlaces)
	return s.mean(enoughPlaces(2, e))
}

// positiveMean is mean for values that cannot be below 0, as a wide interval would have them be.
func (s sample) positiveMean(f format) Cell {
	c, e := s.estimate(f)
	if e.Low < 0 {
		c.Text = f(e.Mean)
		c = c.within(stats.Interval{High: e.High}, f)
	}
	return c.withN()
}

// rate is the share of ones, with Wilson's interval widened for clustering.
func (s sample) rate() Cell {
	rate, interval, err := inference.Rate(s.Values, s.Clusters)
	if err != nil {
		return dash.withN()
	}
	c := number(rate, percent).within(interval, percent)
	c.N = len(s.Values)
	return c.withN()
}

// tally is "3 of 80".
func (s sample) tally() Cell {
	if len(s.Values) == 0 {
		return dash
	}
	return outOf(int(floats.Sum(s.Values)), len(s.Values))
}

func outOf(some, all int) Cell {
	return Cell{Text: fmt.Sprintf("%d of %d", some, all), Value: new(float64(some)), N: all}
}

func pValue(p float64) Cell {
	if p < 0.001 {
		return Cell{Text: "<0.001", Value: &p}
	}
	if wouldReadAsTooLarge := p < significance && p >= significance-0.0005; wouldReadAsTooLarge {
		return Cell{Text: "<0.050", Value: &p}
	}
	return number(p, decimals(3))
}

// holm returns corrected p-values, leaving out of the family those that are missing.
func holm(p []float64) []float64 {
	var family []float64
	for _, value := range p {
		if !math.IsNaN(value) {
			family = append(family, value)
		}
	}
	family, _ = stats.Holm(family) // They came from tests, so they are p-values.
	corrected := make([]float64, len(p))
	for i, value := range p {
		corrected[i] = measure.Missing
		if !math.IsNaN(value) {
			corrected[i], family = family[0], family[1:]
		}
	}
	return corrected
}

// byCondition returns a table with a row for each condition.
func (a *analysis) byCondition(id, title string, columns []string, cells func(*group) []Cell, notes ...string) Table {
	t := Table{ID: id, Title: title, Columns: append([]string{"condition"}, columns...), Notes: notes}
	for _, g := range a.Groups {
		t.Rows = append(t.Rows, append([]Cell{words(g.Name)}, cells(g)...))
	}
	return t
}

func (a *analysis) mean(g *group, m measure.Func) Cell { return a.collect(g, m).mean(twoPlaces) }

func (a *analysis) dealRate(g *group) Cell { return a.collect(g, (*measure.Observation).Dealt).rate() }

func (a *analysis) clusterName() string {
	if a.HasParticipants() {
		return "participant"
	}
	return a.unit
}

func (a *analysis) intervalNote() string {
	if a.Clustered() || a.HasParticipants() {
		return "Brackets are 95% intervals, clustered by " + a.clusterName() + ": t for means and Wilson's for rates."
	}
	return "Brackets are 95% intervals: t for means and Wilson's for rates. " +
		fmt.Sprintf("There is one %s, so they speak of that %[1]s alone.", a.unit)
}
