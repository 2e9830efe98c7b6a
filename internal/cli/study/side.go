package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/prompt"
)

// side is a side as the file has described it so far.
type side struct {
	player
	strategy, standIn, agent string
	// entry names a player of a tournament.
	entry                        string
	persona                      string
	instructions                 []instruction
	chainOfThought, voice, guard bool

	target, limit, delayCost experiment.Delta
	knowsTarget, knowsLimit  bool

	source      exampleSource
	shots       int
	setting     string
	sellerShare float64
}

func (r *reader) sideKeys(s *side) keys {
	known := s.keys()
	maps.Copy(known, keys{
		"strategy": r.strategyOf(s), "agent": s.readAgent, "stand_in": r.strategyName(&s.standIn),
		"chain_of_thought": flag(&s.chainOfThought), "shots": whole(&s.shots, 0, 1000),
		"setting":   oneOf(&s.setting, "price setting", midpoint.Settings()...),
		"closed_at": price(&s.source.closedAt), "seller_share": number(&s.sellerShare, 0.01, 0.99),
		"persona": s.readPersona, "voice": flag(&s.voice), "guard": flag(&s.guard),
		"examples": func(n *yaml.Node) error { return r.readExampleSource(&s.source, n) },
		"name":     text(&s.entry), "knows": s.readKnows,
		"target": r.change(&s.target), "limit": r.change(&s.limit), "delay_cost": r.cost(&s.delayCost),
		"instructions": func(n *yaml.Node) error {
			for _, item := range items(n) {
				instruction, err := r.readInstruction(item)
				if err != nil {
					return at(item, err)
				}
				s.instructions = append(slices.Clip(s.instructions), instruction)
			}
			return nil
		},
	})
	return known
}

// A side has a strategy or an agent, so the later key replaces the other.
func (r *reader) strategyOf(s *side) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		err := r.strategyName(&s.strategy)(n)
		if s.strategy != "" {
			s.agent = ""
		}
		return err
	}
}

func (s *side) readAgent(n *yaml.Node) error {
	if err := text(&s.agent)(n); err != nil || s.agent == "" {
		return err
	}
	s.strategy = ""
	return protocol.CheckURL(s.agent)
}

func (s *side) readKnows(list *yaml.Node) error {
	s.knowsTarget, s.knowsLimit = false, false
	for _, n := range items(list) {
		var what string
		if err := oneOf(&what, "secret", "limit", "target", "both", "none")(n); err != nil {
			return at(n, err)
		}
		s.knowsTarget = s.knowsTarget || what == "target" || what == "both"
		s.knowsLimit = s.knowsLimit || what == "limit" || what == "both"
	}
	return nil
}

func (r *reader) strategyName(into *string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if err := text(into)(n); err != nil || *into == "" {
			return err
		}
		return load.CheckStrategy(*into, r.Design)
	}
}

func (s *side) readPersona(n *yaml.Node) (err error) {
	if err := text(&s.persona)(n); err != nil {
		return err
	}
	switch word := strings.ToLower(s.persona); {
	case word == "none" || word == "":
		s.persona = ""
	case word == experiment.RandomPersona:
		s.persona = word
	case strings.Contains(word, ":"):
		_, err = persona.Parse(s.persona)
	case !strings.ContainsAny(word, "0123456789"):
		err = fmt.Errorf(`%w; or give levels, such as "AGR-3 EXT+2"`, suggest.Unknown("persona", s.persona, []string{"none", experiment.RandomPersona}))
	default:
		_, err = persona.ParseLevels(s.persona)
	}
	return err
}

// finish turns a described side into the design's.
func (r *reader) finish(s side, wording prompt.Wording) (experiment.Side, error) {
	examples, err := r.examplesFor(s)
	if err != nil {
		return experiment.Side{}, err
	}
	done := experiment.Side{
		Name: s.entry, Strategy: s.strategy, Persona: s.persona, Guard: s.guard,
		Target: s.target, Limit: s.limit, DelayCost: s.delayCost, KnowsTarget: s.knowsTarget, KnowsLimit: s.knowsLimit,
	}
	var instructions []string
	for _, instruction := range s.instructions {
		instructions = append(instructions, instruction.in(wording))
	}
	isToldMore := s.knowsTarget || s.knowsLimit || s.delayCost != experiment.Delta{}
	switch {
	case s.agent != "" && (len(examples) > 0 || s.chainOfThought):
		return done, errors.New("an agent at a URL is sent no examples and no chain of thought; give it shots: 0 and chain_of_thought: false")
	case s.agent != "":
		if done.Agent, done.Instructions = s.agent, instructions; !slices.Contains(r.Agents, s.agent) {
			r.Agents = append(r.Agents, s.agent)
		}
	case s.name == "":
		r.stoodIn = r.stoodIn || s.strategy == "" && (len(instructions)+len(examples) > 0 || s.chainOfThought || isToldMore)
		done.Strategy = cmp.Or(s.strategy, s.standIn, "linear")
	case s.strategy == "":
		done.Instructions, done.Examples, done.ChainOfThought = instructions, examples, s.chainOfThought
		fallthrough
	case s.voice:
		done.Sampling = s.sampling
		done.Model, err = r.register(s.server)
	}
	return done, err
}
