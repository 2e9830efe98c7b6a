package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A [Journal] may know how its run was played before.
// A store.Writer implements both of these interfaces, and a judge's journal only the second.
type (
	historian    interface{ Inherit(d Design) Design }
	budgetKeeper interface {
		KeepBudget(dollars float64) (previous float64, err error)
	}
)

// inheritWording goes on under the built-in texts that the run began with, where an upgrade has changed them.
func (r *run) inheritWording() {
	history, ok := r.journal.(historian)
	if !ok {
		return
	}
	changed := r.design.Wording.Texts()
	r.design = history.Inherit(r.design)
	kept := r.design.Wording.Texts()
	maps.DeleteFunc(changed, func(name, text string) bool { return kept[name] == text })
	if len(changed) > 0 {
		r.warnOnce("wording", "this run keeps the wording that it began with; a new run would get a newer "+
			strings.Join(slices.Sorted(maps.Keys(changed)), ", "))
	}
}

// keepBudget records the budget, and warns if the run had one and now has none.
func (r *run) keepBudget() error {
	keeper, ok := r.journal.(budgetKeeper)
	if !ok {
		return nil
	}
	previous, err := keeper.KeepBudget(r.Budget)
	if unfinished := r.progress.Done < r.progress.Planned; previous > 0 && r.Budget == 0 && unfinished {
		r.warnOnce("budget", fmt.Sprintf("this run had a budget of $%g, and now goes on with no cap; "+
			"give the budget again to keep one", previous))
	}
	return err
}
