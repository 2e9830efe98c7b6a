package anthropic

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"

	"github.com/haggle/haggle/llm"
)

// Each generation of Claude turns thinking on and off in its own way. A name may have a cloud's prefix, or a date.
var (
	takesABudget   = regexp.MustCompile(`claude-3|claude-[a-z]+-4([-.][015])?([-@]\d{8}.*|-latest)?$`)
	isOffUnlessSet = regexp.MustCompile(`claude-[a-z]+-4[-.]`)
	// Sonnet 5.5 refuses "disabled". With no tools, thinking between them is none.
	isOffBetweenTools = regexp.MustCompile(`claude-sonnet-(5[-.][5-9]|[6-9])\b`)
)

// A model that takes a budget has no efforts, so these tokens stand for them.
var budgets = map[string]int{
	"minimal": leastBudget, "low": 2048, "medium": 8192, "high": 16_384, "xhigh": 24_576, "max": 31_000,
}

const leastBudget = 1024

// thinkingFor returns the two settings that give a model the request's effort.
func thinkingFor(model string, req llm.Request) (thinking json.RawMessage, effort string, _ error) {
	switch effort = req.ReasoningEffort; {
	case effort == "":
	case effort == "none" && isOffBetweenTools.MatchString(model):
		return json.RawMessage(`{"type":"between_tools"}`), "", nil
	case effort == "none":
		return json.RawMessage(`{"type":"disabled"}`), "", nil
	case takesABudget.MatchString(model):
		budget := min(budgets[effort], max(leastBudget, req.MaxTokens*3/4))
		if budget >= req.MaxTokens {
			// A budget's own limit gives way to this error.
			why := fmt.Sprintf("max_tokens is out of range: to think, %s needs more than %d", model, leastBudget)
			return nil, "", &llm.Error{Kind: llm.BadRequest, Status: http.StatusBadRequest, Message: why}
		}
		return fmt.Appendf(nil, `{"type":"enabled","budget_tokens":%d}`, budget), "", nil
	case isOffUnlessSet.MatchString(model):
		thinking = json.RawMessage(`{"type":"adaptive"}`)
	}
	return thinking, effort, nil
}
