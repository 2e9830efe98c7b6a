package strategy

import "github.com/haggle/haggle/dialogue"

// Closer plays to win under a deadline. It holds its opening until the last five
// messages, so that waiting and probing earn nothing, and then concedes quickly.
// It never offers its limit. With no cap, it takes the deadline to be 20 messages.
type Closer struct{}

// lateConcessions is the share of the way to its limit that it has gone, by the
// number of messages that can follow. If the other's limit is equally likely
// anywhere in that range, the best last offer goes 1 − 1/e of the way, or 63%.
// Against real opponents a little more does better.
var lateConcessions = map[int]float64{4: 0.2, 3: 0.4, 2: 0.5, 1: 0.7}

// An offer in hand is taken at up to this share of the way, rather than risk a last offer's refusal.
const notWorthTheRisk = 0.85

// Decide implements [Strategy].
func (Closer) Decide(p Position) dialogue.Act {
	messagesLeft := p.TurnsLeft + p.TheirTurnsLeft + 1
	if n := len(p.Theirs); messagesLeft == 1 && n > 0 && !p.Role.Prefers(p.Conceded(notWorthTheRisk), p.Theirs[n-1]) {
		return dialogue.Act{State: dialogue.Accept, Price: dialogue.PriceOf(p.Theirs[n-1])}
	}
	return p.Propose(p.Conceded(lateConcessions[messagesLeft]))
}
