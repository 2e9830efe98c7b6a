package study

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/prompt"
)

// setup is all of a condition but its name and its sides.
type setup struct {
	experiment.Condition
	// wording is nil if the condition uses the study's wording.
	wording *prompt.Wording
	critic  critic
}

type critic struct {
	advises dialogue.Role
	rounds  int
	// settings are the mappings that change its model from the advised side's, in order.
	settings []*yaml.Node
}

const maxRounds = 100

func (r *reader) keysOfSetup(s *setup) keys {
	known := readers(r, conditionKeys, &s.Condition)
	known["critic"] = func(n *yaml.Node) error { return r.readCritic(&s.critic, n) }
	known["wording"] = func(n *yaml.Node) error {
		wording, err := r.wordingOver(*cmp.Or(s.wording, &r.Wording), n)
		s.wording, s.Wording = &wording, changedTexts(r.Wording, wording)
		return err
	}
	return known
}

func readOpening(_ *reader, c *experiment.Condition, n *yaml.Node) error {
	c.Opening = new(bool)
	return flag(c.Opening)(n)
}

func writeOpening(_ *writer, c *experiment.Condition) *yaml.Node {
	if c.Opening == nil {
		return nil
	}
	return plainNode(strconv.FormatBool(*c.Opening))
}

func readFirst(r *reader, c *experiment.Condition, n *yaml.Node) error {
	err := r.role(&c.First)(n)
	if c.First == dialogue.Seller {
		c.First = "" // so that saying the default is no change of design
	}
	return err
}

func readFork(_ *reader, c *experiment.Condition, n *yaml.Node) error {
	if isNone(n) {
		c.Fork = experiment.Fork{}
		return nil
	} else if n.Kind != yaml.MappingNode {
		return wrongType(n, "{from: CONDITION, at: TURNS}")
	}
	return keys{"from": text(&c.Fork.From), "at": whole(&c.Fork.At, 1, 999)}.read(n)
}

func isNone(n *yaml.Node) bool { return isNull(n) || n.Value == "none" }

// role reads a side by its role, or by the name of its party.
func (r *reader) role(into *dialogue.Role) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		var name string
		err := oneOf(&name, "side", slices.Sorted(maps.Keys(r.seats))...)(n)
		*into = issues.Roles[r.seats[name]]
		return err
	}
}

// changedTexts returns the texts that differ between two wordings, or nil if none does.
func changedTexts(from, to prompt.Wording) map[string]string {
	before, texts := from.Texts(), to.Texts()
	maps.DeleteFunc(texts, func(name, text string) bool { return before[name] == text })
	if len(texts) == 0 {
		return nil
	}
	return texts
}

func (r *reader) keysOfCritic(c *critic, p *player) keys {
	known := p.keys()
	known["advises"], known["rounds"] = r.role(&c.advises), whole(&c.rounds, 1, maxRounds)
	return known
}

func (r *reader) readCritic(c *critic, n *yaml.Node) error {
	if isNone(n) {
		*c = critic{}
		return nil
	} else if n.Kind != yaml.MappingNode {
		return wrongType(n, "{advises: SIDE, rounds: N}")
	}
	c.settings = append(slices.Clip(c.settings), n)
	return r.keysOfCritic(c, &player{}).read(n)
}

// roundsOf returns a finished condition, and its later rounds if it has a critic.
func (r *reader) roundsOf(first experiment.Condition, c condition) ([]experiment.Condition, error) {
	advised := c.sides[issues.SideOf(c.critic.advises)]
	p := advised.player
	for _, n := range c.critic.settings {
		if err := p.read(r.keysOfCritic(&critic{}, &p), n); err != nil {
			return nil, err
		}
	}
	isStoodIn := advised.strategy == "" && advised.agent == "" && advised.name == ""
	switch {
	case c.critic.settings == nil || c.critic.rounds == 1:
		return []experiment.Condition{first}, nil
	case c.critic.advises == "" || c.critic.rounds == 0:
		return nil, errors.New(`a critic needs "advises", which names a side, and "rounds"`)
	case isStoodIn:
		r.skippedRounds = true
		return []experiment.Condition{first}, nil
	case p.name == "":
		return nil, errors.New(`the critic needs a "model", since the side that it advises has none`)
	}
	model, err := r.register(p.server)
	coach := experiment.Critic{Advises: c.critic.advises, Model: model, Sampling: p.sampling}
	return first.Rounds(c.critic.rounds, coach), err
}
