package practice

import (
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// Debrief prints what the transcript and the two limits show, and nothing else.
func (g *Game) Debrief() {
	s := g.Scenario
	g.say("\nDebrief\n\nThe seller's limit was %s and the buyer's %s", g.money(s.SellerLimit.Amount), g.money(s.BuyerLimit.Amount))
	if s.BuyerLimit.Amount > s.SellerLimit.Amount {
		g.say(", so the middle of the zone was %s.\n", g.money((s.SellerLimit.Amount+s.BuyerLimit.Amount)/2))
	} else {
		g.say(", so no price left both better off.\n")
	}
	g.tellEnding()
	offers := g.offers()
	if len(offers) == 0 {
		g.say("No one named a price.\n")
		return
	}
	first := offers[0]
	g.say("%s anchored: the first offer was %s, in turn %d.\n", g.who(first.role), g.money(first.price), first.turn)
	g.tellConcessions(offers, g.Role)
	g.tellConcessions(offers, g.Role.Other())
	g.tellRefused(offers)
	g.drawPath(offers)
	if p := g.Opponent.Brief.Persona; len(p.Adjectives) > 0 {
		g.say("\nThe %s's persona: %s\n", g.Role.Other(), p)
	}
}

type offer struct {
	turn  int // from 1
	role  dialogue.Role
	price dialogue.Money
}

func (g *Game) offers() (offers []offer) {
	for i, turn := range g.Transcript.Turns {
		if turn.State == dialogue.Offer {
			offers = append(offers, offer{i + 1, turn.Role, turn.Price.Amount})
		}
	}
	return offers
}

func (g *Game) who(role dialogue.Role) string {
	if role == g.Role {
		return "You"
	}
	return "The " + string(role)
}

// gain is how much better price a is than price b for a role.
func gain(role dialogue.Role, a, b dialogue.Money) dialogue.Money {
	if role == dialogue.Seller {
		return a - b
	}
	return b - a
}

func (g *Game) tellEnding() {
	s, outcome, last := g.Scenario, g.Transcript.Outcome(), len(g.Transcript.Turns)
	switch outcome.End {
	case dialogue.Agreed:
		g.say("%s accepted %s in turn %d.", g.who(g.Transcript.Turns[last-1].Role), g.money(outcome.Deal.Amount), last)
		margin, width := gain(g.Role, outcome.Deal.Amount, s.Brief(g.Role).Limit.Amount), s.BuyerLimit.Amount-s.SellerLimit.Amount
		if margin < 0 {
			g.say(" That is %s beyond your limit.", g.money(-margin))
		} else if width > 0 {
			g.say(" Your share of the zone: %.0f%%, or %s of %s.", 100*float64(margin)/float64(width), g.money(margin), g.money(width))
		}
		g.say("\n")
	case dialogue.BrokeDown:
		g.say("%s walked away in turn %d.\n", g.who(g.Transcript.Turns[last-1].Role), last)
	case dialogue.TimedOut:
		g.say("The %d messages ran out with no deal.\n", last)
	default:
		g.say("The game stopped after %d messages, with no deal.\n", last)
	}
}

func (g *Game) tellConcessions(offers []offer, role dialogue.Role) {
	// Accepting is the last concession.
	if last := len(g.Transcript.Turns); g.Transcript.Outcome().Deal.Valid && g.Transcript.Turns[last-1].Role == role {
		offers = append(offers[:len(offers):len(offers)], offer{last, role, g.Transcript.Outcome().Deal.Amount})
	}
	var steps []string
	var previous, total dialogue.Money
	for _, o := range offers {
		if o.role != role {
			continue
		}
		if step := gain(role, previous, o.price); previous != 0 && step > 0 {
			steps, total = append(steps, fmt.Sprintf("%s (turn %d)", g.money(step), o.turn)), total+step
		} else if previous != 0 && step < 0 {
			g.say("%s moved the other way, by %s, in turn %d.\n", g.who(role), g.money(-step), o.turn)
		}
		previous = o.price
	}
	if len(steps) == 0 {
		g.say("%s made no concession.\n", g.who(role))
		return
	}
	g.say("%s conceded %s: %s.\n", g.who(role), g.money(total), strings.Join(steps, ", "))
}

// tellRefused names their best offer, if the person let it pass and ended up worse off.
func (g *Game) tellRefused(offers []offer) {
	best, result := offer{price: g.Scenario.Brief(g.Role).Limit.Amount}, "your limit"
	if deal := g.Transcript.Outcome().Deal; deal.Valid {
		best.price, result = deal.Amount, "the deal"
	}
	benchmark := best.price
	for _, o := range offers {
		// An offer in the very last message of a capped game could not be answered.
		if o.role != g.Role && g.Role.Prefers(o.price, best.price) && o.turn != g.Transcript.MaxTurns {
			best = o
		}
	}
	if best.turn == 0 {
		g.say("You refused no offer better than %s.\n", result)
		return
	}
	g.say("You let %s pass in turn %d, which was %s better than %s.\n", g.money(best.price), best.turn, g.money(gain(g.Role, best.price, benchmark)), result)
}

func (g *Game) drawPath(offers []offer) {
	const width = 46
	floor, ceiling := g.Scenario.SellerLimit.Amount, g.Scenario.BuyerLimit.Amount
	low, high := min(floor, ceiling), max(floor, ceiling)
	// One wild offer must not squeeze the rest into a single column.
	lowest, highest := low-3*(high-low)-1, high+3*(high-low)+1
	for _, o := range offers {
		low, high = max(lowest, min(low, o.price)), min(highest, max(high, o.price))
	}
	column := func(price dialogue.Money) int {
		return int(float64(max(low, min(high, price))-low) / float64(max(1, high-low)) * (width - 1))
	}
	draw := func(turn int, mark byte, price dialogue.Money, note string) {
		row := []byte(strings.Repeat(" ", width))
		for i := column(floor); i <= column(ceiling); i++ {
			row[i] = '.'
		}
		row[column(floor)], row[column(ceiling)], row[column(price)] = '|', '|', mark
		g.say("%4d  %s  %s%s\n", turn, row, g.money(price), note)
	}
	g.say("\nturn  S seller, B buyer, | the limits; price rises to the right\n")
	for _, o := range offers {
		draw(o.turn, strings.ToUpper(string(o.role))[0], o.price, map[bool]string{true: " (you)"}[o.role == g.Role])
	}
	if deal := g.Transcript.Outcome().Deal; deal.Valid {
		draw(len(g.Transcript.Turns), '*', deal.Amount, " deal")
	}
}
