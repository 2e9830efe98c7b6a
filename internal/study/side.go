package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/load"
	"github.com/haggle/haggle/internal/protocol"
	"github.com/haggle/haggle/internal/suggest"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/prompt"
)

type exampleSource struct {
	path, closedAt string
}

// side is a side as the file has described it so far.
type side struct {
	player
	strategy, standIn, agent string
	// entry names a player of a tournament.
	entry                        string
	persona                      string
	instructions                 []string
	chainOfThought, voice, guard bool

	source      exampleSource
	shots       int
	setting     string
	sellerShare float64
}

func (r *reader) sideKeys(s *side) keys {
	known := s.keys()
	maps.Copy(known, keys{
		"strategy": s.readStrategy, "agent": s.readAgent, "stand_in": strategyName(&s.standIn),
		"chain_of_thought": flag(&s.chainOfThought), "shots": whole(&s.shots, 0, 1000),
		"setting":   oneOf(&s.setting, "price setting", midpoint.Settings()...),
		"closed_at": price(&s.source.closedAt), "seller_share": number(&s.sellerShare, 0.01, 0.99),
		"persona": s.readPersona, "voice": flag(&s.voice), "guard": flag(&s.guard),
		"examples": func(n *yaml.Node) (err error) {
			if err := text(&s.source.path)(n); err != nil || s.source.path == "" {
				return err
			}
			s.source.path, err = r.existing(s.source.path)
			return err
		},
		"instructions": func(n *yaml.Node) error {
			for _, item := range items(n) {
				instruction, err := r.instruction(item)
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
func (s *side) readStrategy(n *yaml.Node) error {
	err := strategyName(&s.strategy)(n)
	if s.strategy != "" {
		s.agent = ""
	}
	return err
}

func (s *side) readAgent(n *yaml.Node) error {
	if err := text(&s.agent)(n); err != nil || s.agent == "" {
		return err
	}
	s.strategy = ""
	return protocol.CheckURL(s.agent)
}

func strategyName(into *string) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		if err := text(into)(n); err != nil || *into == "" {
			return err
		}
		_, err := load.Strategy(*into)
		return err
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

// instruction reads a text, or {wording: NAME} for one of the wording's.
func (r *reader) instruction(n *yaml.Node) (instruction string, err error) {
	if n.Kind == yaml.MappingNode && len(n.Content) == 2 && strings.HasPrefix(n.Content[0].Value, "wor") {
		var name string
		texts := r.Wording.Texts()
		err = keys{"wording": oneOf(&name, "text", slices.Sorted(maps.Keys(texts))...)}.read(n)
		instruction = texts[name]
	} else {
		err = text(&instruction)(n)
	}
	if err != nil {
		return "", err
	}
	if n.Style == 0 && len(n.LineComment) > 1 && n.LineComment[1] != ' ' {
		return "", fmt.Errorf("YAML takes %q for a comment; put quotes round the instruction", n.LineComment)
	}
	// An instruction takes the placeholders that the seller's own text does.
	if _, err := (prompt.Wording{}).With(map[string]string{"seller": instruction}); err != nil {
		return "", fmt.Errorf("in this instruction, %w", cmp.Or(errors.Unwrap(err), err))
	}
	return instruction, nil
}

// finish turns a described side into the design's.
func (r *reader) finish(s side) (experiment.Side, error) {
	examples, err := r.examplesFor(s)
	if err != nil {
		return experiment.Side{}, err
	}
	done := experiment.Side{Name: s.entry, Strategy: s.strategy, Persona: s.persona, Guard: s.guard}
	switch {
	case s.agent != "" && (len(examples) > 0 || s.chainOfThought):
		return done, errors.New("an agent at a URL is sent no examples and no chain of thought; give it shots: 0 and chain_of_thought: false")
	case s.agent != "":
		if done.Agent, done.Instructions = s.agent, s.instructions; !slices.Contains(r.Agents, s.agent) {
			r.Agents = append(r.Agents, s.agent)
		}
	case s.name == "":
		r.stoodIn = r.stoodIn || s.strategy == "" && (len(s.instructions)+len(examples) > 0 || s.chainOfThought)
		done.Strategy = cmp.Or(s.strategy, s.standIn, "linear")
	case s.strategy == "":
		done.Instructions, done.Examples, done.ChainOfThought = s.instructions, examples, s.chainOfThought
		fallthrough
	case s.voice:
		done.Sampling = s.sampling
		done.Model, err = r.register(s.server)
	}
	return done, err
}

const maxDesignText = 64 << 20

func (r *reader) examplesFor(s side) (examples []dataset.Example, err error) {
	r.shapesExamples = r.shapesExamples || s.source != exampleSource{} || s.sellerShare != 0 || s.setting != ""
	if s.shots > 0 {
		if r.examples[s.source] == nil {
			if r.examples[s.source], err = r.files.Examples(s.source.path, s.source.closedAt); err != nil {
				return nil, err
			}
		}
		if examples, err = load.Shape(r.examples[s.source], s.shots, s.setting, s.sellerShare); err != nil {
			return nil, err
		}
	}
	for _, instruction := range s.instructions {
		r.textSize += len(instruction)
	}
	for _, example := range examples {
		for _, line := range example.Lines {
			r.textSize += len(line.Text)
		}
	}
	if r.textSize > maxDesignText {
		return nil, fmt.Errorf("the conditions' instructions and examples pass the limit of %d MiB in all", maxDesignText>>20)
	}
	return examples, nil
}
