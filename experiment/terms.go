package experiment

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/play/bargain"
	"github.com/haggle/haggle/terms"
)

// WithGames returns the design with a scenario for each game of several issues, in place of its own.
// A side is then a model, an agent at a URL, or the strategy "trader", "linear", "boulware" or "conceder".
func (d Design) WithGames(games []terms.Game) Design {
	d.Scenarios, d.Columns, d.Games = nil, nil, map[string]*terms.Game{}
	for _, g := range games {
		d.Scenarios, d.Games[g.Name] = append(d.Scenarios, scenario.Scenario{ID: g.Name, Title: g.Name}), &g
	}
	return d
}

// usedGames leaves out those that a sample has passed over, which are no part of the design.
func (d *Design) usedGames() map[string]*terms.Game {
	if len(d.Games) == 0 {
		return nil
	}
	used := make(map[string]*terms.Game, len(d.Scenarios))
	for _, s := range d.Scenarios {
		used[s.ID] = d.Games[s.ID]
	}
	return used
}

// Terms returns the deal that was agreed in a game of several issues, or nil.
func (r Result) Terms() terms.Deal {
	if r.Game == nil || r.Fault != "" || r.Unforked {
		return nil
	}
	return r.talks().Agreed()
}

func (r Result) talks() bargain.Talks {
	return bargain.Talks{Transcript: r.Transcript, Proposals: r.Proposals}
}

// playGame is play for a trial that has one.
func (s stage) playGame(ctx context.Context, result *Result) error {
	talks := bargain.Talks{Transcript: dialogue.Transcript{MaxTurns: s.maxTurns}}
	if s.condition.Fork.From != "" {
		if !s.branch(result) {
			return nil
		}
		talks = result.talks()
	}
	seats := [2]*bargain.Seat{s.seat(result.Trial, dialogue.Seller), s.seat(result.Trial, dialogue.Buyer)}
	first, firstErr := s.gamePlayer(seats[0])
	second, secondErr := s.gamePlayer(seats[1])
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return err
	}
	for players := [2]bargain.Player{first, second}; talks.IsOpen(); {
		role := s.nextIn(talks.Transcript)
		s.beginStep()
		move, err := players[bargain.SideOf(role)](ctx, talks)
		if err != nil {
			return fmt.Errorf("turn %d: %s: %w", len(talks.Turns)+1, result.Game.Parties[bargain.SideOf(role)].Name, err)
		}
		keepNote(&result.Record, len(talks.Turns), move.Note)
		talks.Add(role, move)
		result.Transcript, result.Proposals = talks.Transcript, talks.Proposals
	}
	for _, seat := range seats {
		if err := s.surveySeat(ctx, result, seat); err != nil {
			return err
		}
	}
	return nil
}

func (s stage) seat(trial Trial, role dialogue.Role) *bargain.Seat {
	seat := bargain.SeatAt(*trial.Game, role)
	seat.Persona = trial.personaOf(role)
	for _, instruction := range s.condition.side(role).Instructions {
		seat.Instructions = append(seat.Instructions, s.design.fillColumns(instruction, trial.ScenarioID))
	}
	return &seat
}

func (s stage) gamePlayer(seat *bargain.Seat) (bargain.Player, error) {
	switch side := s.condition.side(seat.Role); {
	case side.Agent != "":
		return s.own.seated(s, seat, side)
	case side.Strategy != "":
		strategy, err := bargain.ParseStrategy(side.Strategy)
		return seat.Scripted(strategy, s.wording), err
	default:
		return seat.Model(s.model(string(seat.Role), side.Model), side.Sampling, s.wording), nil
	}
}

func (s stage) surveySeat(ctx context.Context, result *Result, seat *bargain.Seat) error {
	if !s.surveys(seat.Role) {
		return nil
	}
	view, wording, err := seat.Prompting(result.talks(), s.wording)
	if err != nil {
		return err
	}
	s.wording = wording
	return s.survey(ctx, result, view)
}

func proposalsBefore(turn int, all map[int]terms.Deal) map[int]terms.Deal {
	before := maps.Clone(all)
	maps.DeleteFunc(before, func(at int, _ terms.Deal) bool { return at >= turn })
	return before
}
