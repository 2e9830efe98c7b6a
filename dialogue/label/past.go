package label

import "github.com/haggle/haggle/dialogue"

// past is a transcript, and where in it each side last spoke and last offered.
// Finding those anew for every turn would take quadratic time.
type past struct {
	dialogue.Transcript
	seller, buyer latest
}

// latest holds turn numbers, which count from 1. A side that has no such turn has 0.
type latest struct{ turn, offer int }

func newPast(history dialogue.Transcript) *past {
	p := &past{Transcript: history}
	for n := len(history.Turns); n > 0 && (p.seller.offer == 0 || p.buyer.offer == 0); n-- {
		p.note(n)
	}
	return p
}

func (p *past) side(role dialogue.Role) *latest {
	if role == dialogue.Seller {
		return &p.seller
	}
	return &p.buyer
}

func (p *past) note(n int) {
	side := p.side(p.Turns[n-1].Role)
	side.turn = max(side.turn, n)
	if p.Turns[n-1].State == dialogue.Offer {
		side.offer = max(side.offer, n)
	}
}

func (p *past) add(turn dialogue.Turn) {
	p.Turns = append(p.Turns, turn)
	p.note(len(p.Turns))
}

// turn returns turn number n, or the zero turn if n is 0.
func (p *past) turn(n int) dialogue.Turn {
	if n == 0 {
		return dialogue.Turn{}
	}
	return p.Turns[n-1]
}

// recent returns the texts of the last few turns, or of their starts.
func (p *past) recent() (texts []string) {
	for _, turn := range p.Turns[max(0, len(p.Turns)-3):] {
		texts = append(texts, turn.Text[:min(len(turn.Text), 400)])
	}
	return texts
}
