package agent

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/prompt"
)

// This file has what agents do differently over several issues, where only a message's tags act.

// name returns what the side is called in an error.
func (v View) name() string {
	if seat := v.Brief.Seat; seat != nil {
		return seat.Name
	}
	return string(v.Role)
}

// checkGame reports a seat that the role cannot play, or an offer that is not one of its game's deals.
func (v View) checkGame() error {
	if v.Brief.Seat == nil {
		return nil
	}
	if err := issues.CheckSeat(v.Brief.Seat, v.Role); err != nil {
		return err
	}
	return issues.CheckOffers(v.Brief.Seat.Game(), v.Transcript)
}

func haveOneSubject(first, second Brief) bool {
	if first.Seat == nil || second.Seat == nil {
		return first.Seat == second.Seat
	}
	return reflect.DeepEqual(first.Seat.Issues, second.Seat.Issues)
}

// tagged returns a move as a turn whose act is legal, and whose text ends in that act's tag.
func tagged(view View, move Move) (dialogue.Turn, error) {
	game, theirs := view.Brief.Seat.Game(), view.Transcript.LatestProposal(view.Role.Other())
	if move.Act == (dialogue.Act{}) {
		return issues.NewReader(game, view.Role).Message(move.Text, theirs)
	}
	return issues.Declare(game, view.Role, move.Text, move.Act, theirs)
}

// propose is [LLM.Respond] over several issues. A message whose tags cannot be read is asked for once more.
func (a LLM) propose(ctx context.Context, view View) (Move, error) {
	first, err := a.speak(ctx, view)
	if err != nil {
		return first, err
	}
	turn, problem := tagged(view, first)
	if problem == nil {
		return Move{Text: turn.Text, Act: turn.Act, Note: first.Note}, nil
	}
	first.Reasoning = joinLines(first.Reasoning, issues.Withheld(first.Text, problem))
	why := prompt.Values{"PROBLEM": problem.Error()}
	cue, err := issues.Text(a.Wording, "terms_retry", view.Brief.Seat, view.Transcript, why)
	if err != nil {
		return Move{Note: first.Note}, err
	}
	second, err := a.speak(ctx, view,
		dialogue.Turn{Role: view.Role, Text: first.Text}, dialogue.Turn{Role: view.Role.Other(), Text: cue})
	note := second.after(first.Note)
	if err != nil {
		return Move{Note: note}, err
	}
	turn, problem = tagged(view, second)
	if problem != nil {
		return Move{Note: note}, fmt.Errorf("no usable message in two tries: %w", problem)
	}
	return Move{Text: turn.Text, Act: turn.Act, Note: note}, nil
}

// A model that thinks first may close its message, and only then write the tag that belongs in it.
var strayTag = regexp.MustCompile(`(?is)(</message>)(\s*(?:<proposal>[^<]*</proposal>|<(?:accept|leave)\s*/?>))\s*$`)

func withTagInMessage(reply string) string { return strayTag.ReplaceAllString(reply, "\n$2$1") }

// replyInGame is [Chat.Reply] over several issues.
func (c Chat) replyInGame(
	ctx context.Context, t dialogue.Transcript, messages []string,
) (dialogue.Transcript, Note, error) {
	given := t
	for i, message := range messages {
		heard, err := c.hearTags(t, message)
		if followsTheirOwnYes := i > 0 && errors.Is(err, dialogue.ErrOver); err != nil && !followsTheirOwnYes {
			return given, Note{}, err
		}
		t = heard
	}
	if len(messages) > 0 && t.Outcome().End != dialogue.Open {
		return t, Note{}, c.finish(ctx, t, Note{}, nil)
	}
	answered, note, err := c.negotiate(ctx, t)
	return answered, note, c.finish(ctx, answered, note, err)
}

// actInGame is [Chat.Act] over several issues, where an act's tag says all of it.
func (c Chat) actInGame(
	ctx context.Context, t dialogue.Transcript, act dialogue.Act,
) (dialogue.Transcript, Note, error) {
	turn, err := issues.Declare(c.Brief.Seat.Game(), c.Role.Other(), "", act, t.LatestProposal(c.Role))
	if err != nil {
		return t, Note{}, fmt.Errorf("the %s's act: %w", c.Brief.Seat.Other, err)
	}
	return c.replyInGame(ctx, t, []string{turn.Text})
}

// hearTags adds one of the person's messages. Nothing is guessed, so an ending is final.
func (c Chat) hearTags(t dialogue.Transcript, text string) (dialogue.Transcript, error) {
	if t.Outcome().End != dialogue.Open {
		return t, dialogue.ErrOver
	}
	person, before := c.Role.Other(), t
	turn, err := issues.NewReader(c.Brief.Seat.Game(), person).Message(text, t.LatestProposal(c.Role))
	if err != nil {
		return t, fmt.Errorf("the %s's message: %w", c.Brief.Seat.Other, err)
	}
	if earlier, isInARow := lastTurnOf(t, person); isInARow {
		if turn.State == dialogue.Pondering {
			turn.Act = earlier.Act
		}
		before.Turns, turn.Text = t.Turns[:len(t.Turns)-1], joinLines(issues.Talk(earlier.Text), turn.Text)
		turn.Text = issues.Tagged(c.Brief.Seat.Game(), turn)
	}
	heard, err := before.Append(turn)
	if err != nil {
		return t, err
	}
	return heard, nil
}
