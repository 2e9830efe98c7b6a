package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

var (
	efforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}
	tiers   = []string{"default", "flex"}
	// An ExtraBody with one of these could falsify a run's record, or void its budget.
	ownFields = []string{
		"model", "messages", "system", "stream", "n", "temperature", "top_p", "max_tokens", "max_completion_tokens",
		"reasoning_effort", "service_tier", "response_format", "output_config",
	}
)

// Validate reports a setting that no server would take.
func (s Sampling) Validate() error {
	switch {
	case s.Temperature != nil && !(*s.Temperature >= 0 && *s.Temperature <= 2):
		return fmt.Errorf("temperature is %v; use 0 to 2", *s.Temperature)
	case s.TopP != nil && !(*s.TopP > 0 && *s.TopP <= 1):
		return fmt.Errorf("top_p is %v; use above 0, up to 1", *s.TopP)
	case s.MaxTokens < 0:
		return fmt.Errorf("max_tokens is %d; use a positive number", s.MaxTokens)
	case s.ReasoningEffort != "" && !slices.Contains(efforts, s.ReasoningEffort):
		return fmt.Errorf("the reasoning effort %q is none of %s", s.ReasoningEffort, strings.Join(efforts, ", "))
	case s.ServiceTier != "" && !slices.Contains(tiers, s.ServiceTier):
		return fmt.Errorf("the service tier %q is none of %s", s.ServiceTier, strings.Join(tiers, ", "))
	case s.ExtraBody != "":
		return validateExtraBody(s.ExtraBody)
	}
	return nil
}

func validateExtraBody(body string) error {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(body), &fields) != nil || fields == nil {
		return fmt.Errorf(`the extra body %.60q is not a JSON object, such as {"top_k":40}`, body)
	}
	for name := range fields {
		// Servers written in Go match names in any case.
		if slices.ContainsFunc(ownFields, func(own string) bool { return strings.EqualFold(own, name) }) {
			return fmt.Errorf("the extra body cannot set %q, which haggle decides; use its own setting, where it has one", name)
		}
	}
	return nil
}
