package study

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/experiment"
)

const maxConditions = 10_000

// sides are the seller and the buyer.
type sides [2]side

// layer is settings for both sides, and then for each.
type layer struct{ both, seller, buyer *yaml.Node }

func (l *layer) addKeys(known keys) keys {
	known["both"], known["seller"], known["buyer"] = keep(&l.both), keep(&l.seller), keep(&l.buyer)
	return known
}

func (r *reader) apply(s sides, l layer) (sides, error) {
	for i, own := range []*yaml.Node{l.seller, l.buyer} {
		for _, n := range []*yaml.Node{l.both, own} {
			if err := s[i].read(r.sideKeys(&s[i]), n); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}

// axis is one thing that a sweep varies.
type axis struct {
	name   string
	labels []string
	layers []layer
}

func (r *reader) readConditions(list *yaml.Node, shared sides) error {
	lines := map[string]int{}
	for _, n := range items(list) {
		var name string
		var l layer
		var sweep *yaml.Node
		if err := l.addKeys(keys{"name": text(&name), "sweep": keep(&sweep)}).read(n); err != nil {
			return err
		}
		if name == "" {
			return at(n, errors.New(`a condition needs a "name"`))
		}
		s, err := r.apply(shared, l)
		if err != nil {
			return err
		}
		axes, err := readSweep(sweep, maxConditions-len(r.Conditions))
		if err != nil {
			return at(n, err)
		}
		before := len(r.Conditions)
		if err := r.expand(name, s, axes); err != nil {
			return at(n, err)
		}
		for _, c := range r.Conditions[before:] {
			if first, twice := lines[c.Name]; twice {
				return at(n, fmt.Errorf("the condition on line %d is already named %q", first, c.Name))
			}
			lines[c.Name] = n.Line
		}
	}
	return nil
}

// expand adds a condition for every combination of the axes, the last varying fastest.
func (r *reader) expand(name string, s sides, axes []axis) error {
	if len(axes) == 0 {
		seller, sellerErr := r.finish(s[0])
		buyer, buyerErr := r.finish(s[1])
		r.Conditions = append(r.Conditions, experiment.Condition{Name: name, Seller: seller, Buyer: buyer})
		return cmp.Or(sellerErr, buyerErr)
	}
	slot := "{" + axes[0].name + "}"
	if !strings.Contains(name, slot) {
		name += "/" + slot
	}
	for i, l := range axes[0].layers {
		varied, err := r.apply(s, l)
		if err == nil {
			err = r.expand(strings.ReplaceAll(name, slot, axes[0].labels[i]), varied, axes[1:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readSweep reads axes of two forms. "KEY: [values]" sets a key of both sides, or
// as "seller.KEY" of one. "AXIS: {LABEL: {both: ..., seller: ..., buyer: ...}}" sets any.
func readSweep(n *yaml.Node, room int) (axes []axis, err error) {
	var all [][2]*yaml.Node
	if n != nil {
		if all, err = pairs(n); err != nil {
			return nil, err
		}
	}
	for _, pair := range all {
		a := axis{name: pair[0].Value}
		if pair[1].Kind == yaml.MappingNode {
			err = a.readNamed(pair[1])
		} else {
			err = a.readValues(pair[0], pair[1])
		}
		if err == nil && len(a.layers) == 0 {
			err = wrongType(pair[1], "a list of values to sweep")
		}
		if err != nil {
			return nil, err
		}
		axes, room = append(axes, a), room/len(a.layers)
	}
	if room < 1 || len(axes) > maxDepth {
		return nil, fmt.Errorf("the study passes the limit of %d conditions", maxConditions)
	}
	return axes, nil
}

func (a *axis) readNamed(n *yaml.Node) error {
	variants, err := pairs(n)
	for i := 0; err == nil && i < len(variants); i++ {
		var l layer
		err = l.addKeys(keys{}).read(variants[i][1])
		a.labels, a.layers = append(a.labels, variants[i][0].Value), append(a.layers, l)
	}
	return err
}

func (a *axis) readValues(key, values *yaml.Node) error {
	role, name, found := strings.Cut(a.name, ".")
	if !found {
		role, name = "both", a.name
	}
	for _, value := range items(values) {
		var l layer
		var label string
		setting := &yaml.Node{Kind: yaml.MappingNode, Line: key.Line, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Line: key.Line, Value: name}, value}}
		if err := cmp.Or(text(&label)(value), l.addKeys(keys{}).readOne(key, role, setting)); err != nil {
			return err
		}
		a.labels, a.layers = append(a.labels, label), append(a.layers, l)
	}
	return nil
}
