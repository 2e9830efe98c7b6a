package dialogue

import "slices"

// Reopen returns the transcript with its accept or breakdown taken back, so that
// talk can go on. That turn becomes pondering, and keeps its text. The cap on
// turns still holds.
func (t Transcript) Reopen() Transcript {
	t.Turns = slices.Clone(t.Turns)
	for i, turn := range t.Turns {
		if turn.State == Accept || turn.State == Breakdown {
			t.Turns[i].Act = Act{State: Pondering}
		}
	}
	return t
}

// Withdraw reopens the transcript and takes back role's offers, as when they
// have expired. Those turns become pondering too, so none can be accepted.
func (t Transcript) Withdraw(role Role) Transcript {
	t = t.Reopen()
	for i, turn := range t.Turns {
		if turn.Role == role && turn.State == Offer {
			t.Turns[i].Act = Act{State: Pondering}
		}
	}
	return t
}
