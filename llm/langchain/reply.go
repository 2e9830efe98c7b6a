package langchain

import (
	"cmp"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// ownReading is the reply as we read it, where we know the server's format.
func (e *exchange) ownReading() (llm.Response, error) {
	if e.dialect.read == nil || e.body == nil {
		return llm.Response{}, nil
	}
	return e.dialect.read(e.header, e.body, e.secrets)
}

// read takes the words from langchaingo, whose model may have changed them, and
// the bill from our own reading if there is one.
func read(content *llms.ContentResponse, seen *exchange, own llm.Response) (llm.Response, error) {
	resp := llm.Response{Model: wire.Clean(seen.Model, seen.secrets...)}
	resp.Usage, resp.ServiceTier, resp.Cost = own.Usage, own.ServiceTier, own.Cost
	if seen.dialect.additions == nil {
		resp.Dropped = unsent(seen.request)
	}
	stop := cmp.Or(seen.StopReason, seen.DoneReason)
	if content == nil {
		content = &llms.ContentResponse{}
	}
	// Anthropic gives a choice for each block, and repeats the usage on each.
	for _, choice := range content.Choices {
		if choice == nil {
			continue
		}
		if len(choice.ToolCalls) > 0 || choice.FuncCall != nil {
			resp.Usage = cmp.Or(resp.Usage, usage(choice))
			return wire.CalledTool(resp, "")
		}
		thinking, _ := choice.GenerationInfo["ThinkingContent"].(string)
		if !strings.Contains(choice.Content, thinking) || choice.ReasoningContent != "" {
			resp.Reasoning += cmp.Or(choice.ReasoningContent, thinking)
		}
		resp.Text += choice.Content
		resp.Usage = cmp.Or(resp.Usage, usage(choice))
		stop = cmp.Or(choice.StopReason, stop)
	}
	resp, err := wire.Finish(resp, stop)
	resp.Reasoning = cmp.Or(resp.Reasoning, own.Reasoning)
	return resp, err
}

func usage(choice *llms.ContentChoice) *llm.Usage {
	count := func(key string) int {
		switch n := choice.GenerationInfo[key].(type) {
		case int:
			return n
		case int32:
			return int(n)
		case int64:
			return int(n)
		case float64:
			return int(n)
		}
		return 0
	}
	u := llm.Usage{Input: count("PromptTokens"), Cached: count("PromptCachedTokens"), Output: count("CompletionTokens")}
	u.Reasoning = count("ReasoningTokens")
	if u.Input == 0 {
		// Anthropic's input count leaves out what the cache read or wrote.
		u = llm.Usage{Cached: count("CacheReadInputTokens"), CacheWritten: count("CacheCreationInputTokens")}
		u.Input, u.Output = count("InputTokens")+u.Cached+u.CacheWritten, count("OutputTokens")
	}
	if u.Input <= 0 {
		return nil
	}
	return &u
}
