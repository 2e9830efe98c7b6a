package experiment

import (
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/budget"
	"github.com/haggle/haggle/llm"
)

// notice warns of what an attempt shows about the server.
func (s *trialRun) notice(call Call, req llm.Request, err error) {
	if kindOfFailure(err) == llm.NoCapacity {
		s.warnOnce(call.Model+" capacity", call.Model+" has no capacity in its service tier; waiting for it, "+
			"which costs nothing")
	}
	if err != nil {
		return
	}
	resp := call.Response
	if names := s.reportedNames(call.Model); len(names) > 1 {
		s.warnOnce(call.Model+" names", fmt.Sprintf("%s has answered under more than one name: %s", call.Model,
			strings.Join(names, ", ")))
	}
	if len(resp.Dropped) > 0 {
		dropped := strings.Join(resp.Dropped, " and ")
		s.warnOnce(call.Model+dropped, fmt.Sprintf("%s refuses %s, so calls go without", call.Model, dropped))
	}
	if resp.Usage == nil {
		s.warnOnce(call.Model+" usage", call.Model+" reports no token usage, so its cost is unknown")
	}
	role := dialogue.Role(call.Purpose)
	if isATurn := role == dialogue.Seller || role == dialogue.Buyer; isATurn && s.condition.side(role).Agent == "" {
		s.noticeReasoning(call, role)
		s.noticeTruncation(call, req)
	}
}

func (r *run) reportedNames(model string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.progress.Bill[model].Reported
}

func (s *trialRun) noticeReasoning(call Call, role dialogue.Role) {
	resp := call.Response
	reasoned := resp.Reasoning != "" || resp.Usage != nil && resp.Usage.Reasoning > 0
	if reasoned && !s.condition.side(role).ChainOfThought {
		s.warnOnce(call.Model+" reasoning", fmt.Sprintf("%s spent reasoning tokens in %s, "+
			"which has no chain of thought, "+
			"so that condition is no control for one; a reasoning effort of none stops it, where the model allows",
			call.Model, s.key.Condition))
	}
}

type promptSize struct{ bytes, tokens int }

func (s *trialRun) noticeTruncation(call Call, req llm.Request) {
	if call.Response.Usage == nil {
		return
	}
	// A second try is longer than the turn after it, so compare only prompts that grew.
	size, before := promptSize{budget.RequestBytes(req), call.Response.Usage.Input}, s.latest[call.Purpose]
	if size.bytes > before.bytes+100 && size.tokens <= before.tokens {
		s.warnOnce(call.Model+" context", fmt.Sprintf("%s counted %d prompt tokens after %d although the prompt grew: "+
			"the server may be truncating it (for Ollama, raise OLLAMA_CONTEXT_LENGTH)", call.Model, size.tokens,
			before.tokens))
	}
	s.latest[call.Purpose] = size
}
