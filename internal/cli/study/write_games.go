package study

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/terms"
)

func (w *writer) games() *yaml.Node {
	for _, name := range slices.Sorted(maps.Keys(BuiltinGames)) {
		if w.isSampleOf(BuiltinGames[name]()) {
			return mapping{}.text("builtin", name).count("sample", len(w.Scenarios)).node()
		}
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, s := range w.Scenarios {
		g := w.Games[s.ID]
		if s.ID != g.Name || s.Title != g.Name {
			w.cannotSay("a scenario that is not named as its game is")
		}
		if issues.AreCrossed(*g) {
			w.cannotSay("a party that is named after the other's role")
		}
		list.Content = append(list.Content, gameNode(*g))
	}
	return list
}

func (w *writer) isSampleOf(games []terms.Game) bool {
	all := w.WithGames(games)
	sample, err := dataset.Sample(all.Scenarios, len(w.Scenarios), w.Seed)
	return err == nil && !slices.ContainsFunc(sample, func(s dataset.Scenario) bool {
		return !slices.Contains(w.Scenarios, s) || !reflect.DeepEqual(all.Games[s.ID], w.Games[s.ID])
	})
}

func gameNode(g terms.Game) *yaml.Node {
	first, second := g.Parties[0], g.Parties[1]
	m := mapping{}.text("name", g.Name).text("setting", g.Setting).
		with("parties", row(textNode, first.Name, second.Name))
	if first.Brief+second.Brief != "" {
		m = m.list("briefs", []string{first.Brief, second.Brief})
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for i, issue := range g.Issues {
		entry, seconds := mapping{}.text("name", issue.Name).count("units", issue.Units), slices.Clone(second.Points[i])
		if issue.Units > 0 {
			slices.Reverse(seconds)
		} else {
			entry = entry.with("options", row(textNode, issue.Options...))
		}
		table := mapping{}.with(first.Name, row(numberNode, first.Points[i]...)).
			with(second.Name, row(numberNode, seconds...))
		list.Content = append(list.Content, entry.with("points", table.node()).node())
	}
	return m.with("batna", row(numberNode, first.BATNA, second.BATNA)).with("issues", list).node()
}

func numberNode(value float64) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(value, 'f', -1, 64)}
}

// row writes a list on one line.
func row[T any](node func(T) *yaml.Node, values ...T) *yaml.Node {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, value := range values {
		list.Content = append(list.Content, node(value))
	}
	return list
}
