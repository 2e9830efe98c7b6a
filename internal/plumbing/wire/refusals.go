package wire

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/haggle/haggle/llm"
)

// Setting is a set of optional request fields.
type Setting uint32

// The fields that some servers refuse.
const (
	Temperature Setting = 1 << iota
	TopP
	Schema
	// TokenField is the name used for the token limit. The limit itself is never
	// dropped, since a budget rests on it: the other name is used instead.
	TokenField
)

// Refusals remembers which settings a server has refused. It does so for each
// reasoning effort, because a model may take a temperature only while it does not reason.
type Refusals struct{ byEffort sync.Map }

func (r *Refusals) under(effort string) *atomic.Uint32 {
	known, found := r.byEffort.Load(effort)
	if !found {
		known, _ = r.byEffort.LoadOrStore(effort, new(atomic.Uint32))
	}
	return known.(*atomic.Uint32)
}

var (
	unsupported = regexp.MustCompile(`support|deprecated|unknown|unrecognized|not (allowed|permitted)|` +
		`cannot both|extra inputs|only be set`)
	namesEffort = regexp.MustCompile(`(?i)effort|thinking|reasoning`)
	namesSchema = regexp.MustCompile(`response_format|schema|grammar|structured output|json mode|` +
		`output.format|output_config.format`)
	namesTier = regexp.MustCompile(`(?i)service[_ ]tier|flex`)
)

// sender makes one call. otherTokenField asks it to give the token limit its other name.
type sender = func(req llm.Request, otherTokenField bool) (llm.Response, error)

// Call runs send, and runs it again without any setting that the server names
// in refusing it. The refusal is remembered, and reported in Dropped. An effort
// or a tier is never dropped: that would be another experiment, or another price.
func (r *Refusals) Call(req llm.Request, send sender) (llm.Response, error) {
	for {
		reduced, refused, dropped := r.reduce(req)
		resp, err := send(reduced, refused&TokenField != 0)
		if named := blamed(err, reduced) &^ refused; named != 0 {
			r.under(req.ReasoningEffort).Or(uint32(named))
			continue
		}
		resp.Dropped = append(dropped, resp.Dropped...)
		return resp, asBadSetting(err, req)
	}
}

// Reduce and Learn are the two halves of Call, for a request whose answer comes later.
func (r *Refusals) Reduce(req llm.Request) (_ llm.Request, otherTokenField bool, dropped []string) {
	reduced, refused, dropped := r.reduce(req)
	return reduced, refused&TokenField != 0, dropped
}

// Learn reports whether a failure names a setting that the request can go without.
func (r *Refusals) Learn(req llm.Request, failure error) bool {
	named := blamed(failure, req)
	r.under(req.ReasoningEffort).Or(uint32(named))
	if named == 0 {
		_ = asBadSetting(failure, req) // it changes the failure's kind
	}
	return named != 0
}

func (r *Refusals) reduce(req llm.Request) (_ llm.Request, refused Setting, dropped []string) {
	refused = Setting(r.under(req.ReasoningEffort).Load())
	if refused&Temperature != 0 && req.Temperature != nil {
		req.Temperature, dropped = nil, append(dropped, "temperature")
	}
	if refused&TopP != 0 && req.TopP != nil {
		req.TopP, dropped = nil, append(dropped, "top_p")
	}
	if refused&Schema != 0 && req.Schema != "" {
		req.Schema, dropped = "", append(dropped, "response_format")
	}
	return req, refused, dropped
}

func asBadSetting(err error, req llm.Request) error {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || failure.Kind != llm.BadRequest {
		return err
	}
	effortRefused := req.ReasoningEffort != "" && namesEffort.MatchString(failure.Message)
	tierRefused := req.ServiceTier != "" && namesTier.MatchString(failure.Message)
	if effortRefused || tierRefused {
		failure.Kind = llm.BadSetting
	}
	return err
}

func blamed(err error, req llm.Request) Setting {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || (failure.Kind != llm.BadRequest && failure.Kind != llm.Unavailable) || failure.Status < 400 {
		return 0
	}
	words := strings.ToLower(failure.Message)
	names := func(field string) bool { return strings.Contains(words, field) }
	switch {
	case req.Schema != "" && namesSchema.MatchString(words):
		return Schema
	case !unsupported.MatchString(words):
		return 0
	case req.TopP != nil && names("top_p"):
		return TopP
	case req.Temperature != nil && names("temperature"):
		return Temperature
	case req.MaxTokens > 0 && (names("max_tokens") || names("max_completion_tokens")):
		return TokenField
	}
	return 0
}
