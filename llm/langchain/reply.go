package langchain

import (
	"cmp"
	"strings"

	"github.com/tmc/langchaingo/llms"

	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/wire"
)

func read(content *llms.ContentResponse, seen *exchange) (llm.Response, error) {
	resp := llm.Response{Model: wire.Clean(seen.Model, seen.secrets...)}
	stop := cmp.Or(seen.StopReason, seen.DoneReason)
	if content == nil {
		content = &llms.ContentResponse{}
	}
	// Anthropic gives a choice for each block, and repeats the usage on each.
	for _, choice := range content.Choices {
		if choice == nil {
			continue
		}
		thinking, _ := choice.GenerationInfo["ThinkingContent"].(string)
		if !strings.Contains(choice.Content, thinking) || choice.ReasoningContent != "" {
			resp.Reasoning += cmp.Or(choice.ReasoningContent, thinking)
		}
		resp.Text += choice.Content
		resp.Usage = cmp.Or(resp.Usage, usage(choice))
		stop = cmp.Or(choice.StopReason, stop)
	}
	switch strings.TrimPrefix(strings.ToLower(stop), "finishreason") {
	case "length", "max_tokens", "maxtokens":
		resp.Truncated = true
	case "refusal", "content_filter", "safety":
		resp.Text = ""
		return resp, &llm.Error{Kind: llm.Refused, Message: "the reply stopped with " + stop}
	}
	return resp.Normalize()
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
	if u.Input == 0 {
		// Anthropic's input count leaves out what the cache read or wrote.
		u = llm.Usage{Cached: count("CacheReadInputTokens"), CacheWritten: count("CacheCreationInputTokens"), Output: count("OutputTokens")}
		u.Input = count("InputTokens") + u.Cached + u.CacheWritten
	}
	if u.Input <= 0 {
		return nil
	}
	return &u
}
