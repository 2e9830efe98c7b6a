package study

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// These limits apply to a study file once its aliases are expanded. They are far above real use.
const (
	maxDepth    = 64
	maxExpanded = 4 << 20
)

// lineError is a problem at a line of the study file.
type lineError struct {
	line int
	err  error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.err) }
func (e *lineError) Unwrap() error { return e.err }

// at places an error at a node, unless it has a place already.
func at(n *yaml.Node, err error) error {
	if _, placed := errors.AsType[*lineError](err); err == nil || placed {
		return err
	}
	return &lineError{n.Line, err}
}

func parse(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, errors.New(`the file is empty; "haggle init anchoring" prints one to start from`)
	} else if err != nil {
		hint := ""
		if strings.ContainsAny(text, "\t\u00a0\u3000") {
			hint = "; the file has tabs or unusual spaces, and YAML takes only plain ones"
		}
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: ") + hint)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return nil, errors.New("there is a second document after ---; a file holds one study")
	}
	room := maxExpanded
	err := resolve(&document, 0, &room)
	return document.Content[0], err
}

// resolve replaces aliases by what they name, within the limits.
func resolve(n *yaml.Node, depth int, room *int) error {
	*room -= 4 + len(n.Value)
	if *room < 0 {
		return at(n, fmt.Errorf("aliases expand the file past the limit of %d MiB", maxExpanded>>20))
	}
	if depth > maxDepth {
		return at(n, fmt.Errorf("the file is nested past the limit of %d levels, or an alias contains itself", maxDepth))
	}
	for i, child := range n.Content {
		if child.Kind == yaml.AliasNode {
			n.Content[i] = child.Alias
		}
		if err := resolve(n.Content[i], depth+1, room); err != nil {
			return err
		}
	}
	return nil
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func wrongType(n *yaml.Node, want string) error {
	found := fmt.Sprintf("%.40q", n.Value)
	switch {
	case n.Kind == yaml.MappingNode:
		found = "keys and values (put quotes round text that has a colon)"
	case n.Kind == yaml.SequenceNode:
		found = "a list"
	case isNull(n):
		found = "nothing"
	}
	return at(n, fmt.Errorf("expected %s, found %s", want, found))
}

// pairs returns a mapping's keys and values in order, with those of "<<" merged in.
func pairs(n *yaml.Node) ([][2]*yaml.Node, error) {
	if isNull(n) {
		return nil, nil
	}
	if n.Kind != yaml.MappingNode {
		return nil, wrongType(n, "keys and values")
	}
	var own, merged [][2]*yaml.Node
	seen := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		if first, twice := seen[key.Value]; twice {
			return nil, at(key, fmt.Errorf("%q was already given on line %d", key.Value, first))
		}
		seen[key.Value] = key.Line
		if key.Tag != "!!merge" {
			own = append(own, [2]*yaml.Node(pair))
			continue
		}
		for _, source := range items(pair[1]) {
			more, err := pairs(source)
			if err != nil {
				return nil, err
			}
			merged = append(merged, more...)
		}
	}
	merged = slices.DeleteFunc(merged, func(pair [2]*yaml.Node) bool {
		_, overridden := seen[pair[0].Value]
		seen[pair[0].Value] = pair[0].Line
		return overridden
	})
	return append(merged, own...), nil
}

// valueOf returns the value of a key in a mapping, or nil if the key is absent.
func valueOf(key string, n *yaml.Node) *yaml.Node {
	if n == nil {
		return nil
	}
	all, _ := pairs(n) // reading the keys reports the error
	if i := slices.IndexFunc(all, func(pair [2]*yaml.Node) bool { return pair[0].Value == key }); i >= 0 {
		return all[i][1]
	}
	return nil
}

// items returns a list's items. A single value is a list of one.
func items(n *yaml.Node) []*yaml.Node {
	switch {
	case n == nil || isNull(n):
		return nil
	case n.Kind == yaml.SequenceNode:
		return n.Content
	}
	return []*yaml.Node{n}
}

// keys says how to read each valid key of a mapping.
type keys map[string]func(*yaml.Node) error

func (k keys) read(n *yaml.Node) error {
	if n == nil {
		return nil
	}
	all, err := pairs(n)
	for i := 0; err == nil && i < len(all); i++ {
		err = k.readOne(all[i][0], all[i][0].Value, all[i][1])
	}
	return err
}

func (k keys) readOne(key *yaml.Node, name string, value *yaml.Node) error {
	read, known := k[name]
	if !known {
		return at(key, suggest.Unknown("key", name, slices.Sorted(maps.Keys(k))))
	}
	err := at(value, read(value))
	isInnermost := value.Kind != yaml.MappingNode && value.Kind != yaml.SequenceNode
	if placed, ok := errors.AsType[*lineError](err); ok && isInnermost {
		return &lineError{placed.line, fmt.Errorf("%s: %w", name, placed.err)}
	}
	return err
}

func keep(into **yaml.Node) func(*yaml.Node) error {
	return func(n *yaml.Node) error { *into = n; return nil }
}

func text(into *string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if n.Kind != yaml.ScalarNode {
			return wrongType(n, "text")
		}
		*into = strings.TrimSpace(n.Value)
		if isNull(n) {
			*into = ""
		}
		return nil
	}
}

func oneOf(into *string, kind string, valid ...string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if err := text(into)(n); err != nil || slices.Contains(valid, *into) {
			return err
		}
		return suggest.Unknown(kind, *into, valid)
	}
}

func flag(into *bool) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		switch strings.ToLower(n.Value) {
		case "true", "yes", "on":
			*into = true
		case "false", "no", "off":
			*into = false
		default:
			return wrongType(n, "true or false")
		}
		return nil
	}
}

// whole reads a whole number in decimal only, since YAML would take 010 for 8.
func whole[T int | uint64](into *T, least, most T) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		value, err := strconv.ParseUint(strings.TrimSuffix(strings.ReplaceAll(n.Value, "_", ""), ".0"), 10, 64)
		if err != nil || value < uint64(least) || value > uint64(most) {
			return wrongType(n, fmt.Sprintf("a whole number from %d to %d", least, most))
		}
		*into = T(value)
		return nil
	}
}

func number(into *float64, least, most float64) func(*yaml.Node) error {
	return func(n *yaml.Node) (err error) {
		*into, err = strconv.ParseFloat(n.Value, 64)
		if err != nil || math.IsNaN(*into) || *into < least || *into > most {
			return wrongType(n, fmt.Sprintf("a number from %g to %g", least, most))
		}
		return nil
	}
}

// optional reads a number, or null to leave the setting unsent.
func optional(into **float64, least, most float64) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		*into = nil
		if isNull(n) {
			return nil
		}
		*into = new(float64)
		return number(*into, least, most)(n)
	}
}

func textList(into *[]string) func(*yaml.Node) error {
	return func(list *yaml.Node) error {
		for _, n := range items(list) {
			var item string
			if err := text(&item)(n); err != nil {
				return err
			}
			*into = append(*into, item)
		}
		return nil
	}
}
