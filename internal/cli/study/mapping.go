package study

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// mapping is keys and values to write, in order. Adding a value that is empty adds nothing.
type mapping []setting

func (m mapping) with(key string, value *yaml.Node) mapping {
	if value == nil {
		return m
	}
	return append(slices.Clip(m), setting{key, value})
}

func textNode(text string) *yaml.Node {
	n := &yaml.Node{}
	n.SetString(text)
	if text != strings.TrimSpace(text) {
		n.Style = yaml.DoubleQuotedStyle // a block can lose its outer spaces
	}
	return n
}

// These functions return nil for a value that need not be written.

func optionalText(text string) *yaml.Node {
	if text == "" {
		return nil
	}
	return textNode(text)
}

func plainNode(unquoted string) *yaml.Node {
	if unquoted == "" {
		return nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: unquoted}
}

func countNode(n int) *yaml.Node { return plainNode(strings.TrimPrefix(strconv.Itoa(n), "0")) }

func flagNode(isSet bool) *yaml.Node {
	return plainNode(strings.TrimPrefix(strconv.FormatBool(isSet), "false"))
}

func optionalNumber(value *float64) *yaml.Node {
	if value == nil {
		return nil
	}
	return numberNode(*value)
}

func (m mapping) text(key, value string) mapping      { return m.with(key, optionalText(value)) }
func (m mapping) plain(key, value string) mapping     { return m.with(key, plainNode(value)) }
func (m mapping) count(key string, n int) mapping     { return m.with(key, countNode(n)) }
func (m mapping) flag(key string, isSet bool) mapping { return m.with(key, flagNode(isSet)) }
func (m mapping) optional(key string, value *float64) mapping {
	return m.with(key, optionalNumber(value))
}

// texts adds texts by name. It adds empty texts too, since they turn a text off.
func (m mapping) texts(byName map[string]string) mapping {
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		m = m.with(name, textNode(byName[name]))
	}
	return m
}

func (m mapping) list(key string, values []string) mapping {
	if len(values) == 0 {
		return m
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, value := range values {
		list.Content = append(list.Content, textNode(value))
	}
	return m.with(key, list)
}

func (m mapping) get(key string) *yaml.Node {
	if i := slices.IndexFunc(m, func(s setting) bool { return s.key == key }); i >= 0 {
		return m[i].value
	}
	return nil
}

func (m mapping) only(keys []string) mapping {
	return slices.DeleteFunc(slices.Clone(m), func(s setting) bool { return !slices.Contains(keys, s.key) })
}

func sameValue(a, b *yaml.Node) bool { return reflect.DeepEqual(a, b) }

// beyond returns what must be said where the inherited keys hold already: the changes, and the keys to unset.
func (m mapping) beyond(inherited mapping) (said mapping) {
	keepsModel := m.get("model") == nil || sameValue(m.get("model"), inherited.get("model"))
	for _, s := range m {
		goesWithModel := s.key == "price" || s.key == "extra_body"
		if !sameValue(s.value, inherited.get(s.key)) || goesWithModel && !keepsModel {
			said = said.with(s.key, s.value)
		}
	}
	for _, s := range inherited {
		switch {
		case m.get(s.key) != nil || s.key == "price":
		case s.key == "max_tokens":
			said = said.plain(s.key, "0")
		default:
			said = said.plain(s.key, "null")
		}
	}
	return said
}

// node returns the mapping as YAML, or nil if it is empty.
func (m mapping) node() *yaml.Node {
	if len(m) == 0 {
		return nil
	}
	n := &yaml.Node{Kind: yaml.MappingNode}
	for _, s := range m {
		n.Content = append(n.Content, textNode(s.key), s.value)
	}
	return n
}

// flow is like node, but the mapping is written on one line.
func (m mapping) flow() *yaml.Node {
	n := m.node()
	if n != nil {
		n.Style = yaml.FlowStyle
	}
	return n
}
