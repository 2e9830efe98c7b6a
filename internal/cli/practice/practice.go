// Package practice is a negotiation between a person at a terminal and an agent.
package practice

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/engine"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/rules"
	"github.com/haggle/haggle/persona"
)

type move = engine.Move[agent.Note]

// Practice is one negotiation. A scenario over a price must have limits.
type Practice struct {
	experiment.Trial
	Role     dialogue.Role // the person's
	Opponent agent.Agent
	Persona  persona.Persona // the opponent's
	MaxTurns int
	Console

	engine.Episode[agent.Note]
}

// dialect is how the terminal speaks of a price, or of several issues.
type dialect interface {
	introduce()
	// read returns the turn for a line that the person typed, which has yet to be confirmed.
	read(ctx context.Context, line string) (dialogue.Turn, error)
	// question returns what the person is asked before their turn is sent, if anything.
	question(turn dialogue.Turn) string
	// show prints the opponent's turn. Its error keeps that turn from being made.
	show(ctx context.Context, turn dialogue.Turn) error
	debrief()
}

func (p *Practice) isBench() bool { _, is := p.Opponent.(bench.Counterpart); return is }

func (p *Practice) dialect() dialect {
	if p.Game != nil {
		return overIssues{p}
	}
	if p.isBench() {
		return againstTheBench{overPrice{p}}
	}
	return overPrice{p}
}

var (
	errLeft      = errors.New("the player left")
	errWithdrawn = errors.New("the player took an offer back")
)

// Play runs the dialogue until it ends, the input does, or ctx is done.
func (p *Practice) Play(ctx context.Context, in io.Reader) {
	played := rules.Of(p.Scenario, p.Game)
	opponent := agent.Party{Agent: p.Opponent, Brief: played.Brief(p.Role.Other())}
	opponent.Brief.Persona = p.Persona
	p.Rules, p.Transcript = played, played.Start(p.MaxTurns)
	p.Seats = []engine.Seat[agent.Note]{
		{Role: p.Role, Player: p.personsMove}, p.shown(rules.Seat(p.Role.Other(), opponent, nil)),
	}
	if speaksFirst := p.Role == dialogue.Seller && !p.isBench(); !speaksFirst {
		slices.Reverse(p.Seats)
	}
	p.listen(in)
	p.dialect().introduce()
	for {
		err := p.Episode.Play(ctx)
		if err == nil || errors.Is(err, errLeft) {
			return
		}
		if !errors.Is(err, errWithdrawn) && !p.wantsAnotherTry(ctx, err) {
			return
		}
	}
}

// personsMove asks until the person has typed something that can be sent, and has confirmed it.
func (p *Practice) personsMove(ctx context.Context, t dialogue.Transcript) (move, error) {
	for {
		line, err := p.ask(ctx, "\n%d. you> ", len(t.Turns)+1)
		if err != nil || line == "/quit" {
			return move{}, errLeft
		} else if line == "" {
			continue
		}
		turn, err := p.dialect().read(ctx, line)
		if errors.Is(err, errLeft) {
			return move{}, err
		} else if err != nil {
			p.say("   not sent: %v\n", err)
			continue
		}
		question := p.dialect().question(turn)
		if question == "" {
			return move{Turn: turn}, nil
		}
		isConfirmed, err := p.confirm(ctx, "   "+question)
		if isConfirmed {
			turn.Sure = true // the person has said so
			return move{Turn: turn}, nil
		}
		p.say("   not sent\n")
		if err != nil {
			return move{}, err
		}
	}
}

// shown returns a seat whose moves are printed.
func (p *Practice) shown(seat engine.Seat[agent.Note]) engine.Seat[agent.Note] {
	play := func(ctx context.Context, t dialogue.Transcript) (move, error) {
		m, err := seat.Player(ctx, t)
		if err != nil {
			return m, err
		}
		return m, p.dialect().show(ctx, m.Turn)
	}
	return engine.Seat[agent.Note]{Role: seat.Role, Player: play}
}

// Debrief prints what the transcript and the two sides' secrets show, and nothing else.
func (p *Practice) Debrief() { p.dialect().debrief() }

// Result returns the negotiation as it stands, with no key, survey or bill.
func (p *Practice) Result() experiment.Result {
	r := experiment.Result{Trial: p.Trial, Record: agent.Record{Transcript: p.Transcript, Notes: p.Notes}}
	r.Proposals = issues.Proposals(p.Transcript)
	if p.Role == dialogue.Seller {
		r.BuyerPersona = p.Persona
	} else {
		r.SellerPersona = p.Persona
	}
	return r
}
