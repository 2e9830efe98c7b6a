// Package models opens and prices the models that a command line or a study file names.
package models

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

// Flags choose a model, its server and how it is asked.
type Flags struct {
	Model string `group:"Model" placeholder:"PROVIDER:NAME" help:"Provider is openai, anthropic, gemini, openrouter, ollama or compat."`
	ServerFlags

	ReasoningEffort string `group:"Model" placeholder:"LEVEL" help:"none, minimal, low, medium, high, xhigh or max (default: the model's own)."`
	ServiceTier     string `group:"Model" placeholder:"flex|default" help:"flex is cheaper where it is offered, and may be slow."`
	ExtraBody       string `group:"Model" placeholder:"JSON" help:"Fields to add to each request, for what only one server takes."`
}

// ServerFlags say where a model is and how it is reached. They are no part of a design.
type ServerFlags struct {
	BaseURL   string            `group:"Model" name:"base-url" placeholder:"URL" help:"Server for the model. It gets the key in HAGGLE_API_KEY, if any, and never a provider's."`
	ServerKey map[string]string `group:"Model" placeholder:"URL=VARIABLE" help:"Let the server at URL have the key in an environment variable."`
	Header    []string          `group:"Model" sep:"none" placeholder:"'NAME: VALUE'" help:"Send this header to the model's server. It is never stored."`
	Timeout   time.Duration     `group:"Model" default:"5m" help:"Deadline for one attempt at a call. In the flex tier the default is 15m, and for Anthropic 10m to 30m."`

	givenTimeout time.Duration
}

// Server is where a model that a study file names is found.
type Server struct {
	Model   string // PROVIDER:NAME
	BaseURL string
}

// Validate is called by the flag parser.
func (f *Flags) Validate(parsed *kong.Context) error {
	namesItsModels := parsed.Selected() != nil &&
		slices.Contains([]string{"tournament", "bench", "env"}, parsed.Selected().Name)
	switch {
	case f.BaseURL != "" && namesItsModels:
	case f.BaseURL != "" && f.Model == "":
		return errors.New("--base-url needs --model, to say which model is there, such as --model compat:NAME")
	case len(f.Header) > 0 && f.Model == "":
		return errors.New("--header needs --model, to say which server may see it")
	}
	return cmp.Or(f.ServerFlags.Validate(parsed), f.Sampling(llm.Sampling{}).Validate())
}

// Validate is called by the flag parser.
func (f *ServerFlags) Validate(parsed *kong.Context) error {
	switch {
	case slices.ContainsFunc(f.Header, func(line string) bool { return !headerLine.MatchString(line) }):
		// The value is not shown: it may be a key.
		return errors.New("--header takes a name, a colon and a value on one line, such as 'X-Title: my study'")
	case f.Timeout <= 0:
		return errors.New("--timeout must be positive, such as 90s")
	}
	if slices.ContainsFunc(parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "timeout" }) {
		f.givenTimeout = f.Timeout
	}
	return nil
}

var headerLine = regexp.MustCompile(`^[\w-]+:[ \t]*[^\s\pC][^\pC]*$`)

// Sampling returns s with the settings that the flags give.
func (f *Flags) Sampling(s llm.Sampling) llm.Sampling {
	s.ReasoningEffort = cmp.Or(f.ReasoningEffort, s.ReasoningEffort)
	s.ServiceTier = cmp.Or(f.ServiceTier, s.ServiceTier)
	s.ExtraBody = cmp.Or(f.ExtraBody, s.ExtraBody)
	return s
}

// GivenTimeout is zero without --timeout, because the adapters' default depends on the tier.
func (f *Flags) GivenTimeout() time.Duration { return f.givenTimeout }

// Provider returns the PROVIDER of PROVIDER:NAME.
func Provider(model string) string {
	name, _, _ := strings.Cut(model, ":")
	return name
}

var serverNumber = regexp.MustCompile(`#\d+$`)

// Unnumbered drops the "#2" by which a design tells one model at two servers apart.
func Unnumbered(name string) string { return serverNumber.ReplaceAllString(name, "") }

// Open returns the model of --model.
func (f *Flags) Open() (llm.Model, error) { return f.OpenAt(Server{f.Model, f.BaseURL}, os.Getenv) }

// OpenAt returns any model. It sends a key or a header only where the command line said
// to: a study file may be a stranger's.
func (f *Flags) OpenAt(server Server, getenv func(string) string) (llm.Model, error) {
	same := func(url string) bool {
		return url != "" && strings.TrimRight(url, "/") == strings.TrimRight(server.BaseURL, "/")
	}
	options := provider.Options{Getenv: getenv, BaseURL: server.BaseURL, Timeout: f.givenTimeout}
	if same(f.BaseURL) {
		options.ServerKey = getenv("HAGGLE_API_KEY")
	}
	ownServer := f.BaseURL == "" && server.BaseURL == "" && Provider(server.Model) == Provider(f.Model)
	if same(f.BaseURL) || ownServer {
		options.Header = http.Header{}
		for _, line := range f.Header {
			name, value, _ := strings.Cut(line, ":")
			options.Header.Add(name, strings.TrimSpace(value))
		}
	}
	for url, variable := range f.ServerKey {
		if same(url) {
			options.ServerKey = getenv(variable)
			if options.ServerKey == "" {
				return nil, fmt.Errorf("--server-key for %s names a variable that is not set", url)
			}
		}
	}
	return provider.Open(server.Model, options)
}
