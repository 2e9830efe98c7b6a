package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/people"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/prompt"
)

// side is a side as the file has described it so far.
type side struct {
	// Side has the settings of [sideKeys]. The others become part of it when the side is finished.
	experiment.Side
	player
	strategy, standIn, agent string
	instructions             []instruction
	voice, isPerson          bool
	// told is what a person is told that the other side is.
	told string

	source      exampleSource
	shots       int
	setting     string
	sellerShare float64
}

func (r *reader) keysOfSide(s *side) keys {
	known := s.keys()
	maps.Copy(known, readers(r, sideKeys, &s.Side))
	maps.Copy(known, keys{
		"strategy": r.strategyOf(s), "agent": s.readAgent, "stand_in": r.strategyName(&s.standIn),
		"person": flag(&s.isPerson), "told": oneOf(&s.told, "thing to be told", people.Tellings...),
		"voice": flag(&s.voice), "shots": whole(&s.shots, 0, 1000),
		"setting":   oneOf(&s.setting, "price setting", midpoint.Settings()...),
		"closed_at": price(&s.source.closedAt), "seller_share": number(&s.sellerShare, 0.01, 0.99),
		"examples": func(n *yaml.Node) error { return r.readExampleSource(&s.source, n) },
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

// readKnows takes a game's "batna" for its limit, and its "points" for its target.
func readKnows(r *reader, s *experiment.Side, list *yaml.Node) error {
	secrets := []string{"limit", "target", "both", "none"}
	if len(r.Games) > 0 {
		secrets = append(secrets, "batna", "points")
	}
	s.KnowsTarget, s.KnowsLimit = false, false
	for _, n := range items(list) {
		var what string
		if err := oneOf(&what, "secret", secrets...)(n); err != nil {
			return at(n, err)
		}
		s.KnowsTarget = s.KnowsTarget || what == "target" || what == "points" || what == "both"
		s.KnowsLimit = s.KnowsLimit || what == "limit" || what == "batna" || what == "both"
	}
	return nil
}

func writeKnows(_ *writer, s *experiment.Side) *yaml.Node {
	switch {
	case s.KnowsLimit && s.KnowsTarget:
		return plainNode("both")
	case s.KnowsLimit:
		return plainNode("limit")
	case s.KnowsTarget:
		return plainNode("target")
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

// readMoves leaves prose unsaid, so that a study that names it is the same design as one that does not.
func readMoves(_ *reader, s *experiment.Side, n *yaml.Node) error {
	var form string
	err := oneOf(&form, "form of moves", string(agent.Prose), string(agent.Declared))(n)
	s.Moves = ""
	if form == string(agent.Declared) {
		s.Moves = agent.Declared
	}
	return err
}

func readPersona(_ *reader, s *experiment.Side, n *yaml.Node) (err error) {
	if err := text(&s.Persona)(n); err != nil {
		return err
	}
	switch word := strings.ToLower(s.Persona); {
	case word == "none" || word == "":
		s.Persona = ""
	case word == experiment.RandomPersona:
		s.Persona = word
	case strings.Contains(word, ":"):
		_, err = persona.Parse(s.Persona)
	case !strings.ContainsAny(word, "0123456789"):
		unknown := suggest.Unknown("persona", s.Persona, []string{"none", experiment.RandomPersona})
		err = fmt.Errorf(`%w; or give levels, such as "AGR-3 EXT+2"`, unknown)
	default:
		_, err = persona.ParseLevels(s.Persona)
	}
	return err
}

// finish turns a described side into an [experiment.Side].
func (r *reader) finish(s side, wording prompt.Wording) (experiment.Side, error) {
	examples, err := r.examplesFor(s)
	if err != nil {
		return experiment.Side{}, err
	}
	done := s.Side
	done.Strategy, done.ChainOfThought, done.Moves = s.strategy, false, "" // the last two are only a model's
	var instructions []string
	for _, instruction := range s.instructions {
		instructions = append(instructions, instruction.in(wording))
	}
	isToldMore := s.KnowsTarget || s.KnowsLimit || s.DelayCost != experiment.Delta{}
	switch {
	case s.isPerson:
		done.Strategy, done.Instructions = "", instructions
		done = people.Side(done, s.told)
	case s.agent != "" && (len(examples) > 0 || s.ChainOfThought):
		return done, errors.New("an agent at a URL is sent no examples and no chain of thought; " +
			"give it shots: 0 and chain_of_thought: false")
	case s.agent != "":
		done.Agent, done.Instructions = s.agent, instructions
		if !slices.Contains(r.Agents, s.agent) {
			r.Agents = append(r.Agents, s.agent)
		}
	case s.name == "":
		hasOwnPrompt := len(instructions)+len(examples) > 0 || s.ChainOfThought || isToldMore
		r.stoodIn = r.stoodIn || s.strategy == "" && hasOwnPrompt
		done.Strategy = cmp.Or(s.strategy, s.standIn, "linear")
	case s.strategy == "":
		done.Instructions, done.Examples, done.ChainOfThought = instructions, examples, s.ChainOfThought
		done.Moves = s.Moves
		fallthrough
	case s.voice:
		done.Sampling = s.sampling
		done.Model, err = r.register(s.server)
	}
	return done, err
}
