package pilot

import (
	"fmt"
	"math"

	"github.com/haggle/haggle/internal/cli/terminal"
)

func (plan Plan) unit() string {
	if plan.ByListing {
		return plan.cluster + "s"
	}
	return "pairs"
}

// IsMet reports a design that is large enough as it is.
func (plan Plan) IsMet() bool { return plan.Needed <= plan.has }

// Repeats is how many would give a run on one listing its pairs.
func (plan Plan) Repeats() int {
	return (plan.Needed + len(plan.design.Scenarios) - 1) / len(plan.design.Scenarios)
}

func (plan Plan) trials() int { return plan.design.Planned() * plan.Needed / plan.has }

// cost is that of the whole study, the pilot included.
func (plan Plan) cost() float64 { return plan.spent / float64(plan.played) * float64(plan.trials()) }

// Budget is in whole dollars, with a quarter to spare, or 0 where there is no known cost.
func (plan Plan) Budget() float64 {
	if math.IsNaN(plan.spent) {
		return 0
	}
	return math.Ceil(1.25 * plan.cost())
}

// Summary gives the size and the cost in sentences.
func (plan Plan) Summary() []string {
	needed := fmt.Sprintf("%d %s (%d to %d)", plan.Needed, plan.unit(), plan.Low, plan.High)
	size := fmt.Sprintf("The study needs %s, and has %d.", needed, plan.has)
	if plan.IsMet() {
		return []string{size + " That is enough."}
	}
	more, cost := plan.trials()-plan.played, ""
	switch {
	case plan.design.ImportOf != "":
	case math.IsNaN(plan.spent):
		cost = `, at a price that is not known ("haggle resume --price" records one)`
	case plan.spent == 0:
		cost = ", at no cost"
	default:
		rest, whole := terminal.Dollars(plan.cost()-plan.spent), terminal.Dollars(plan.cost())
		cost = fmt.Sprintf(", for about %s more, and %s in all", rest, whole)
	}
	return []string{fmt.Sprintf("%s That is %d more trials%s.", size, more, cost),
		"Fix the size now: adding trials until a result is significant makes its p-value too small.", ""}
}
