package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/haggle/haggle/internal/cli/inputs"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/practice"
	"github.com/haggle/haggle/internal/plumbing/outfile"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/internal/plumbing/textfile"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/prompt"
)

type playCommand struct {
	Game     string        `arg:"" optional:"" name:"GAME" help:"campsite or rental, which have several issues (default: a price)."`
	Role     dialogue.Role `enum:"buyer,seller" default:"buyer" help:"Your side: buyer or seller. In a game, the seller is the north camper or the landlord."`
	Strategy string        `placeholder:"NAME" help:"The opponent's strategy (default fair-share, or in a game trader), such as shopkeeper or closer. With --model as well, the model words it."`
	Persona  string        `placeholder:"LEVELS" help:"Traits to fix in a model's persona, such as \"AGR-3 EXT+2\". The rest are drawn."`
	Listing  string        `placeholder:"ID" help:"What to bargain over: house (the default), random, or a listing's id such as road-bike. In a game, one of its set (default random)."`
	Listings string        `placeholder:"FILE" help:"Take the listing from this file."`
	Seed     *uint64       `placeholder:"N" help:"Seed for the persona and a random listing."`
	MaxTurns int           `default:"20" help:"Messages in all."`
	Guard    string        `enum:"strict,natural,off" default:"strict" help:"What keeps a model to its limit: strict, natural or off."`
	NoSurvey bool          `help:"Do not offer the survey."`
	Save     string        `placeholder:"FILE.jsonl" help:"Append the game to this file, in the export format."`
	Force    bool          `help:"Append even to a file that holds something else. A run is never written to."`
	launch.ModelFlags
	inputs.WordingFlag
	inputs.TableFlags
	inputs.FileFlags
}

func (*playCommand) Help() string {
	return "No key is needed without --model. A model opponent is kept to its limit by the guard, unless that is off.\n\n" +
		example("haggle play", "haggle play campsite", "haggle play --role seller --listing road-bike --strategy boulware --save games.jsonl")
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
	var ids []string
	for _, s := range scenarios {
		ids = append(ids, s.ID)
	}
	if i := slices.Index(ids, id); i >= 0 {
		return scenarios[i].WithLimits(), nil
	}
	if id != "random" {
		return dataset.Scenario{}, suggest.Unknown("listing", id, ids)
	}
	return scenarios[rng.IntN(len(scenarios))].WithLimits(), nil
}

// opponent returns the agent, and the persona that a model plays it in. Its calls are added to bill.
func (c *playCommand) opponent(wording prompt.Wording, rng *rand.Rand, bill experiment.Bill) (a agent.Agent, p persona.Persona, err error) {
	if c.Model == "" {
		c.Strategy = cmp.Or(c.Strategy, "fair-share")
	}
	if c.Strategy != "" {
		s, err := load.Strategy(c.Strategy)
		if a = (strategy.Agent{Strategy: s, Wording: wording}); err != nil {
			return nil, p, err
		}
	}
	if c.Guard != "strict" && a != nil {
		return nil, p, errors.New("--guard needs --model and no --strategy: a strategy keeps to its limit by itself")
	}
	if c.Model == "" {
		return a, p, nil
	}
	model, p, err := c.model(rng, bill)
	if err != nil {
		return nil, p, err
	}
	sampling := c.Sampling(llm.Sampling{})
	if a != nil {
		return agent.Voice{Agent: a, Model: model, Sampling: sampling, Wording: wording}, p, err
	}
	if a = (agent.LLM{Model: model, Sampling: sampling, Wording: wording}); c.Guard == "off" {
		return a, p, err
	}
	return agent.Guard{Agent: a, Wording: wording, Natural: c.Guard == "natural"}, p, err
}

// model returns the opponent's, and its persona. Its calls are added to bill.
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

// sitting is a game that is ready to be played.
type sitting interface {
	Play(ctx context.Context, in io.Reader)
	Survey(ctx context.Context) *[dialogue.SurveyItems]int
	Debrief()
	// Result has the opponent's persona as the seller's, and no key or bill.
	Result() experiment.Result
}

func (c *playCommand) overAPrice(console practice.Console, rng *rand.Rand, bill experiment.Bill) (sitting, error) {
	scenario, err := c.scenario(rng)
	if err != nil {
		return nil, err
	}
	game := &practice.Game{Scenario: scenario, Role: c.Role, Console: console, Opponent: agent.Party{Brief: scenario.Brief(c.Role.Other())}}
	game.Transcript = dialogue.Transcript{Currency: scenario.Currency, Asking: scenario.Asking, MaxTurns: c.MaxTurns}
	game.Opponent.Agent, game.Opponent.Brief.Persona, err = c.opponent(console.Wording, rng, bill)
	return game, err
}

func (c *playCommand) Run(ctx context.Context) error {
	switch {
	case c.MaxTurns < 2:
		return errors.New("--max-turns must be at least 2")
	case c.Model == "" && c.Persona != "":
		return errors.New("--persona needs --model: a strategy decides the same in any persona")
	}
	wording, err := c.Files().Wording(c.Wording)
	if err != nil {
		return err
	}
	prepare, bill := c.overAPrice, experiment.Bill{}
	if c.Game != "" {
		prepare = c.overTerms
	}
	rng := rand.New(rand.NewPCG(*cmp.Or(c.Seed, new(rand.Uint64())), 0))
	game, err := prepare(practice.Console{Wording: wording, Out: os.Stdout}, rng, bill)
	if err != nil {
		return err
	}
	var games outfile.Target
	if c.Save != "" {
		if games, err = c.checkSave(); err != nil {
			return err
		}
	}
	game.Play(ctx, os.Stdin)
	var answers *[dialogue.SurveyItems]int
	if !c.NoSurvey && game.Result().Outcome().End != dialogue.Open {
		answers = game.Survey(ctx)
	}
	game.Debrief()
	trial, err := c.trial(game.Result(), answers, bill)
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
	if err := games.Append(line.Bytes()); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "saved to", c.Save)
	return nil
}
