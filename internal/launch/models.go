package launch

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

// ModelFlags choose a model and its server.
type ModelFlags struct {
	Model     string            `group:"Model" placeholder:"PROVIDER:NAME" help:"Provider is openai, anthropic, gemini, openrouter, ollama or compat."`
	BaseURL   string            `group:"Model" name:"base-url" placeholder:"URL" help:"Server for --model. It gets the key in HAGGLE_API_KEY, if any, and never a provider's."`
	ServerKey map[string]string `group:"Model" placeholder:"URL=VARIABLE" help:"Let the server at URL have the key in an environment variable."`
	Timeout   time.Duration     `group:"Model" default:"5m" help:"Deadline for one attempt at a call."`
}

// Server is where a model that a study file names is found.
type Server struct {
	Model   string // PROVIDER:NAME
	BaseURL string
}

// Validate is called by the flag parser.
func (f *ModelFlags) Validate() error {
	switch {
	case f.BaseURL != "" && f.Model == "":
		return errors.New("--base-url needs --model, to say which model is there, such as --model compat:NAME")
	case f.Timeout <= 0:
		return errors.New("--timeout must be positive, such as 90s")
	}
	return nil
}

// Open returns the model of --model.
func (f *ModelFlags) Open() (llm.Model, error) { return f.open(Server{f.Model, f.BaseURL}, os.Getenv) }

// open sends a key only where the command line said to: a study file may be a stranger's.
func (f *ModelFlags) open(server Server, getenv func(string) string) (llm.Model, error) {
	same := func(url string) bool {
		return url != "" && strings.TrimRight(url, "/") == strings.TrimRight(server.BaseURL, "/")
	}
	options := provider.Options{Getenv: getenv, BaseURL: server.BaseURL, Timeout: f.Timeout}
	if same(f.BaseURL) {
		options.ServerKey = getenv("HAGGLE_API_KEY")
	}
	for url, variable := range f.ServerKey {
		if same(url) {
			if options.ServerKey = getenv(variable); options.ServerKey == "" {
				return nil, fmt.Errorf("--server-key for %s names a variable that is not set", url)
			}
		}
	}
	return provider.Open(server.Model, options)
}

// listPrices are OpenAI's for the papers' models and their small siblings.
// Prices change; --price replaces any of these.
var listPrices = map[string]experiment.TokenPrice{
	"openai:gpt-4o":                 {Input: 2.5, CachedInput: 1.25, Output: 10},
	"openai:gpt-4o-2024-08-06":      {Input: 2.5, CachedInput: 1.25, Output: 10},
	"openai:gpt-4o-mini":            {Input: 0.15, CachedInput: 0.075, Output: 0.6},
	"openai:gpt-4-turbo-2024-04-09": {Input: 10, Output: 30},
	"openai:gpt-4.1":                {Input: 2, CachedInput: 0.5, Output: 8},
	"openai:gpt-4.1-2025-04-14":     {Input: 2, CachedInput: 0.5, Output: 8},
	"openai:gpt-4.1-mini":           {Input: 0.4, CachedInput: 0.1, Output: 1.6},
}

func parsePrice(text string) (experiment.TokenPrice, error) {
	var rates [3]float64
	parts := strings.Split(text, ",")
	valid := len(parts) == 2 || len(parts) == 3
	for i := 0; valid && i < len(parts); i++ {
		rate, err := strconv.ParseFloat(strings.Trim(parts[i], " $"), 64)
		rates[i], valid = rate, err == nil && rate >= 0
	}
	if !valid {
		return experiment.TokenPrice{}, fmt.Errorf("--price %q should be dollars per million input and output tokens, such as 2.5,10", text)
	}
	return experiment.TokenPrice{Input: rates[0], Output: rates[1], CachedInput: rates[2]}, nil
}
