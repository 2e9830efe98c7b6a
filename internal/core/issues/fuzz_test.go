package issues_test

import (
	"errors"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/terms"
)

// A message that can be read is a legal move, and its tagged form is read as the same.
func FuzzProposals(f *testing.F) {
	for _, seed := range []string{
		"So. <proposal>rent: $1000; subletting: 1 day</proposal>", "<rent: 900, subletting: 2>", "Fine. <accept/>",
		"<proposal>food: 2; water: 1; firewood: 0</proposal>", "<proposal></proposal><proposal>", "<walk/>",
	} {
		f.Add(seed)
	}
	games := []terms.Game{terms.Rental()[0], terms.Campsite()[0]}
	f.Fuzz(func(t *testing.T, text string) {
		for _, game := range games {
			reader, theirs := issues.NewReader(game, dialogue.Buyer), make(terms.Deal, len(game.Issues))
			turn, err := reader.Message(text, theirs)
			if err != nil {
				continue
			}
			again, err := reader.Message(issues.Tagged(game, turn), theirs)
			if err := errors.Join(err, issues.CheckAct(game, turn.Act, theirs)); err != nil || again.Act != turn.Act {
				t.Fatalf("read %+v, and then %+v: %v", turn, again, err)
			}
		}
	})
}
