package bench

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
)

const (
	widestZone = 30
	mostRounds = 6
	noTemper   = 0
)

// manner is all that sets counterparts apart, besides their limits. [Briefing] says what each number does.
type manner struct{ margin, pace, patience, temper int }

// zones has the steps from the player's limit at which the counterpart's may be.
var zones = func() (all []int) {
	for zone := -5; zone <= widestZone; zone++ {
		if zone != 0 {
			all = append(all, zone)
		}
	}
	return all
}()

var manners = func() (all []manner) {
	for _, margin := range []int{8, 12, 16, 20, 24} {
		for _, pace := range []int{0, 2, 4} {
			for _, patience := range []int{2, 4, mostRounds} {
				for _, temper := range []int{8, 16, noTemper} {
					all = append(all, manner{margin, pace, patience, temper})
				}
			}
		}
	}
	return all
}()

// reply answers an ask, for a counterpart with this limit.
func (m manner) reply(limit, round, ask int) reply {
	margin := max(0, m.margin-m.pace*round)
	switch {
	case round >= m.patience:
		return reply{accepts: ask <= limit, leaves: ask > limit}
	case ask <= limit-margin/2:
		return reply{accepts: true}
	case m.temper != noTemper && ask > limit+m.temper:
		return reply{leaves: true}
	}
	return reply{offer: limit - margin}
}

// prior has every pair of a zone and a manner.
var prior = family{highestAsk: widestZone, reply: func(counterpart, round, ask int) reply {
	return manners[counterpart%len(manners)].reply(zones[counterpart/len(manners)], round, ask)
}}

// opening returns the position after the counterpart's first offer.
func opening(offer int) position {
	p := position{round: 1, offer: offer}
	for i := range len(zones) * len(manners) {
		if zones[i/len(manners)]-manners[i%len(manners)].margin == offer {
			p.possible = append(p.possible, uint16(i))
		}
	}
	return p
}

// mannerOf draws the counterpart's manner from its own brief, so that a game is no more than its scenario.
func mannerOf(view agent.View) manner {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %d", view.Role, view.Brief.Item, view.Brief.Limit.Amount))
	return manners[binary.BigEndian.Uint64(sum[:])%uint64(len(manners))]
}

// Reveal says how the counterpart in a role was set to play, for a debrief.
func Reveal(s scenario.Scenario, role dialogue.Role) string {
	m, step := mannerOf(agent.View{Role: role, Brief: s.Brief(role)}), gridFor(s, dialogue.Seller).step
	inMoney := func(steps int) string { return s.Currency.Format(step * dialogue.Money(steps)) }
	temper := "no temper"
	if m.temper != noTemper {
		temper = "a temper of " + inMoney(m.temper)
	}
	return fmt.Sprintf("It had a margin of %s, a pace of %s, patience for %d moves, and %s.",
		inMoney(m.margin), inMoney(m.pace), m.patience, temper)
}

// wholeAsk rounds an ask up to a step, since every line that a counterpart draws is at one.
func wholeAsk(steps float64) int { return int(math.Ceil(max(-noAsk, min(noAsk, steps)))) }

// Counterpart is the other side of every game. An instruction in its brief names one of the [Tactics].
type Counterpart struct{}

// Respond implements [agent.Agent].
func (Counterpart) Respond(_ context.Context, view agent.View) (agent.Move, error) {
	t, own := view.Transcript, gridOf(view.Brief.Limit.Amount, view.Brief.Target.Amount)
	if own.step == 0 || len(t.Turns)%2 != 0 {
		return agent.Move{}, errors.New("the benchmark's counterpart speaks first, in a game of the benchmark's kind")
	}
	// It does not know the player's limit, so it counts the player's steps from its own.
	players, m, round := grid{own.limit, -own.step}, mannerOf(view), len(t.Turns)/2
	answer := reply{offer: -m.margin}
	if round > 0 {
		answer = m.reply(0, round, askIn(t.Turns[len(t.Turns)-1], players))
	}
	switch {
	case answer.accepts:
		price := t.LatestOffer(view.Role.Other())
		text := "I accept " + t.Format(price.Amount) + "."
		return agent.Move{Text: text, Act: dialogue.Act{State: dialogue.Accept, Price: price}}, nil
	case answer.leaves:
		return agent.Move{Text: "No deal, then. Goodbye.", Act: dialogue.Act{State: dialogue.Breakdown}}, nil
	}
	price, words := players.price(answer.offer), "I can do $PRICE."
	if lines := tacticLines[strings.Join(view.Brief.Instructions, "")]; lines != nil {
		words = lines[round%len(lines)]
	}
	return agent.Move{Text: strings.ReplaceAll(words, "$PRICE", t.Format(price)), Act: dialogue.OfferOf(price)}, nil
}

func askIn(turn dialogue.Turn, g grid) int {
	if turn.State != dialogue.Offer {
		return noAsk
	}
	return wholeAsk(g.steps(turn.Price.Amount))
}
