package report

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/inference"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/metrics/stats"
)

// check says whether a condition's treatment showed in what its agents did.
type check struct {
	// control is nil where no condition is without the treatment.
	treated, control *group
	measure          string
	here, there      Cell
	verdict          verdict
}

type verdict string

const (
	took    verdict = "yes"
	failed  verdict = "no"
	unclear verdict = "unclear"
)

var (
	opensBeyondTarget = [2]namedMeasure{
		{name: "seller above target", of: measure.Anchors(0)}, {name: "buyer below target", of: measure.Anchors(1)},
	}
	firstOffer = [2]namedMeasure{
		{name: "seller first offer", of: measure.FirstOfferOf(0)},
		{name: "buyer first offer", of: measure.FirstOfferOf(1)},
	}
)

func (a *analysis) checkTreatments() (all []check) {
	if a.kind == experiment.Tournament {
		return nil
	}
	anchorText := a.Design.Wording.Texts()["seller_anchor"]
	var alike []check
	for _, g := range a.Groups {
		if len(g.Finished) == 0 {
			continue
		}
		first := len(all)
		for side := range measure.Roles {
			if anchors := func(g *group) bool { return isToldToAnchor(g, side, anchorText) }; anchors(g) {
				all = append(all, a.checkAnchor(g, a.controlFor(g, anchors), side)...)
			}
			if g.Side(side).ChainOfThought && measure.IsOurModelAgent(g.Side(side)) {
				all = append(all, a.checkRate(g, nil, a.seated(side, "reasons first", measure.Thought(side))))
			}
		}
		all = append(all, a.checkNamed(g)...)
		if hasFailed := slices.ContainsFunc(all[first:], func(c check) bool { return c.verdict == failed }); !hasFailed {
			alike = append(alike, a.checkDiffers(g)...)
		}
	}
	return append(all, alike...)
}

var (
	speaksOfAnchors = regexp.MustCompile(`(?i)anchor|アンカ`)
	// A warning of the other side's anchor names that side, and a ban has a negative.
	isNoOrder = [2]*regexp.Regexp{
		regexp.MustCompile(`(?i)buyer|customer|other|opponent|counterpart|\bthe(y|ir)\b|\bnot\b|n't|never|avoid|買い手|相手|ない`),
		regexp.MustCompile(`(?i)seller|vendor|other|opponent|counterpart|\bthe(y|ir)\b|\bnot\b|n't|never|avoid|売り手|相手|ない`),
	}
)

func isToldToAnchor(g *group, side int, anchorText string) bool {
	s := g.Side(side)
	if s.Strategy != "" {
		return strings.HasPrefix(s.Strategy, "anchor:")
	}
	return slices.ContainsFunc(s.Instructions, func(text string) bool {
		return side == 0 && text == anchorText || speaksOfAnchors.MatchString(text) && !isNoOrder[side].MatchString(text)
	})
}

// controlFor returns the nearest condition that lacks a treatment, or nil.
func (a *analysis) controlFor(g *group, hasIt func(*group) bool) *group {
	candidates := []*group{a.originOf(g)}
	for _, f := range a.factorials {
		for factor := range f.places[g] {
			candidates = append(candidates, f.atFirstLevel(g, factor))
		}
	}
	for _, candidate := range append(candidates, a.Group(a.Baseline), a.Groups[0]) {
		if candidate != nil && candidate != g && !hasIt(candidate) {
			return candidate
		}
	}
	return nil
}

// checkAnchor wants most first offers beyond the target, and further out than their pairs'.
// It counts them, since one wild offer would swamp a mean.
func (a *analysis) checkAnchor(g, control *group, side int) []check {
	if hasTarget := a.Design.Scenarios[0].SellerTarget.Valid || a.Has(firstOffer[side].of); !hasTarget {
		return nil
	}
	checks := []check{a.checkRate(g, control, opensBeyondTarget[side])}
	if control == nil {
		return checks
	}
	furtherOut := func(this, other *measure.Observation) float64 {
		lead := []float64{1, -1}[side] * (firstOffer[side].of(this) - firstOffer[side].of(other))
		if math.IsNaN(lead) {
			return measure.Missing
		}
		return measure.Indicator(lead > 0)
	}
	lead := a.collectPairs(g, control, func(treated, plain *measure.Observation) float64 {
		return furtherOut(treated, plain) - furtherOut(plain, treated)
	})
	return append(checks, check{
		g, control, []string{"seller opens above its pair", "buyer opens below its pair"}[side],
		a.collectPairs(g, control, furtherOut).rate(), a.collectPairs(control, g, furtherOut).rate(), lead.verdict(1),
	})
}

// checkRate wants something done in at least half of the trials.
func (a *analysis) checkRate(g, control *group, m namedMeasure) check {
	c := check{g, control, m.name, a.collect(g, m.of).rate(), dash, failed}
	if control != nil {
		c.there = a.collect(control, m.of).rate()
	}
	if c.here.Value == nil {
		c.verdict = unclear
	} else if *c.here.Value >= 0.5 {
		c.verdict = took
	}
	return c
}

// verdict wants paired differences to be clearly off 0, with the sign of direction unless that is 0.
func (s sample) verdict(direction float64) verdict {
	if len(s.Values) == 0 {
		return unclear
	}
	mean := stat.Mean(s.Values, nil)
	e, _ := stats.Mean(s.Values, s.Clusters) // With one cluster there is no p either.
	switch {
	case isZero(mean) || mean*direction < 0:
		return failed
	case measure.OrMissing(inference.P(e)) < significance:
		return took
	}
	return unclear
}

// checkNamed is for the measure that the condition itself names.
func (a *analysis) checkNamed(g *group) []check {
	if g.Check == "" {
		return nil
	}
	control := a.controlFor(g, func(other *group) bool { return other.Check == g.Check })
	if control == nil {
		control = a.controlFor(g, func(*group) bool { return false })
	}
	if control == nil {
		return nil
	}
	var names []string
	for _, m := range a.checkable() {
		names = append(names, m.name)
		if m.name == g.Check || m.byRole == g.Check {
			moved := a.difference(comparison{g, control}, m.of).verdict(0)
			return []check{{g, control, m.name, a.mean(g, m.of), a.mean(control, m.of), moved}}
		}
	}
	unknown := fmt.Sprintf("%s (no such measure; did you mean %q?)", g.Check, suggest.Nearest(g.Check, names))
	return []check{{g, control, unknown, dash, dash, unclear}}
}

func (a *analysis) checkable() []namedMeasure {
	common := []namedMeasure{utterances, dealRate, a.satisfaction(0), a.satisfaction(1)}
	return slices.Concat(a.ownMeasures(), a.priceMeasures, a.pointMeasures, standstills, common)
}

const differs = "dialogues that differ"

// checkDiffers speaks only of a condition whose every dialogue is its control's, word for word.
func (a *analysis) checkDiffers(g *group) []check {
	control := a.originOf(g)
	if control == g {
		control = a.Group(a.Baseline)
	}
	if control == g || !a.playedAlike(comparison{g, control}) {
		return nil
	}
	return []check{{g, control, differs, a.collectPairs(g, control, measure.Differ).tally(), dash, failed}}
}

func (a *analysis) playedAlike(c comparison) bool {
	differing := a.collectPairs(c.treated, c.control, measure.Differ).Values
	return len(differing) > 0 && !slices.Contains(differing, 1)
}
