package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/practice"
	"github.com/haggle/haggle/internal/cli/study"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/internal/plumbing/outfile"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/internal/plumbing/textfile"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

type playCommand struct {
	Game     string        `arg:"" optional:"" name:"GAME" help:"campsite or rental, which have several issues, or bench, to be scored against the best possible play (default: a price)."`
	Role     dialogue.Role `enum:"buyer,seller,landlord,tenant,north camper,south camper" default:"buyer" help:"Your side: buyer or seller, or in a game a party such as tenant. The seller is a game's first party."`
	Strategy string        `placeholder:"NAME" help:"The opponent's strategy (default fair-share, or in a game trader), such as shopkeeper or closer. With --model as well, the model words it."`
	Persona  string        `placeholder:"LEVELS" help:"Traits to fix in a model's persona, such as \"AGR-3 EXT+2\". The rest are drawn."`
	Listing  string        `placeholder:"ID" help:"What to bargain over: house (the default), random, or a listing's id such as road-bike. In a game, one of its set (default random)."`
	Listings string        `placeholder:"FILE" help:"Take the listing from this file."`
	Seed     *uint64       `placeholder:"N" help:"Seed for the persona and a random listing."`
	MaxTurns int           `default:"20" help:"Messages in all."`
	Guard    string        `enum:"strict,natural,off" default:"strict" help:"What keeps a model to its limit: strict, natural or off."`
	Moves    agent.Moves   `enum:"prose,declared" default:"prose" help:"Whether a model speaks free text, or declares its act beside its words."`
	NoSurvey bool          `help:"Do not offer the survey."`
	Save     string        `placeholder:"FILE.jsonl" help:"Append the negotiation to this file, in the export format."`
	Force    bool          `help:"Append even to a file that holds something else. A run is never written to."`
	launch.ModelFlags
	inputs.WordingFlag
	inputs.TableFlags
	inputs.FileFlags
}

func (*playCommand) Help() string {
	return "No key is needed without --model. A model opponent is kept to its limit by the guard, " +
		"unless that is off.\n\n" +
		example("haggle play", "haggle play campsite",
			"haggle play --role seller --listing road-bike --strategy boulware --save practice.jsonl")
}

func (c *playCommand) scenario(rng *rand.Rand) (_ dataset.Scenario, err error) {
	scenarios, id := append(dataset.Listings(), dataset.House()), cmp.Or(c.Listing, "house")
	if c.Listings != "" {
		file, err := c.ReadListings(c.Files(), c.Listings)
		if err != nil {
			return dataset.Scenario{}, err
		}
		scenarios, id = file.Scenarios, cmp.Or(c.Listing, "random")
	}
	i, err := choose("listing", id, scenarios, func(s dataset.Scenario) string { return s.ID }, rng)
	return scenarios[i].WithLimits(), err
}

func (c *playCommand) game(rng *rand.Rand) (*terms.Game, error) {
	set := study.BuiltinGames[c.Game]
	switch {
	case set == nil:
		return nil, suggest.Unknown("built-in game", c.Game, slices.Sorted(maps.Keys(study.BuiltinGames)))
	case c.Listings != "" || c.Guard != "strict" || c.TableFlags != inputs.TableFlags{}:
		return nil, errors.New("--listings, its flags and --guard are for a price, and not for a game of several issues")
	case c.Model != "" && c.Strategy != "":
		return nil, errors.New("in a game of several issues, give --model or --strategy, and not both")
	}
	games := set()
	i, err := choose("game", cmp.Or(c.Listing, "random"), games, func(g terms.Game) string { return g.Name }, rng)
	return &games[i], err
}

// choose returns the index of the named item, or of any one for "random". With an error it returns 0.
func choose[T any](kind, name string, items []T, nameOf func(T) string, rng *rand.Rand) (int, error) {
	var names []string
	for _, item := range items {
		names = append(names, nameOf(item))
	}
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	} else if name == "random" {
		return rng.IntN(len(items)), nil
	}
	return 0, suggest.Unknown(kind, name, names)
}

// role finds the person's side by its role, or by the name of its party.
func (c *playCommand) role(played rules.Rules) (dialogue.Role, error) {
	var names []string
	for _, role := range issues.Roles {
		if c.Role == role || string(c.Role) == played.Name(role) {
			return role, nil
		}
		names = append(names, played.Name(role))
	}
	return "", fmt.Errorf("--role: %w", suggest.Unknown("side", string(c.Role), names))
}

