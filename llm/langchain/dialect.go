package langchain

import (
	"encoding/json"
	"strings"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/anthropic"
	"github.com/haggle/haggle/llm/internal/chat"
)

// dialect is a server's format, in which we can supply what langchaingo leaves out.
type dialect struct {
	additions func(model string, _ llm.Request) ([]byte, error)
	// read is nil where langchaingo's own reading loses nothing.
	read wire.Reader
}

// dialectOf returns the zero dialect for a server that we do not know.
func dialectOf(path string) dialect {
	switch {
	case strings.HasSuffix(path, "/chat/completions"):
		return dialect{chat.Additions, chat.Read}
	case strings.HasSuffix(path, "/messages"):
		return dialect{anthropic.Additions, anthropic.Read}
	case strings.HasSuffix(path, "/api/chat"):
		return dialect{additions: ollamaAdditions}
	}
	return dialect{}
}

func ollamaAdditions(_ string, req llm.Request) ([]byte, error) {
	var fields struct {
		Format json.RawMessage `json:"format,omitempty"`
		Think  json.RawMessage `json:"think,omitempty"`
	}
	fields.Format = json.RawMessage(req.Schema)
	switch req.ReasoningEffort {
	case "":
	case "none":
		fields.Think = json.RawMessage("false")
	default:
		fields.Think, _ = json.Marshal(req.ReasoningEffort) // a string always encodes
	}
	return wire.Encode(fields, req.ExtraBody)
}

// unsent names the settings that a call goes without where the dialect is unknown.
func unsent(req llm.Request) (names []string) {
	if req.ReasoningEffort != "" {
		names = append(names, "reasoning_effort")
	}
	if req.ServiceTier != "" {
		names = append(names, "service_tier")
	}
	if req.ExtraBody != "" {
		names = append(names, "extra_body")
	}
	return names
}
