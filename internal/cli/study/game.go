package study

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/prompt"
)

// game is all of a condition but its name and its sides.
type game struct {
	experiment.Condition
	// wording is nil where it is the study's.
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

func (r *reader) gameKeys(g *game) keys {
	return keys{
		"max_turns":   whole(&g.MaxTurns, 2, 1000),
		"prices_only": flag(&g.PricesOnly),
		"zone":        optional(&g.Zone, -100, 100),
		"opening": func(n *yaml.Node) error {
			g.Opening = new(bool)
			return flag(g.Opening)(n)
		},
		"first": func(n *yaml.Node) error {
			err := role(&g.First)(n)
			if g.First == dialogue.Seller {
				g.First = "" // so that saying the default is no change of design
			}
			return err
		},
		"wording": func(n *yaml.Node) error {
			wording, err := r.wordingOver(*cmp.Or(g.wording, &r.Wording), n)
			g.wording, g.Wording = &wording, changedTexts(r.Wording, wording)
			return err
		},
		"fork": func(n *yaml.Node) error {
			if isNone(n) {
				g.Fork = experiment.Fork{}
				return nil
			} else if n.Kind != yaml.MappingNode {
				return wrongType(n, "{from: CONDITION, at: TURNS}")
			}
			return keys{"from": text(&g.Fork.From), "at": whole(&g.Fork.At, 1, 999)}.read(n)
		},
		"critic": g.critic.read, "check": text(&g.Check),
	}
}

func isNone(n *yaml.Node) bool { return isNull(n) || n.Value == "none" }

func role(into *dialogue.Role) func(*yaml.Node) error {
	return oneOf((*string)(into), "side", string(dialogue.Seller), string(dialogue.Buyer))
}

// changedTexts returns nil if there are none.
func changedTexts(from, to prompt.Wording) map[string]string {
	before, texts := from.Texts(), to.Texts()
	if maps.DeleteFunc(texts, func(name, text string) bool { return before[name] == text }); len(texts) == 0 {
		return nil
	}
	return texts
}

func (c *critic) keys(p *player) keys {
	known := p.keys()
	known["advises"], known["rounds"] = role(&c.advises), whole(&c.rounds, 1, maxRounds)
	return known
}

func (c *critic) read(n *yaml.Node) error {
	if isNone(n) {
		*c = critic{}
		return nil
	} else if n.Kind != yaml.MappingNode {
		return wrongType(n, "{advises: SIDE, rounds: N}")
	}
	c.settings = append(slices.Clip(c.settings), n)
	return c.keys(&player{}).read(n)
}

// roundsOf returns a finished condition, and its later rounds if it has a critic.
func (r *reader) roundsOf(first experiment.Condition, c condition) ([]experiment.Condition, error) {
	advised := c.sides[0]
	if c.critic.advises == dialogue.Buyer {
		advised = c.sides[1]
	}
	p := advised.player
	for _, n := range c.critic.settings {
		if err := p.read((&critic{}).keys(&p), n); err != nil {
			return nil, err
		}
	}
	isStoodIn := advised.strategy == "" && advised.agent == "" && advised.name == ""
	switch {
	case c.critic.settings == nil || c.critic.rounds == 1:
		return []experiment.Condition{first}, nil
	case c.critic.advises == "" || c.critic.rounds == 0:
		return nil, errors.New(`a critic needs "advises", which is seller or buyer, and "rounds"`)
	case isStoodIn:
		r.skippedRounds = true
		return []experiment.Condition{first}, nil
	case p.name == "":
		return nil, errors.New(`the critic needs a "model", since the side that it advises has none`)
	}
	model, err := r.register(p.server)
	return first.Rounds(c.critic.rounds, experiment.Critic{Advises: c.critic.advises, Model: model, Sampling: p.sampling}), err
}
