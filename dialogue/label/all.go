package label

import (
	"context"
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// All labels a finished transcript from its roles and texts alone, ignoring any
// labels that it has. It takes chats as people have them: one side may speak
// twice running, a turn may be blank, and talk may go on after the deal. A nil
// labeler means [Rules].
//
// It has hindsight that a live labeler lacks. An ending that the labeler was
// unsure of becomes pondering if the two go on to agree a price offered later.
func All(ctx context.Context, labeler Labeler, t dialogue.Transcript) (dialogue.Transcript, error) {
	if labeler == nil {
		labeler = Rules{}
	}
	given := t.Turns
	t.Turns = make([]dialogue.Turn, 0, len(given))
	read := newPast(t)
	for i, turn := range given {
		reading := Reading{Act: dialogue.Act{State: dialogue.Chitchat}, Labeler: "rules"}
		if strings.TrimSpace(turn.Text) != "" {
			var err error
			reading, err = labelNext(ctx, labeler, read, turn.Role, turn.Text)
			if err != nil {
				return dialogue.Transcript{}, fmt.Errorf("turn %d: %w", i+1, err)
			}
		}
		read.add(reading.Turn(turn.Role, turn.Text))
	}
	withdrawFalseEndings(read.Turns)
	return read.Transcript, nil
}

func withdrawFalseEndings(turns []dialogue.Turn) {
	ends := func(t dialogue.Turn) bool { return t.State == dialogue.Accept || t.State == dialogue.Breakdown }
	// ending is the first ending that stands so far.
	ending := -1
	offeredAt := map[dialogue.Role]int{}
	for i, turn := range turns {
		switch {
		case turn.State == dialogue.Offer:
			offeredAt[turn.Role] = i
		case !ends(turn):
		case ending < 0:
			ending = i
		case turns[ending].Sure:
		case turn.Price.Valid && turn.Price != turns[ending].Price && offeredAt[turn.Role.Other()] > ending:
			for j := ending; j < i; j++ {
				if ends(turns[j]) {
					turns[j].Act, turns[j].Sure = dialogue.Act{State: dialogue.Pondering}, false
				}
			}
			ending = i
		}
	}
}
