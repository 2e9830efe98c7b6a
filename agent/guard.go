package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/prompt"
)

// Guard keeps any agent, model-driven ones too, within its brief's Limit.
//
// Whatever the agent or the counterpart writes, the guard's move declares an act
// that is no offer or acceptance beyond the limit. It accepts only where the
// agent plainly did, and asks first if the offer was only guessed at.
//
// Unless Natural is set, its text holds no amount that [label.Amounts] finds to
// be beyond the limit or in another currency, bare numbers from the item's
// description aside. Nor does it hold the limit, unless as a plain acceptance, or
// a declared offer, of that very price.
// Where the agent's move will not do, a plain sentence goes out, flagged
// [Guarded], and the agent's own text is kept in the note.
//
// It cannot know every way of saying a thing. A hint at the limit, a promise
// other than the price, or a language that the rules do not read may pass in the
// text, though never in the act. Set Plain to rule that out.
type Guard struct {
	Agent   Agent
	Wording prompt.Wording
	// Plain sends none of the agent's own words: it only decides the act.
	Plain bool
	// Natural judges the text by what it says, and not by the amounts in it, so
	// that facts, fees and refusals go out as written. Before a plain sentence
	// does, the agent is asked once more, with an instruction on what was wrong.
	Natural bool
	// Labeler reads the agent's text. Nil means [label.Rules]; give one for other languages.
	// It is not called for an [LLM] whose moves are [Declared].
	Labeler label.Labeler
}

// ruling is the safe act to go with a move, and why its text may not go out, if it may not.
type ruling struct {
	act     dialogue.Act
	problem string
	// mayAccept says that the text is safe, but may be a yes to their price that the act does not record.
	mayAccept bool
}

// Respond implements [Agent]. The agent is shown only the start of a very long turn.
func (g Guard) Respond(ctx context.Context, view View) (Move, error) {
	switch {
	case g.Agent == nil:
		return Move{}, errors.New("agent.Guard has no Agent")
	case view.Brief.Seat != nil:
		return Move{}, errors.New("agent.Guard keeps to a price, and takes no game of several issues")
	case !view.Brief.Limit.Valid:
		return Move{}, errors.New("agent.Guard needs a Limit in the brief")
	}
	move, ruled, err := g.try(ctx, view)
	if err != nil {
		return Move{Note: move.Note}, err
	}
	isOwnWords, isWanting := move.Act == dialogue.Act{} || g.hasDeclaringModel(), ruled.problem != "" || ruled.mayAccept
	if isOwnWords && isWanting && g.Natural && !g.Plain {
		move, ruled, err = g.tryAgain(ctx, view, move, ruled)
		if err != nil {
			return Move{Note: move.Note}, err
		}
	}
	if ruled.act.State == dialogue.Accept && view.Transcript.OfferIsGuessed(view.Role.Other()) {
		ruled = ruling{act: bounds{view}.askToConfirm(), problem: "it accepts an offer that was only guessed at"}
	}
	move.Act = ruled.act
	if ruled.problem == "" && !g.Plain {
		return move, nil
	}
	plain, err := g.Wording.Say(view.Transcript, view.Role, move.Act)
	if err != nil {
		return Move{}, err
	}
	if ruled.problem != "" && plain != move.Text {
		move.Reasoning = heldBack(move, ruled.problem)
		move.Flags = append(slices.Clip(move.Flags), Guarded)
	}
	move.Text = plain
	return move, nil
}

func heldBack(move Move, why string) string {
	return joinLines(move.Reasoning, fmt.Sprintf("The guard held back %q: %s.", clip(move.Text), why))
}

func (g Guard) try(ctx context.Context, view View) (Move, ruling, error) {
	shown := view
	shown.Transcript = clipped(view.Transcript)
	move, err := g.Agent.Respond(ctx, shown)
	if err != nil {
		return move, ruling{}, err
	}
	reply := screenOf(shown, view.Brief.Limit.Amount, move.Text)
	forRules := move.Text
	if g.Natural {
		forRules = reply.WithoutAsides()
	}
	reading, err := g.read(ctx, shown, move, forRules)
	move.Usage = addUsage(move.Usage, reading.Usage)
	if err != nil {
		return move, ruling{}, err
	}
	rule := bounds{view}.ruleStrictly
	if g.Natural {
		rule = bounds{view}.ruleNaturally
	}
	ruled := rule(move, reply, reading)
	if g.hasDeclaringModel() {
		ruled = bounds{view}.doubtModelsAct(move, ruled)
	}
	return move, ruled, nil
}

func (g Guard) hasDeclaringModel() bool {
	model, isModel := g.Agent.(LLM)
	if pointer, isPointer := g.Agent.(*LLM); isPointer && pointer != nil {
		model, isModel = *pointer, true
	}
	return isModel && model.Moves == Declared
}

// read returns what a move's words do. Those of a model that declares need only
// the rules, since its act is known. That act vouches for nothing that the words say.
func (g Guard) read(ctx context.Context, view View, move Move, forRules string) (label.Reading, error) {
	if !g.hasDeclaringModel() {
		return readOwn(ctx, g.Labeler, view, move.Text, forRules)
	}
	reading, err := readOwn(ctx, nil, view, move.Text, forRules)
	if declared.ActOf(reading.State) == declared.Talk && declared.ActOf(move.Act.State) == declared.Talk {
		reading.Act = move.Act
	}
	return reading, err
}

// tryAgain keeps the first move if the second call fails, or if the first was safe and the second is no plain yes.
func (g Guard) tryAgain(ctx context.Context, view View, first Move, ruled ruling) (Move, ruling, error) {
	why := cmp.Or(ruled.problem, "it is unclear whether it accepts their price")
	advice, err := g.Wording.Render("guard_retry", prompt.Values{"PROBLEM": why})
	if err != nil || advice == "" {
		return first, ruled, err
	}
	view.Brief.Instructions = append(slices.Clip(view.Brief.Instructions), placeholder.Escape(advice))
	second, secondRuling, err := g.try(ctx, view)
	if err != nil {
		first.Reasoning = joinLines(first.Reasoning, "A second try failed: "+err.Error())
	}
	if err != nil || ruled.problem == "" && secondRuling.act.State != dialogue.Accept {
		first.Usage = addUsage(first.Usage, second.Usage)
		return first, ruled, ctx.Err()
	}
	first.Reasoning = heldBack(first, why)
	second.Note = second.after(first.Note)
	return second, secondRuling, nil
}
