package study

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/haggle/haggle/internal/cli/models"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

type server struct {
	name, baseURL string
	price         *experiment.TokenPrice
	place         *yaml.Node
	// leftBehind is the base_url that a change of provider did not carry over.
	leftBehind string
}

// player is the part of a side that the labeler has too.
type player struct {
	server
	sampling llm.Sampling
}

func (p *player) keys() keys {
	return keys{
		"model": text(&p.name), "base_url": func(n *yaml.Node) error {
			p.leftBehind = ""
			return text(&p.baseURL)(n)
		},
		"temperature": optional(&p.sampling.Temperature, 0, 2), "top_p": optional(&p.sampling.TopP, 0.001, 1),
		"max_tokens":       whole(&p.sampling.MaxTokens, 0, 1_000_000),
		"reasoning_effort": p.checked(text(&p.sampling.ReasoningEffort)),
		"service_tier":     p.checked(text(&p.sampling.ServiceTier)),
		"extra_body":       p.checked(jsonObject(&p.sampling.ExtraBody)),
		"price": func(n *yaml.Node) error {
			p.price = &experiment.TokenPrice{}
			if len(items(n)) != 2 {
				return wrongType(n, "dollars per million input and output tokens, such as [2.5, 10]")
			}
			return cmp.Or(number(&p.price.Input, 0, 1e6)(n.Content[0]), number(&p.price.Output, 0, 1e6)(n.Content[1]))
		},
	}
}

func (p *player) checked(read func(*yaml.Node) error) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if err := read(n); err != nil {
			return err
		}
		return p.sampling.Validate()
	}
}

// jsonObject reads keys and values as JSON, with the keys sorted so that their order is no change of design.
func jsonObject(into *string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		var fields map[string]any
		if n.Kind != yaml.MappingNode && !isNull(n) {
			return wrongType(n, "keys and values")
		}
		if err := n.Decode(&fields); err != nil {
			return err
		}
		*into = ""
		if len(fields) == 0 {
			return nil
		}
		data, err := json.Marshal(fields)
		*into = string(data)
		if err != nil {
			return errors.New("extra_body must be fit for JSON: " +
				"put quotes round keys that are numbers, and leave out .inf and .nan")
		}
		return nil
	}
}

// read applies a mapping's settings to the player.
func (p *player) read(known keys, n *yaml.Node) error {
	if model := valueOf("model", n); model != nil {
		p.switchTo(model.Value, model)
	}
	return known.read(n)
}

// switchTo changes the model. It keeps the server, and the extra body meant for
// it, unless the new model is another provider's. It never keeps the price.
func (p *player) switchTo(model string, place *yaml.Node) {
	was, now := models.Provider(p.name), models.Provider(model)
	next := server{name: model, place: place}
	if sameServer := was == "" || was == now || now == "compat" && p.baseURL != ""; sameServer {
		next.baseURL = p.baseURL
	} else {
		next.leftBehind, p.sampling.ExtraBody = p.baseURL, ""
	}
	p.server = next
}

// register returns the design's name for a model. The name is numbered if another server has that model too.
func (r *reader) register(s server) (string, error) {
	options := provider.Options{BaseURL: s.baseURL, Getenv: func(string) string { return "only the name is checked" }}
	where, name := models.Server{Model: s.name, BaseURL: s.baseURL}, s.name
	for n := 2; r.Servers[name] != where && r.Servers[name] != (models.Server{}); n++ {
		name = fmt.Sprintf("%s#%d", s.name, n)
	}
	if _, known := r.Servers[name]; !known {
		if _, err := provider.Open(s.name, options); err != nil {
			return "", at(s.place, err)
		}
		if s.leftBehind != "" && s.baseURL == "" {
			const remedy = "give it a base_url, or base_url: null to say so"
			r.files.Warn("%s goes to its provider's own server, not to %s; %s", s.name, s.leftBehind, remedy)
		}
	}
	r.Servers[name] = where
	if s.price != nil {
		r.Prices[name] = *s.price
	}
	return name, nil
}
