// Package llm is the small interface between haggle and a chat model.
//
// A backend implements [Model]. Ready-made ones are in llm/openai (OpenAI and
// any compatible server) and llm/langchain (any langchaingo model), and
// llm/provider opens one by a name such as "openai:gpt-6-luna". This package imports
// none of their SDKs.
//
// A backend makes one attempt a call and describes a failure with an [*Error].
// [Retry] adds the retries.
package llm

import "context"

// Model answers one chat request.
//
// Generate must be safe for concurrent use, must not change the request, and
// must return soon after ctx is done. Equal requests are separate samples, never
// cached. A reply has text; if there is none, that is an error, and the Response
// beside it still carries the Usage that was billed.
type Model interface {
	Generate(ctx context.Context, req Request) (Response, error)
}

// Func adapts a function to a [Model].
type Func func(ctx context.Context, req Request) (Response, error)

// Generate calls f.
func (f Func) Generate(ctx context.Context, req Request) (Response, error) { return f(ctx, req) }

// Role is who wrote a message.
type Role string

// The roles of a conversation. The system prompt is [Request.System].
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn of a chat.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text"`
}

// Request is a chat to continue. haggle's Messages always alternate, and begin
// and end with a user message, because some chat templates accept nothing else.
type Request struct {
	System   string    `json:"system,omitempty"`
	Messages []Message `json:"messages"`
	Sampling
	// Schema, if set, is a JSON Schema for the reply. It is a hint that a backend
	// may ignore: the prompt asks for the same in words, and the caller validates.
	Schema string `json:"schema,omitempty"`
}

// Sampling holds the settings of a call. What is nil or zero is not sent, and
// the server's default applies. Write a temperature as new(0.7).
type Sampling struct {
	Temperature *float64 `json:"temperature,omitempty"`
	TopP        *float64 `json:"top_p,omitempty"`
	// MaxTokens covers a model's reasoning as well as its reply.
	MaxTokens int `json:"max_tokens,omitempty"`
	// ReasoningEffort is "none", "minimal", "low", "medium", "high", "xhigh" or
	// "max". Each model takes only some, and most reason unless told "none".
	ReasoningEffort string `json:"reasoning_effort,omitempty"`
	// ServiceTier is "flex", which is cheaper and may be slow, or "default".
	ServiceTier string `json:"service_tier,omitempty"`
	// ExtraBody is a JSON object whose fields are added to the request, for what
	// only one server takes. It cannot set what a [Request] does.
	ExtraBody string `json:"extra_body,omitempty"`
}

// Response is a model's reply.
type Response struct {
	Text string `json:"text"`
	// Reasoning is the model's private thinking, where it reports any.
	Reasoning string `json:"reasoning,omitempty"`
	// Truncated says that the token limit cut the reply short.
	Truncated bool `json:"truncated,omitempty"`
	// RanOn says that the text held an end-of-turn token, and was cut there.
	RanOn bool `json:"ran_on,omitempty"`
	// Model is the name that the server reported.
	Model string `json:"model,omitempty"`
	// Usage is nil where the server reported none: unknown, not zero.
	Usage *Usage `json:"usage,omitempty"`
	// ServiceTier is the tier that the server says it used, unless that is the standard one.
	ServiceTier string `json:"service_tier,omitempty"`
	// Cost is the dollars that the server says it charged, or nil.
	Cost *float64 `json:"cost,omitempty"`
	// Dropped names settings that the server refused and the call went without.
	Dropped []string `json:"dropped,omitempty"`
}

// Usage counts tokens.
type Usage struct {
	// Input is the whole prompt. Cached and CacheWritten are parts of it.
	Input        int `json:"input"`
	Cached       int `json:"cached,omitempty"`
	CacheWritten int `json:"cache_written,omitempty"`
	// Output is the whole reply. Reasoning is a part of it, where the server counts that.
	Output    int `json:"output"`
	Reasoning int `json:"reasoning,omitempty"`
}

// Plus returns the sum of two counts.
func (u Usage) Plus(more Usage) Usage {
	return Usage{
		Input: u.Input + more.Input, Cached: u.Cached + more.Cached, CacheWritten: u.CacheWritten + more.CacheWritten,
		Output: u.Output + more.Output, Reasoning: u.Reasoning + more.Reasoning,
	}
}
