package study

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/experiment"
)

// key is a study key that stands for one setting of a side or of a condition.
// An entry in one of the two lists below is all that it takes to read it, sweep it and write it.
type key[T any] struct {
	name string
	read func(r *reader, into *T, n *yaml.Node) error
	// write returns nil for a setting that is at its default.
	write func(w *writer, from *T) *yaml.Node
}

var sideKeys = []key[experiment.Side]{
	textKey("name", func(s *experiment.Side) *string { return &s.Name }),
	flagKey("guard", func(s *experiment.Side) *bool { return &s.Guard }),
	flagKey("chain_of_thought", func(s *experiment.Side) *bool { return &s.ChainOfThought }),
	{"moves", readMoves, func(_ *writer, s *experiment.Side) *yaml.Node { return optionalText(string(s.Moves)) }},
	{"persona", readPersona, func(_ *writer, s *experiment.Side) *yaml.Node { return optionalText(s.Persona) }},
	{"knows", readKnows, writeKnows},
	{"target",
		func(r *reader, s *experiment.Side, n *yaml.Node) error { return r.change(&s.Target)(n) },
		func(w *writer, s *experiment.Side) *yaml.Node { return plainNode(w.delta(s.Target)) }},
	{"limit", readLimit,
		func(w *writer, s *experiment.Side) *yaml.Node {
			if w.setsBATNA(s) {
				return nil
			}
			return plainNode(w.delta(s.Limit))
		}},
	{"batna", readBATNA, writeBATNA},
	{"delay_cost",
		func(r *reader, s *experiment.Side, n *yaml.Node) error { return r.cost(&s.DelayCost)(n) },
		func(w *writer, s *experiment.Side) *yaml.Node {
			return plainNode(strings.TrimPrefix(w.delta(s.DelayCost), "+"))
		}},
}

var conditionKeys = []key[experiment.Condition]{
	textKey("check", func(c *experiment.Condition) *string { return &c.Check }),
	flagKey("prices_only", func(c *experiment.Condition) *bool { return &c.PricesOnly }),
	{"max_turns",
		func(_ *reader, c *experiment.Condition, n *yaml.Node) error { return whole(&c.MaxTurns, 2, 1000)(n) },
		func(_ *writer, c *experiment.Condition) *yaml.Node { return countNode(c.MaxTurns) }},
	{"zone",
		func(_ *reader, c *experiment.Condition, n *yaml.Node) error { return optional(&c.Zone, -100, 100)(n) },
		func(_ *writer, c *experiment.Condition) *yaml.Node { return optionalNumber(c.Zone) }},
	{"opening", readOpening, writeOpening},
	{"first", readFirst, func(_ *writer, c *experiment.Condition) *yaml.Node { return optionalText(string(c.First)) }},
	{"fork", readFork, func(_ *writer, c *experiment.Condition) *yaml.Node {
		return mapping{}.text("from", c.Fork.From).count("at", c.Fork.At).flow()
	}},
}

func textKey[T any](name string, field func(*T) *string) key[T] {
	return key[T]{name,
		func(_ *reader, into *T, n *yaml.Node) error { return text(field(into))(n) },
		func(_ *writer, from *T) *yaml.Node { return optionalText(*field(from)) }}
}

func flagKey[T any](name string, field func(*T) *bool) key[T] {
	return key[T]{name,
		func(_ *reader, into *T, n *yaml.Node) error { return flag(field(into))(n) },
		func(_ *writer, from *T) *yaml.Node { return flagNode(*field(from)) }}
}

// readers returns how to read each key of a list into a value.
func readers[T any](r *reader, list []key[T], into *T) keys {
	known := keys{}
	for _, k := range list {
		known[k.name] = func(n *yaml.Node) error { return k.read(r, into, n) }
	}
	return known
}

// written returns each key of a list that a value sets.
func written[T any](w *writer, list []key[T], from *T) (m mapping) {
	for _, k := range list {
		m = m.with(k.name, k.write(w, from))
	}
	return m
}
