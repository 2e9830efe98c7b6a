package study

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/models"
	"github.com/haggle/haggle/internal/cli/prices"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

var playerKeys = []string{
	"model", "price", "temperature", "top_p", "max_tokens", "reasoning_effort", "service_tier", "extra_body",
}

// shared returns what goes under "both": the first model and its settings, so
// that --model replaces it, and the first persona.
func (w *writer) shared() mapping {
	var first experiment.Side
	for _, c := range slices.Backward(w.Conditions) {
		for _, s := range []experiment.Side{c.Buyer, c.Seller} {
			if s.Model != "" {
				first = s
			}
		}
	}
	return w.player(first.Model, first.Sampling).text("persona", w.Conditions[0].Seller.Persona)
}

func (w *writer) player(name string, s llm.Sampling) mapping {
	if name == "" {
		return nil
	}
	model := models.Unnumbered(name)
	anywhere := provider.Options{BaseURL: "http://127.0.0.1", Getenv: func(string) string { return "" }}
	if _, err := provider.Open(model, anywhere); err != nil {
		w.cannotSay(fmt.Sprintf("its model %q", name))
	}
	m := mapping{}.text("model", model)
	if model != name {
		m[0].value.LineComment = "at another server than the first of this name: give it a base_url"
	}
	_, isInCatalogue, _ := prices.Builtin().Find(model)
	if price, known := w.Prices[name]; known && !isInCatalogue {
		m = m.with("price", fromJSON(fmt.Sprintf("[%g, %g]", price.Input, price.Output)))
	}
	return m.optional("temperature", s.Temperature).optional("top_p", s.TopP).count("max_tokens", s.MaxTokens).
		text("reasoning_effort", s.ReasoningEffort).text("service_tier", s.ServiceTier).
		with("extra_body", fromJSON(s.ExtraBody))
}

func (w *writer) labeler(both mapping) *yaml.Node {
	if len(w.Games) > 0 {
		return nil
	}
	l := w.Labeler
	if l.Name != "" {
		w.cannotSay(fmt.Sprintf("its labeler %q", l.Name))
	}
	m := mapping{}.text("kind", cmp.Or(l.Kind, "rules"))
	if l.Model == "" || l.Kind == "rules" {
		return m.node()
	}
	own, inherited := w.player(l.Model, l.Sampling), both.only([]string{"model"})
	if sameValue(own.get("model"), both.get("model")) {
		inherited = both.only([]string{"model", "price", "reasoning_effort", "service_tier", "extra_body"})
	}
	return append(m, own.beyond(inherited.optional("temperature", new(0.0)))...).node()
}

func (w *writer) sideBeyond(s experiment.Side, both mapping) *yaml.Node {
	if s.Model == "" {
		both = both.only([]string{"persona"}) // it goes without the model anyway
	}
	return w.side(s).beyond(both).node()
}

func (w *writer) side(s experiment.Side) mapping {
	if w.Kind == guest.Study && s.Agent == guest.Person {
		m := mapping{}.flag("person", true).text("told", guest.Told(s.Settings))
		return append(m, written(w, sideKeys, &s)...).list("instructions", s.Instructions)
	}
	if s.Agent != "" && !protocol.IsURL(s.Agent) {
		w.cannotSay(fmt.Sprintf("its agent %q", s.Agent))
	}
	if s.Strategy != "" && load.CheckStrategy(s.Strategy, w.Design) != nil {
		w.cannotSay(fmt.Sprintf("its strategy %q", s.Strategy))
	}
	m := mapping{}.text("agent", s.Agent).text("strategy", s.Strategy).flag("voice", s.Strategy != "" && s.Model != "")
	m = slices.Concat(m, w.player(s.Model, s.Sampling), written(w, sideKeys, &s)).list("instructions", s.Instructions)
	return w.withExamples(m, s.Examples)
}

func (w *writer) delta(d experiment.Delta) string {
	if d.Percent != 0 && d.Amount != 0 {
		w.cannotSay("a percentage and an amount as one change")
	}
	text := writeAmount(math.Abs(d.Percent + d.Amount))
	switch {
	case d == experiment.Delta{}:
		return ""
	case d.Percent != 0:
		text += "%"
	}
	if d.Percent+d.Amount < 0 {
		return "-" + text
	}
	return "+" + text
}

// withExamples names the built-in examples, and writes any others out.
func (w *writer) withExamples(m mapping, examples []dataset.Example) mapping {
	if len(examples) == 0 {
		return m
	}
	m = m.count("shots", len(examples))
	builtin := dataset.Examples()
	for _, setting := range append([]string{""}, midpoint.Settings()...) {
		if shaped, err := load.Shape(builtin, len(examples), setting, 0); err == nil && reflect.DeepEqual(shaped, examples) {
			return m.text("setting", setting)
		}
	}
	key, _ := json.Marshal(examples) // they came from JSON
	if first := w.examples[string(key)]; first != nil {
		return m.with("examples", &yaml.Node{Kind: yaml.AliasNode, Alias: first, Value: first.Anchor})
	}
	list := &yaml.Node{Kind: yaml.SequenceNode, Anchor: fmt.Sprint("examples", len(w.examples)+1)}
	for _, e := range examples {
		price := func(m dialogue.Money) string { return writePrice(e.Currency, dialogue.PriceOf(m)) }
		turns := &yaml.Node{Kind: yaml.SequenceNode}
		for _, line := range e.Lines {
			turns.Content = append(turns.Content, mapping{}.text("role", string(line.Role)).text("text", line.Text).flow())
		}
		list.Content = append(list.Content, mapping{}.text("id", e.ID).text("currency", e.Currency.String()).
			plain("seller_limit", price(e.SellerLimit)).plain("buyer_limit", price(e.BuyerLimit)).
			plain("deal", price(e.Deal)).with("turns", turns).node())
	}
	w.examples[string(key)] = list
	return m.with("examples", list)
}
