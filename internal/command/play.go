package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/haggle/haggle/internal/inputs"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/launch"
	"github.com/haggle/haggle/internal/load"
	"github.com/haggle/haggle/internal/outfile"
	"github.com/haggle/haggle/internal/practice"
	"github.com/haggle/haggle/internal/suggest"
	"github.com/haggle/haggle/internal/textfile"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/prompt"
)

type playCommand struct {
	Role     dialogue.Role `enum:"buyer,seller" default:"buyer" help:"Your side: buyer or seller."`
	Strategy string        `placeholder:"NAME" help:"The opponent's strategy (default fair-share), such as shopkeeper or closer. With --model as well, the model words it."`
	Persona  string        `placeholder:"LEVELS" help:"Traits to fix in a model's persona, such as \"AGR-3 EXT+2\". The rest are drawn."`
	Listing  string        `placeholder:"ID" help:"What to bargain over: house (the default), random, or a listing's id such as road-bike."`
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
		example("haggle play", "haggle play --role seller --listing road-bike --strategy boulware --save games.jsonl")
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
	if c.Model == "" && c.Persona != "" {
		return nil, p, errors.New("--persona needs --model: a strategy decides the same in any persona")
	} else if c.Model == "" {
		return a, p, nil
	}
	backend, err := c.Open()
	levels, levelsErr := persona.ParseLevels(c.Persona)
	if err := cmp.Or(err, levelsErr); err != nil {
		return nil, p, err
	}
	model := llm.Retry{Attempts: 3, Model: llm.Func(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		resp, err := backend.Generate(ctx, req)
		bill.Add(experiment.BillOf(experiment.Call{Model: c.Model, Response: resp}))
		return resp, err
	})}
	sampling := c.Sampling(llm.Sampling{})
	if p, err = persona.Draw(rng, levels); a != nil {
		return agent.Voice{Agent: a, Model: model, Sampling: sampling, Wording: wording}, p, err
	}
	if a = (agent.LLM{Model: model, Sampling: sampling, Wording: wording}); c.Guard == "off" {
		return a, p, err
	}
	return agent.Guard{Agent: a, Wording: wording, Natural: c.Guard == "natural"}, p, err
}

func (c *playCommand) Run(ctx context.Context) error {
	if c.MaxTurns < 2 {
		return errors.New("--max-turns must be at least 2")
	}
	rng, bill := rand.New(rand.NewPCG(*cmp.Or(c.Seed, new(rand.Uint64())), 0)), experiment.Bill{}
	scenario, err := c.scenario(rng)
	wording, wordingErr := c.Files().Wording(c.Wording)
	if err := cmp.Or(err, wordingErr); err != nil {
		return err
	}
	game := practice.Game{Scenario: scenario, Role: c.Role, Wording: wording, Out: os.Stdout, Opponent: agent.Party{Brief: scenario.Brief(c.Role.Other())}}
	game.Transcript = dialogue.Transcript{Currency: scenario.Currency, Asking: scenario.Asking, MaxTurns: c.MaxTurns}
	if game.Opponent.Agent, game.Opponent.Brief.Persona, err = c.opponent(wording, rng, bill); err != nil {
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
	if !c.NoSurvey && game.Transcript.Outcome().End != dialogue.Open {
		answers = game.Survey(ctx)
	}
	game.Debrief()
	trial, err := c.trial(&game, answers, bill)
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

var savedGames = outfile.Kind{Name: "a file of saved games", Start: regexp.MustCompile(`^\x{feff}?\{"id": ?"[^"]*", ?"currency":[^[{]*"turns": ?\[`)}

// checkSave finds out now, and not after the game, whether it can be saved.
func (c *playCommand) checkSave() (outfile.Target, error) {
	read := []string{c.Listings}
	texts, _ := os.ReadDir(c.Wording) // there may be no such folder
	for _, text := range texts {
		if strings.EqualFold(filepath.Ext(text.Name()), ".txt") {
			read = append(read, filepath.Join(c.Wording, text.Name()))
		}
	}
	games, err := outfile.Rules{Force: c.Force, Inputs: read}.Check(c.Save, savedGames)
	if err != nil {
		return games, err
	}
	return games, games.Append(nil)
}

func (c *playCommand) trial(game *practice.Game, answers *[dialogue.SurveyItems]int, bill experiment.Bill) (export.Trial, error) {
	person, opponent := experiment.Side{Strategy: "person"}, experiment.Side{Strategy: c.Strategy, Model: c.Model}
	condition := experiment.Condition{Name: "play", Seller: opponent, Buyer: person}
	result := experiment.Result{Record: game.Record, Bill: bill, BuyerSurvey: answers,
		Trial: experiment.Trial{Key: experiment.Key{Condition: "play", ScenarioID: game.Scenario.ID, Repeat: 1}, Scenario: game.Scenario, SellerPersona: game.Opponent.Brief.Persona}}
	if c.Role == dialogue.Seller {
		condition.Seller, condition.Buyer = person, opponent
		result.SellerSurvey, result.BuyerSurvey = answers, nil
		result.SellerPersona, result.BuyerPersona = persona.Persona{}, result.SellerPersona
	}
	var trial export.Trial
	only := func(yield func(experiment.Result, error) bool) { yield(result, nil) }
	for converted, err := range export.Trials(experiment.Design{Conditions: []experiment.Condition{condition}}, only) {
		if err != nil {
			return trial, err
		}
		trial = converted
	}
	trial.ID = fmt.Sprintf("play/%s/%s", game.Scenario.ID, time.Now().UTC().Format("20060102T150405Z"))
	return trial, nil
}
