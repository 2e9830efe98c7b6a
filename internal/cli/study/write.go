package study

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/people"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/prompt"
)

// Write returns a study file that needs no other, and that Load reads as the same design.
func Write(d experiment.Design, heading string) ([]byte, error) {
	if d.RelabelOf != "" {
		return nil, fmt.Errorf("it is a relabelling of %s, and no study made it; name that run", d.RelabelOf)
	}
	if d.ImportOf != "" {
		return nil, fmt.Errorf("it was imported from %s, and no study made it", d.ImportOf)
	}
	if d.Kind == bench.Kind {
		return nil, errors.New(`"haggle bench" made it, and no study did`)
	}
	w := writer{Design: d, examples: map[string]*yaml.Node{}}
	if d.Kind == guest.Study {
		heading += "\n\nA run does not store the keys under \"people\", so copy those from the first file."
		heading = strings.Replace(heading, "haggle run", "haggle serve", 1)
		d.Kind = "" // a person in any seat implies it
		w.Conditions = slices.DeleteFunc(slices.Clone(d.Conditions), people.IsStandIn)
	}
	root := mapping{}.text("name", d.Name).text("kind", string(d.Kind)).list("tables", d.Tables).
		with("primary", mapping{}.text("measure", d.Primary.Measure).list("compare", d.Primary.Compare).node()).
		plain("seed", strconv.FormatUint(d.Seed, 10)).count("repeats", d.Repeats).count("max_turns", d.MaxTurns).
		plain("opening", strconv.FormatBool(d.Opening)).plain("survey", strconv.FormatBool(d.Survey)).
		with("questionnaire", questionnaireNode(d.Questionnaire))
	both := w.shared()
	root = root.with("both", both.node()).with("labeler", w.labeler(both)).with("conditions", w.conditions(both)).
		with("wording", wordingNode(d.Wording))
	if len(d.Games) > 0 {
		root = root.with("games", w.games())
	} else {
		root = root.with("scenarios", w.scenarios())
	}
	if w.err != nil {
		return nil, w.err
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	document := &yaml.Node{Kind: yaml.DocumentNode, HeadComment: heading, Content: []*yaml.Node{root.node()}}
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return out.Bytes(), err
}

// writer keeps the first thing that a study file cannot say.
type writer struct {
	experiment.Design
	err error
	// examples has each list that has been written out, so that the next use is an alias.
	examples map[string]*yaml.Node
}

func (w *writer) cannotSay(what string) {
	w.err = cmp.Or(w.err, fmt.Errorf("a Go program made this run, and a study file cannot give %s", what))
}

// conditions writes the conditions, with each later round folded back into its first round.
func (w *writer) conditions(both mapping) *yaml.Node {
	list, folded := &yaml.Node{Kind: yaml.SequenceNode}, 0
	byName := make(map[string]experiment.Condition, len(w.Conditions))
	for _, c := range w.Conditions {
		byName[c.Name] = c
	}
	for _, c := range w.Conditions {
		if c.Critic.After != "" {
			continue
		}
		critic, rounds := byName[c.Name+"/round2"].Critic, 1
		if critic.After != "" {
			for _, next := range c.Rounds(maxRounds, critic)[1:] {
				if !reflect.DeepEqual(next, byName[next.Name]) {
					break
				}
				rounds++
			}
		}
		m := w.setup(c)
		if rounds > 1 {
			settings := w.player(critic.Model, critic.Sampling).beyond(w.advisedPlayer(c, critic, both))
			coach := mapping{}.text("advises", string(critic.Advises)).count("rounds", rounds)
			m = m.with("critic", append(coach, settings...).flow())
		}
		m = m.with("seller", w.sideBeyond(c.Seller, both)).with("buyer", w.sideBeyond(c.Buyer, both))
		list.Content, folded = append(list.Content, m.node()), folded+rounds
	}
	if folded != len(w.Conditions) {
		w.cannotSay("rounds that differ from their first")
	}
	return list
}

// advisedPlayer returns the settings that a critic's own settings start from.
func (w *writer) advisedPlayer(c experiment.Condition, critic experiment.Critic, both mapping) mapping {
	advised := c.Seller
	if critic.Advises == dialogue.Buyer {
		advised = c.Buyer
	}
	if advised.Model == "" {
		return both.only(playerKeys)
	}
	return w.player(advised.Model, advised.Sampling)
}

func (w *writer) setup(c experiment.Condition) mapping {
	m := mapping{}.text("name", c.Name).with("factors", mapping{}.texts(c.Factors).flow())
	return append(m, written(w, conditionKeys, &c)...).with("wording", mapping{}.texts(c.Wording).node())
}

// wordingNode writes the texts that differ from the nearer built-in set.
func wordingNode(wording prompt.Wording) *yaml.Node {
	japanese, _ := prompt.Builtin("ja")
	fromEnglish, fromJapanese := changedTexts(prompt.Wording{}, wording), changedTexts(japanese, wording)
	if len(fromJapanese) < len(fromEnglish) {
		return mapping{}.text("from", "ja").texts(fromJapanese).node()
	}
	return mapping{}.texts(fromEnglish).node()
}

func (w *writer) scenarios() *yaml.Node {
	if slices.Equal(w.Scenarios, []dataset.Scenario{dataset.House()}) && w.Columns == nil {
		return mapping{}.text("builtin", "house").node()
	}
	sample, err := dataset.Sample(dataset.Listings(), len(w.Scenarios), w.Seed)
	isUnsampled := func(s dataset.Scenario) bool { return !slices.Contains(sample, s) }
	if err == nil && !slices.ContainsFunc(w.Scenarios, isUnsampled) && w.Columns == nil {
		return mapping{}.text("builtin", "listings").count("sample", len(sample)).node()
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, s := range w.Scenarios {
		price := func(p dialogue.Price) string { return writePrice(s.Currency, p) }
		var columns mapping
		for _, name := range slices.Sorted(maps.Keys(w.Columns)) {
			columns = columns.text(name, w.Columns[name][s.ID])
		}
		list.Content = append(list.Content, mapping{}.text("id", s.ID).text("title", s.Title).text("short_name", s.Name).
			text("description", s.Description).text("currency", s.Currency.String()).plain("asking", price(s.Asking)).
			plain("seller_target", price(s.SellerTarget)).plain("buyer_target", price(s.BuyerTarget)).
			plain("seller_limit", price(s.SellerLimit)).plain("buyer_limit", price(s.BuyerLimit)).
			with("columns", columns.flow()).node())
	}
	return list
}

// writePrice never leaves three decimals, which could be read as thousands.
func writePrice(currency dialogue.Currency, p dialogue.Price) string {
	if !p.Valid {
		return ""
	}
	return writeAmount(currency.Major(p.Amount))
}

func writeAmount(major float64) string {
	text := strconv.FormatFloat(major, 'f', -1, 64)
	if _, decimals, _ := strings.Cut(text, "."); len(decimals) == 3 {
		text += "0"
	}
	return text
}

// fromJSON returns JSON as the YAML that it is.
func fromJSON(data string) *yaml.Node {
	var document yaml.Node
	if !json.Valid([]byte(data)) || yaml.Unmarshal([]byte(data), &document) != nil {
		return nil
	}
	return document.Content[0]
}
