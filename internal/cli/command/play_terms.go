package command

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/practice"
	"github.com/haggle/haggle/internal/cli/study"
	"github.com/haggle/haggle/internal/play/bargain"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/terms"
)

func (c *playCommand) overTerms(console practice.Console, rng *rand.Rand, bill experiment.Bill) (sitting, error) {
	chosen, err := c.chooseGame(rng)
	switch {
	case err != nil:
		return nil, err
	case c.Listings != "" || c.Guard != "strict" || c.TableFlags != inputs.TableFlags{}:
		return nil, errors.New("--listings, its flags and --guard are for a price, and not for a game of several issues")
	case c.Model != "" && c.Strategy != "":
		return nil, errors.New("in a game of several issues, give --model or --strategy, and not both")
	}
	game, seat := &practice.TermsGame{Game: chosen, Role: c.Role, Console: console}, bargain.SeatAt(chosen, c.Role.Other())
	if game.MaxTurns = c.MaxTurns; c.Model == "" {
		c.Strategy = cmp.Or(c.Strategy, "trader")
		strategy, err := bargain.ParseStrategy(c.Strategy)
		game.Opponent = seat.Scripted(strategy, console.Wording)
		return game, err
	}
	model, persona, err := c.model(rng, bill)
	seat.Persona, game.Persona = persona, persona
	game.Opponent = seat.Model(model, c.Sampling(llm.Sampling{}), console.Wording)
	return game, err
}

func (c *playCommand) chooseGame(rng *rand.Rand) (terms.Game, error) {
	set := study.BuiltinGames[c.Game]
	if set == nil {
		return terms.Game{}, suggest.Unknown("game", c.Game, slices.Sorted(maps.Keys(study.BuiltinGames)))
	}
	games, names := set(), []string{}
	if cmp.Or(c.Listing, "random") == "random" {
		return games[rng.IntN(len(games))], nil
	}
	for _, g := range games {
		if names = append(names, g.Name); g.Name == c.Listing {
			return g, nil
		}
	}
	return terms.Game{}, suggest.Unknown("game", c.Listing, names)
}
