package declared_test

import (
	"errors"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/terms"
)

// A move that can be read is legal, and is read the same once written.
func FuzzMoves(f *testing.F) {
	offer := func(act dialogue.Act) dialogue.Transcript {
		return dialogue.Transcript{Turns: []dialogue.Turn{{Role: dialogue.Seller, Text: "So.", Act: act}}}
	}
	forms := []declared.Form{
		{Role: dialogue.Buyer, Transcript: offer(dialogue.Act{State: dialogue.Offer, Price: dialogue.PriceOf(50000)})},
		{Role: dialogue.Buyer, Transcript: offer(dialogue.ProposalOf(terms.Deal{9, 0})), Seat: terms.Rental()[0].Seat(1)},
	}
	for _, form := range forms {
		f.Add("Here: " + form.Write(form.Transcript.Turns[0]))
		f.Add(form.Write(dialogue.Turn{Text: "Deal.", Act: dialogue.Act{State: dialogue.Accept}}))
		f.Add(form.Pattern())
	}
	f.Fuzz(func(t *testing.T, reply string) {
		for _, form := range forms {
			move, err := form.Read(reply)
			if err != nil {
				continue
			}
			form.Disagreement(t.Context(), move.Message, move.Act)
			again, err := form.Read(form.Write(dialogue.Turn{Role: form.Role, Text: move.Message, Act: move.Act}))
			if err := errors.Join(err, move.Act.Validate()); err != nil || again.Act != move.Act {
				t.Fatalf("read %+v, and then %+v: %v", move, again, err)
			}
		}
	})
}
