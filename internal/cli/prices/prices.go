// Package prices reads models' list prices in the format of litellm's
// model_prices_and_context_window.json, and has a dated extract of that file.
package prices

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/haggle/haggle/experiment"
)

//go:generate go run ./generate

// Entry is what haggle uses of a catalogue's entry. Its costs are dollars a token.
type Entry struct {
	Provider string `json:"litellm_provider,omitempty"`

	Input      *float64 `json:"input_cost_per_token"`
	Output     *float64 `json:"output_cost_per_token"`
	CacheRead  float64  `json:"cache_read_input_token_cost,omitempty"`
	CacheWrite float64  `json:"cache_creation_input_token_cost,omitempty"`

	FlexInput      float64 `json:"input_cost_per_token_flex,omitempty"`
	FlexOutput     float64 `json:"output_cost_per_token_flex,omitempty"`
	FlexCacheRead  float64 `json:"cache_read_input_token_cost_flex,omitempty"`
	FlexCacheWrite float64 `json:"cache_creation_input_token_cost_flex,omitempty"`

	PriorityInput      float64 `json:"input_cost_per_token_priority,omitempty"`
	PriorityOutput     float64 `json:"output_cost_per_token_priority,omitempty"`
	PriorityCacheRead  float64 `json:"cache_read_input_token_cost_priority,omitempty"`
	PriorityCacheWrite float64 `json:"cache_creation_input_token_cost_priority,omitempty"`

	UltrafastInput      float64 `json:"input_cost_per_token_ultrafast,omitempty"`
	UltrafastOutput     float64 `json:"output_cost_per_token_ultrafast,omitempty"`
	UltrafastCacheRead  float64 `json:"cache_read_input_token_cost_ultrafast,omitempty"`
	UltrafastCacheWrite float64 `json:"cache_creation_input_token_cost_ultrafast,omitempty"`

	// Anthropic's fast mode costs so many times the standard price.
	Times struct {
		Fast float64 `json:"fast,omitempty"`
	} `json:"provider_specific_entry,omitzero"`

	Shutdown  string `json:"deprecation_date,omitempty"`
	Successor string `json:"successor_model,omitempty"`

	CanReason       bool   `json:"supports_reasoning,omitempty"`
	DefaultEffort   string `json:"default_reasoning_effort,omitempty"`
	ThinksByDefault bool   `json:"thinking_on_by_default,omitempty"`
	AlwaysThinks    bool   `json:"thinking_always_on,omitempty"`
}

// Price returns the entry's prices per million tokens.
func (e Entry) Price() experiment.TokenPrice {
	standard := tier(*e.Input, *e.Output, e.CacheRead, e.CacheWrite)
	p := experiment.TokenPrice{Input: standard.Input, Output: standard.Output}
	p.CachedInput, p.CacheWrite = standard.CachedInput, standard.CacheWrite
	if e.FlexInput > 0 && e.FlexOutput > 0 {
		p.Flex = tier(e.FlexInput, e.FlexOutput, e.FlexCacheRead, e.FlexCacheWrite)
	}
	if e.PriorityInput > 0 && e.PriorityOutput > 0 {
		p.Priority = tier(e.PriorityInput, e.PriorityOutput, e.PriorityCacheRead, e.PriorityCacheWrite)
	}
	if fast := e.Times.Fast; fast > 0 {
		p.Priority = tier(fast**e.Input, fast**e.Output, fast*e.CacheRead, fast*e.CacheWrite)
	}
	if e.UltrafastInput > 0 && e.UltrafastOutput > 0 {
		p.Ultrafast = tier(e.UltrafastInput, e.UltrafastOutput, e.UltrafastCacheRead, e.UltrafastCacheWrite)
	}
	return p
}

func tier(input, output, cacheRead, cacheWrite float64) experiment.TierPrice {
	// Rounding makes 1e-07 a token exactly 0.1 a million.
	perMillion := func(cost float64) float64 { return math.Round(cost*1e15) / 1e9 }
	return experiment.TierPrice{Input: perMillion(input), Output: perMillion(output),
		CachedInput: perMillion(cacheRead), CacheWrite: perMillion(cacheWrite)}
}

// UsualEffort is the reasoning effort of a call that sets none. Where the
// catalogue only says that the model reasons, it is taken as its provider's usual one.
func (e Entry) UsualEffort() string {
	switch thinks := e.ThinksByDefault || e.AlwaysThinks; {
	case e.Provider == "anthropic" && thinks:
		return cmp.Or(e.DefaultEffort, "high")
	case e.Provider == "anthropic": // before Claude 5, they could reason but did not unless asked
	case thinks || e.CanReason:
		return cmp.Or(e.DefaultEffort, "medium")
	}
	return "none"
}

// Catalogue is a set of entries, and where they came from.
type Catalogue struct {
	Source string `json:"source"`
	// Models are decoded when asked for: litellm's file has thousands, not all of one shape.
	Models map[string]json.RawMessage `json:"models"`
}

//go:embed catalogue.json
var builtin []byte

// Builtin returns the extract that go generate made.
func Builtin() (c Catalogue) {
	_ = json.Unmarshal(builtin, &c) // a test proves that it reads
	return c
}

// Parse reads a file in litellm's format.
func Parse(source string, data []byte) (Catalogue, error) {
	c := Catalogue{Source: source}
	if err := json.Unmarshal(data, &c.Models); err != nil {
		const example = `{"openai:NAME": {"input_cost_per_token": 1e-7, "output_cost_per_token": 5e-7}}`
		return c, fmt.Errorf("%s should be like %s: %w", source, example, err)
	}
	return c, nil
}

// Find looks up PROVIDER:NAME, which a catalogue may also call PROVIDER/NAME or NAME.
func (c Catalogue) Find(model string) (e Entry, found bool, err error) {
	provider, name, _ := strings.Cut(model, ":")
	for _, key := range []string{model, provider + "/" + name, name} {
		if data, listed := c.Models[key]; listed {
			err = json.Unmarshal(data, &e)
			if err := cmp.Or(err, e.validate()); err != nil {
				return e, false, fmt.Errorf("%s: %s: %w", c.Source, key, err)
			}
			return e, true, nil
		}
	}
	return e, false, nil
}

// No model costs a cent a token, so such a figure is a price per million in the wrong place.
const dearestToken = 0.01

func (e Entry) validate() error {
	if e.Input == nil || e.Output == nil {
		return errors.New(`it needs "input_cost_per_token" and "output_cost_per_token"`)
	}
	if cost := max(*e.Input, *e.Output); cost >= dearestToken {
		return fmt.Errorf("its costs must be dollars a token, so write $2.50 a million as 2.5e-6, not %g", cost)
	}
	return nil
}
