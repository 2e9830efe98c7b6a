// Package wire holds what the adapters know about model servers' HTTP.
package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/haggle/haggle/llm"
)

// problem is an error body, in any of the shapes that servers use.
type problem struct {
	Error   json.RawMessage `json:"error"`
	Detail  json.RawMessage `json:"detail"`
	Message string          `json:"message"`
	Type    string          `json:"type"`
	Code    json.RawMessage `json:"code"`
	// Anthropic sends Details.
	Details struct {
		ErrorCode string `json:"error_code"`
	} `json:"details"`
	// OpenRouter sends Metadata. Raw is what the host behind it said.
	Metadata struct {
		Raw         json.RawMessage `json:"raw"`
		Host        string          `json:"provider_name"`
		LimitSource string          `json:"limit_source"`
		Reason      string          `json:"reason"`
	} `json:"metadata"`
}

func readProblem(body []byte, depth int) problem {
	body = bytes.TrimSpace(body)
	var (
		p    problem
		list []json.RawMessage
	)
	switch {
	case depth > 4:
	case json.Unmarshal(body, &list) == nil && len(list) > 0:
		return readProblem(list[0], depth+1)
	case json.Unmarshal(body, &p.Message) == nil:
		return p
	case fits(json.Unmarshal(body, &p)) && (Present(p.Error) || Present(p.Detail)) && p.Message == "":
		if Present(p.Error) {
			return readProblem(p.Error, depth+1)
		}
		return readProblem(p.Detail, depth+1)
	}
	p.Message = cmp.Or(p.Message, string(body))
	if raw := p.Metadata.Raw; Present(raw) {
		var quoted string
		if json.Unmarshal(raw, &quoted) == nil {
			raw = []byte(quoted)
		}
		p.Message += ": " + strings.TrimPrefix(p.Metadata.Host+": ", ": ") + readProblem(raw, depth+1).Message
	}
	return p
}

// fits allows a field of another type than ours, as Gemini's "details" is.
func fits(err error) bool {
	_, otherType := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || otherType
}

// Present reports whether a JSON field was given and is not null.
func Present(field json.RawMessage) bool { return len(field) > 0 && string(field) != "null" }

var (
	overflow = regexp.MustCompile(`context[_ ](length|size|window)|exceed_context|prompt is too long|` +
		`input token count|maximum model length|too many tokens in`)
	filtered = regexp.MustCompile(`content[_ ](filter|policy|management)|moderation|invalid_prompt|prohibited_content`)
	noModel  = regexp.MustCompile(`model_not_found|not a valid model|invalid model|unknown model|` +
		`model\b.{0,120}(not found|does not exist)`)
	badKey   = regexp.MustCompile(`invalid_api_key|api key not valid|valid api key|api key expired|authentication_error`)
	noCredit = regexp.MustCompile(`credit balance|billing_hard_limit|billing_error|api usage limits`)
	noRoom   = regexp.MustCompile(`could not finish the message because max_tokens|model output limit was reached`)
	// These codes are OpenAI's, and the last Anthropic's. Both send them with a 429.
	spentCode = regexp.MustCompile(`insufficient_quota|credit_balance_exhausted|usage_limit_exceeded|` +
		`spend_limit_exceeded|enforced_spend_limit_reached`)
	fullCode = regexp.MustCompile(`flex_unavailable|resource_unavailable`)
	delay    = regexp.MustCompile(`"retryDelay":\s*"([0-9.]+s)"`)
)

// Classify turns a failed reply into an error. A status below 300 means an
// error inside a success, which is given the status that it stands for.
// Any of the secrets that the server echoes is blanked.
func Classify(status int, header http.Header, body []byte, secrets ...string) *llm.Error {
	p := readProblem(body, 0)
	code := strings.Trim(string(p.Code), `"`)
	if status < 300 {
		status = cmp.Or(standsFor(code, p.Type), status)
	}
	failure := &llm.Error{Kind: p.kind(status, code), Status: status, Message: Clean(p.Message, secrets...)}
	failure.RetryAfter = retryAfter(header, body)
	if code == invalidJSON {
		// Groq's 400 for a reply that it did generate, and that another sample may get right.
		failure.Kind, failure.Status = llm.Unavailable, http.StatusOK
	}
	return failure
}

const (
	invalidJSON    = "json_validate_failed"
	statusFlexFull = 498 // Groq's
)

// kind looks at codes first: Gemini words a limit by the minute like a spent
// quota, and a limit on tokens a minute reads like an overflow.
func (p problem) kind(status int, code string) llm.Kind {
	codes := strings.ToLower(code + " " + p.Type + " " + p.Details.ErrorCode)
	words := codes + " " + strings.ToLower(p.Message)
	// OpenRouter holds credit for the calls in flight, and frees it as they end.
	creditHeld := strings.Contains(p.Metadata.LimitSource+p.Metadata.Reason, "in_flight_budget")
	wrongAddress := status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status/100 == 3
	switch {
	case creditHeld:
		return llm.RateLimited
	case spentCode.MatchString(codes) || status == http.StatusPaymentRequired:
		return llm.OutOfQuota
	case fullCode.MatchString(codes) || status == statusFlexFull:
		return llm.NoCapacity
	case status == http.StatusTooManyRequests:
		return llm.RateLimited
	case status == http.StatusUnauthorized || badKey.MatchString(words):
		return llm.Unauthorized
	case noRoom.MatchString(words):
		return llm.OutOfRoom
	case status == http.StatusRequestEntityTooLarge || overflow.MatchString(words):
		return llm.Overflow
	case filtered.MatchString(words):
		return llm.Refused
	case noCredit.MatchString(words):
		return llm.OutOfQuota
	case wrongAddress || noModel.MatchString(words):
		return llm.UnknownModel
	case status == http.StatusForbidden:
		return llm.Unauthorized
	case status >= 500 || status < 300 || status == http.StatusRequestTimeout || status == http.StatusConflict:
		return llm.Unavailable
	}
	return llm.BadRequest
}

func standsFor(code, kind string) int {
	if n, err := strconv.Atoi(code); err == nil && n >= 400 && n < 600 {
		return n
	}
	switch {
	case strings.Contains(code+kind, "rate_limit"):
		return http.StatusTooManyRequests
	case kind == "invalid_request_error":
		return http.StatusBadRequest
	}
	return 0
}

func retryAfter(header http.Header, body []byte) time.Duration {
	value := header.Get("Retry-After")
	candidates := []string{header.Get("Retry-After-Ms") + "ms", value + "s"}
	if match := delay.FindSubmatch(body); match != nil {
		candidates = append(candidates, string(match[1]))
	}
	for _, text := range candidates {
		if wait, err := time.ParseDuration(text); err == nil && wait > 0 {
			return wait
		}
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}

// Clean makes a server's words fit to print and store: one short line, with no
// control codes and no secrets.
func Clean(message string, secrets ...string) string {
	for _, secret := range secrets {
		// Anything shorter is a placeholder, and would blank ordinary words.
		if len(secret) >= 6 {
			message = strings.ReplaceAll(message, secret, "[key]")
		}
	}
	words := strings.FieldsFunc(message, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	message = strings.Join(words, " ")
	const longest = 400
	if len(message) > longest {
		message = strings.ToValidUTF8(message[:longest], "") + "…"
	}
	return message
}
