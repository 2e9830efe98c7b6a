package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxConditions = 10_000

// sides are the seller and the buyer.
type sides [2]side

// condition is a condition as the file has described it so far.
type condition struct {
	sides
	setup
}

// layer holds settings for the setup, for both sides, and then for each side.
type layer struct {
	setup []setting
	both  *yaml.Node
	// each has two mappings for a side that is set both by its role and by its party's name.
	each [2][]*yaml.Node
}

// setting is one of the setup's keys, and its value.
type setting struct {
	key   string
	value *yaml.Node
}

var setupKeyNames = slices.Sorted(maps.Keys((&reader{}).keysOfSetup(&setup{})))

// withLayer adds the keys of a layer to those that are known already, which it leaves alone.
func (r *reader) withLayer(known keys, l *layer) keys {
	all := keys{}
	for name, seat := range r.seats {
		all[name] = func(n *yaml.Node) error {
			l.each[seat] = append(l.each[seat], n)
			return nil
		}
	}
	for _, name := range setupKeyNames {
		all[name] = func(n *yaml.Node) error {
			l.setup = append(l.setup, setting{name, n})
			return nil
		}
	}
	all["both"] = keep(&l.both)
	maps.Copy(all, known)
	return all
}

func (r *reader) apply(c condition, l layer) (condition, error) {
	for _, s := range l.setup {
		if err := r.keysOfSetup(&c.setup).readOne(s.value, s.key, s.value); err != nil {
			return c, err
		}
	}
	for i, own := range l.each {
		for _, n := range append([]*yaml.Node{l.both}, own...) {
			if n == nil {
				continue
			}
			if err := c.sides[i].read(r.keysOfSide(&c.sides[i]), n); err != nil {
				return c, err
			}
		}
	}
	return c, nil
}

// axis is one thing that a sweep varies.
type axis struct {
	name   string
	labels []string
	layers []layer
}

func (r *reader) readConditions(list *yaml.Node, shared condition) error {
	r.lines = map[string]int{}
	for _, n := range items(list) {
		var name string
		var l layer
		var sweep, factors *yaml.Node
		known := keys{"name": text(&name), "sweep": keep(&sweep), "factors": keep(&factors)}
		if err := r.withLayer(known, &l).read(n); err != nil {
			return err
		}
		if name == "" {
			return at(n, errors.New(`a condition needs a "name"`))
		}
		c, err := r.apply(shared, l)
		if err != nil {
			return err
		}
		c.Factors, err = readFactors(factors)
		if err != nil {
			return err
		}
		axes, err := r.readSweep(sweep, maxConditions-len(r.Conditions))
		if err != nil {
			return at(n, err)
		}
		before := len(r.Conditions)
		if err := r.expand(name, c, axes, nil); err != nil {
			return at(n, err)
		}
		for _, c := range r.Conditions[before:] {
			if first, twice := r.lines[c.Name]; twice {
				return at(n, fmt.Errorf("the condition on line %d is already named %q", first, c.Name))
			}
			r.lines[c.Name] = n.Line
		}
	}
	return nil
}

// expand adds a condition for every combination of the axes, the last varying
// fastest. chosen has each earlier axis's slot, and then its label.
func (r *reader) expand(name string, c condition, axes []axis, chosen []string) error {
	if len(axes) == 0 {
		c.Fork.From = strings.NewReplacer(chosen...).Replace(c.Fork.From)
		return r.add(name, c)
	}
	slot := "{" + axes[0].name + "}"
	if !strings.Contains(name, slot) {
		name += "/" + slot
	}
	for i, l := range axes[0].layers {
		label := axes[0].labels[i]
		varied, err := r.apply(c, l)
		if err == nil {
			varied.Factors = map[string]string{}
			maps.Copy(varied.Factors, c.Factors)
			varied.Factors[axes[0].name] = cmp.Or(label, "none")
			err = r.expand(strings.ReplaceAll(name, slot, label), varied, axes[1:], append(slices.Clip(chosen), slot, label))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readFactors reads the factors of a condition that is written out, and not swept.
func readFactors(n *yaml.Node) (map[string]string, error) {
	if n == nil || isNull(n) {
		return nil, nil
	}
	all, err := pairs(n)
	factors := map[string]string{}
	for i := 0; err == nil && i < len(all); i++ {
		var level string
		err = text(&level)(all[i][1])
		factors[all[i][0].Value] = cmp.Or(level, "none")
	}
	return factors, err
}

// add puts a described condition in the design, with its later rounds.
func (r *reader) add(name string, c condition) error {
	done, wording := c.Condition, *cmp.Or(c.wording, &r.Wording)
	var sellerErr, buyerErr error
	done.Seller, sellerErr = r.finish(c.sides[0], wording)
	done.Buyer, buyerErr = r.finish(c.sides[1], wording)
	if err := cmp.Or(sellerErr, buyerErr); err != nil {
		return err
	}
	done.Name = name
	rounds, err := r.roundsOf(done, c)
	r.Conditions = append(r.Conditions, rounds...)
	if len(r.Conditions) > maxConditions {
		return errTooManyConditions
	}
	for _, text := range done.Wording {
		r.textSize += len(text) * len(rounds)
	}
	return err
}

var errTooManyConditions = fmt.Errorf("the study passes the limit of %d conditions", maxConditions)

// readSweep reads axes of two forms. "KEY: [values]" sets a key of the setup or of both sides,
// or as "seller.KEY" or "fork.KEY" a part of one. "AXIS: {LABEL: {KEY: ..., seller: ...}}" sets any.
func (r *reader) readSweep(n *yaml.Node, room int) (axes []axis, err error) {
	var all [][2]*yaml.Node
	if n != nil {
		all, err = pairs(n)
	}
	if err != nil {
		return nil, err
	}
	for _, pair := range all {
		a := axis{name: pair[0].Value}
		if pair[1].Kind == yaml.MappingNode {
			err = r.readNamed(&a, pair[1])
		} else {
			err = r.readValues(&a, pair[0], pair[1])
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
		return nil, errTooManyConditions
	}
	return axes, nil
}

func (r *reader) readNamed(a *axis, n *yaml.Node) error {
	variants, err := pairs(n)
	for i := 0; err == nil && i < len(variants); i++ {
		var l layer
		err = r.withLayer(nil, &l).read(variants[i][1])
		a.labels, a.layers = append(a.labels, variants[i][0].Value), append(a.layers, l)
	}
	return err
}

func (r *reader) readValues(a *axis, key, values *yaml.Node) error {
	outer, inner, isNested := strings.Cut(a.name, ".")
	if !isNested && !slices.Contains(setupKeyNames, a.name) {
		outer, inner, isNested = "both", a.name, true
	}
	for _, value := range items(values) {
		var l layer
		if value.Kind != yaml.ScalarNode {
			return at(value, fmt.Errorf("each value in a sweep's list names a condition, so it must be one word or number; "+
				"label the others, as in NAME: {LABEL: {%s: ...}}", outer))
		}
		label := strings.TrimSpace(value.Value)
		if isNull(value) {
			label = ""
		}
		if isNested {
			innerKey := &yaml.Node{Kind: yaml.ScalarNode, Line: key.Line, Value: inner}
			value = &yaml.Node{Kind: yaml.MappingNode, Line: key.Line, Content: []*yaml.Node{innerKey, value}}
		}
		if err := r.withLayer(nil, &l).readOne(key, outer, value); err != nil {
			return err
		}
		a.labels, a.layers = append(a.labels, label), append(a.layers, l)
	}
	return nil
}