// prepare sets up the negotiation. A model's calls are added to bill.
func (c *playCommand) prepare(wording prompt.Wording, bill experiment.Bill) (p *practice.Practice, err error) {
	rng := rand.New(rand.NewPCG(*cmp.Or(c.Seed, new(rand.Uint64())), 0))
	p = &practice.Practice{MaxTurns: c.MaxTurns, Console: practice.Console{Wording: wording, Out: os.Stdout}}
	if c.Game == bench.Kind {
		return p, c.againstTheBench(p, rng)
	}
	usualStrategy, parse := "fair-share", load.Strategy
	if c.Game == "" {
		p.Scenario, err = c.scenario(rng)
	} else {
		usualStrategy, parse = "trader", rules.GameStrategy
		p.Game, err = c.game(rng)
	}
	if err != nil {
		return nil, err
	}
	if p.Game != nil {
		p.Scenario = dataset.Scenario{ID: p.Game.Name, Title: p.Game.Name}
	}
	if c.Model == "" {
		c.Strategy = cmp.Or(c.Strategy, usualStrategy)
	}
	var roleErr, strategyErr, modelErr error
	p.Role, roleErr = c.role(rules.Of(p.Scenario, p.Game))
	scripted := strategy.Agent{Wording: wording}
	if c.Strategy != "" {
		scripted.Strategy, strategyErr = parse(c.Strategy)
	}
	var model llm.Model
	if c.Model != "" {
		model, p.Persona, modelErr = c.model(rng, bill)
	}
	p.Opponent = c.opponent(scripted, model)
	return p, cmp.Or(roleErr, strategyErr, modelErr)
}

// againstTheBench draws a game of the benchmark's kind.
func (c *playCommand) againstTheBench(p *practice.Practice, rng *rand.Rand) (err error) {
	const usualTurns = 20
	if c.Model+c.Strategy+c.Listing+c.Listings+c.Wording != "" || c.MaxTurns != usualTurns {
		return errors.New("the benchmark has its own counterpart, items, words and turns; choose only --role and --seed")
	}
	p.Scenario, p.Opponent = bench.Draw(rng, bench.TrainingItems[rng.IntN(len(bench.TrainingItems))]), bench.Counterpart{}
	p.MaxTurns, c.Strategy, c.NoSurvey = bench.MaxTurns, bench.Opponent, true
	p.Role, err = c.role(rules.Of(p.Scenario, nil))
	return err
}

func (c *playCommand) opponent(scripted strategy.Agent, model llm.Model) agent.Agent {
	speaker := agent.LLM{Model: model, Sampling: c.Sampling(llm.Sampling{}), Wording: scripted.Wording, Moves: c.Moves}
	switch {
	case model == nil:
		return scripted
	case c.Strategy != "":
		return agent.Voice{Agent: scripted, Model: model, Sampling: speaker.Sampling, Wording: speaker.Wording}
	case c.Guard == "off" || c.Game != "":
		return speaker
	}
	return agent.Guard{Agent: speaker, Wording: speaker.Wording, Natural: c.Guard == "natural"}
}

// model returns the opponent's model and persona. Its calls are added to bill.
func (c *playCommand) model(rng *rand.Rand, bill experiment.Bill) (_ llm.Model, p persona.Persona, _ error) {
	backend, err := c.Open()
	levels, levelsErr := persona.ParseLevels(c.Persona)
	if err := cmp.Or(err, levelsErr); err != nil {
		return nil, p, err
	}
	p, err = persona.Draw(rng, levels)
	return llm.Retry{Attempts: 3, Model: llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		resp, err := backend.Generate(ctx, req)
		bill.Add(experiment.BillOf(experiment.Call{Model: c.Model, Response: resp}))
		return resp, err
	})}, p, err
}

func (c *playCommand) Run(ctx context.Context) error {
	switch {
	case c.MaxTurns < 2:
		return errors.New("--max-turns must be at least 2")
	case c.Model == "" && c.Persona != "":
		return errors.New("--persona needs --model: a strategy decides the same in any persona")
	case c.Moves == agent.Declared && (c.Model == "" || c.Strategy != ""):
		return errors.New("--moves needs --model and no --strategy: a strategy always declares its moves")
	case c.Guard != "strict" && c.Game == "" && (c.Model == "" || c.Strategy != ""):
		return errors.New("--guard needs --model and no --strategy: a strategy keeps to its limit by itself")
	}
	wording, err := c.Files().Wording(c.Wording)
	if err != nil {
		return err
	}
	bill := experiment.Bill{}
	p, err := c.prepare(wording, bill)
	if err != nil {
		return err
	}
	var saved outfile.Target
	if c.Save != "" {
		saved, err = c.checkSave()
	}
	if err != nil {
		return err
	}
	p.Play(ctx, os.Stdin)
	var answers *[dialogue.SurveyItems]int
	if !c.NoSurvey && p.Transcript.Outcome().End != dialogue.Open {
		answers = p.Survey(ctx)
	}
	p.Debrief()
	trial, err := c.trial(p, answers, bill)
	if err != nil {
		return err
	}
	if own := cmp.Or(trial.Seller.Satisfaction, trial.Buyer.Satisfaction); own != nil {
		fmt.Printf("\nYour satisfaction: %.2f, on the paper's scale of about 1 to 7.\n", *own)
	}
	if c.Save == "" {
		return nil
	}
	var line bytes.Buffer
	if err := textfile.NewEncoder(&line).Encode(trial); err != nil {
		return err
	}
	if err := saved.Append(line.Bytes()); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "saved to", c.Save)
	return nil
}
