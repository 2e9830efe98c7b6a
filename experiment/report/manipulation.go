package report

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

func (a *analysis) manipulation() Table {
	t := Table{
		ID: "manipulation", Title: "Manipulation check: did the treatment take?",
		Columns: []string{"condition", "check", "here", "control", "in the control", "took"},
		Notes: []string{"A check of whether a side did something, such as reasoning first, takes at half of the trials. " +
			"The others take if their paired difference from the control is clear at 95%, and are unclear if it only leans."},
	}
	for _, c := range a.checks {
		control := dash
		if c.control != nil {
			control = words(c.control.Name)
		}
		row := []Cell{words(c.treated.Name), words(c.measure), c.here, control, c.there, words(string(c.verdict))}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// doubted returns the first check with that verdict in each condition.
func (a *analysis) doubted(v verdict) []check {
	checks := slices.DeleteFunc(slices.Clone(a.checks), func(c check) bool { return c.verdict != v })
	return slices.CompactFunc(checks, func(x, y check) bool { return x.treated == y.treated })
}

// doubtOf finds a check with that verdict on a treatment that the contrast varies.
func (a *analysis) doubtOf(effect contrast, v verdict) (_ check, found bool) {
	type treatment struct {
		*group
		measure string
	}
	isChecked := map[treatment]bool{}
	for _, c := range a.checks {
		isChecked[treatment{c.treated, c.measure}] = true
	}
	_, isOfTwo := effect.asComparison()
	for _, c := range a.doubted(v) {
		isTreated := func(part measure.Weighted) bool { return part.Group == c.treated }
		isUntreated := func(part measure.Weighted) bool {
			if c.measure == differs { // In a factorial, that tells only of the step from the control.
				return part.Group == c.control || isOfTwo && part.Group != c.treated
			}
			return part.Group == c.control || !isChecked[treatment{part.Group, c.measure}]
		}
		for _, parts := range effect.strata {
			if slices.ContainsFunc(parts, isTreated) && slices.ContainsFunc(parts, isUntreated) {
				return c, true
			}
		}
	}
	return check{}, false
}

func (a *analysis) checkNotices() (notices []string) {
	describe := func(checks []check) string {
		var all []string
		for _, c := range checks {
			all = append(all, fmt.Sprintf("%s (%s: %s)", c.treated.Name, c.measure, c.here.Text))
		}
		return suggest.FirstFew(all)
	}
	if checks := a.doubted(failed); len(checks) > 0 {
		notices = append(notices, "Warning: the manipulation check failed in "+describe(checks)+
			". The treatment did not take, so a missing effect there is no evidence against it.")
	}
	if checks := a.doubted(unclear); len(checks) > 0 {
		notices = append(notices, "Warning: the manipulation check is unclear in "+describe(checks)+".")
	}
	return notices
}
