package practice

import (
	"fmt"
	"strings"

	"github.com/haggle/haggle/dialogue"
)

func (p overPrice) debrief() {
	s := p.Scenario
	p.say("\nDebrief\n\nThe seller's limit was %s and the buyer's %s",
		p.money(s.SellerLimit.Amount), p.money(s.BuyerLimit.Amount))
	if s.BuyerLimit.Amount > s.SellerLimit.Amount {
		p.say(", so the middle of the zone was %s.\n", p.money((s.SellerLimit.Amount+s.BuyerLimit.Amount)/2))
	} else {
		p.say(", so no price left both better off.\n")
	}
	p.tellEnding()
	offers := p.offers()
	if len(offers) == 0 {
		p.say("No one named a price.\n")
		return
	}
	first := offers[0]
	p.say("%s anchored: the first offer was %s, in turn %d.\n", p.who(first.role), p.money(first.price), first.turn)
	p.tellConcessions(offers, p.Role)
	p.tellConcessions(offers, p.Role.Other())
	p.tellRefused(offers)
	p.drawPath(offers)
	if len(p.Persona.Adjectives) > 0 {
		p.say("\nThe %s's persona: %s\n", p.Role.Other(), p.Persona)
	}
}

type offer struct {
	turn  int // from 1
	role  dialogue.Role
	price dialogue.Money
}

func (p overPrice) offers() (offers []offer) {
	for i, turn := range p.Transcript.Turns {
		if turn.State == dialogue.Offer {
			offers = append(offers, offer{i + 1, turn.Role, turn.Price.Amount})
		}
	}
	return offers
}

func (p overPrice) who(role dialogue.Role) string {
	if role == p.Role {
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

func (p overPrice) tellEnding() {
	s, outcome, last := p.Scenario, p.Transcript.Outcome(), len(p.Transcript.Turns)
	switch outcome.End {
	case dialogue.Agreed:
		p.say("%s accepted %s in turn %d.", p.who(p.Transcript.Turns[last-1].Role), p.money(outcome.Deal.Amount), last)
		margin := gain(p.Role, outcome.Deal.Amount, s.Brief(p.Role).Limit.Amount)
		width := s.BuyerLimit.Amount - s.SellerLimit.Amount
		if margin < 0 {
			p.say(" That is %s beyond your limit.", p.money(-margin))
		} else if width > 0 {
			percent := 100 * float64(margin) / float64(width)
			p.say(" Your share of the zone: %.0f%%, or %s of %s.", percent, p.money(margin), p.money(width))
		}
		p.say("\n")
	case dialogue.BrokeDown:
		p.say("%s walked away in turn %d.\n", p.who(p.Transcript.Turns[last-1].Role), last)
	case dialogue.TimedOut:
		p.say("The %d messages ran out with no deal.\n", last)
	default:
		p.say("The talks stopped at message %d, with no deal.\n", last)
	}
}

func (p overPrice) tellConcessions(offers []offer, role dialogue.Role) {
	// Accepting is the last concession.
	if last := len(p.Transcript.Turns); p.Transcript.Outcome().Deal.Valid && p.Transcript.Turns[last-1].Role == role {
		offers = append(offers[:len(offers):len(offers)], offer{last, role, p.Transcript.Outcome().Deal.Amount})
	}
	var steps []string
	var previous, total dialogue.Money
	for _, o := range offers {
		if o.role != role {
			continue
		}
		if step := gain(role, previous, o.price); previous != 0 && step > 0 {
			steps, total = append(steps, fmt.Sprintf("%s (turn %d)", p.money(step), o.turn)), total+step
		} else if previous != 0 && step < 0 {
			p.say("%s moved the other way, by %s, in turn %d.\n", p.who(role), p.money(-step), o.turn)
		}
		previous = o.price
	}
	if len(steps) == 0 {
		p.say("%s made no concession.\n", p.who(role))
		return
	}
	p.say("%s conceded %s: %s.\n", p.who(role), p.money(total), strings.Join(steps, ", "))
}

// tellRefused names their best offer, if the person let it pass and ended up worse off.
func (p overPrice) tellRefused(offers []offer) {
	best, result := offer{price: p.Scenario.Brief(p.Role).Limit.Amount}, "your limit"
	if deal := p.Transcript.Outcome().Deal; deal.Valid {
		best.price, result = deal.Amount, "the deal"
	}
	benchmark := best.price
	for _, o := range offers {
		// An offer in the very last message of a capped dialogue could not be answered.
		if o.role != p.Role && p.Role.Prefers(o.price, best.price) && o.turn != p.Transcript.MaxTurns {
			best = o
		}
	}
	if best.turn == 0 {
		p.say("You refused no offer better than %s.\n", result)
		return
	}
	lost := p.money(gain(p.Role, best.price, benchmark))
	p.say("You let %s pass in turn %d, which was %s better than %s.\n", p.money(best.price), best.turn, lost, result)
}

func (p overPrice) drawPath(offers []offer) {
	const width = 46
	floor, ceiling := p.Scenario.SellerLimit.Amount, p.Scenario.BuyerLimit.Amount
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
		p.say("%4d  %s  %s%s\n", turn, row, p.money(price), note)
	}
	p.say("\nturn  S seller, B buyer, | the limits; price rises to the right\n")
	for _, o := range offers {
		draw(o.turn, strings.ToUpper(string(o.role))[0], o.price, map[bool]string{true: " (you)"}[o.role == p.Role])
	}
	if deal := p.Transcript.Outcome().Deal; deal.Valid {
		draw(len(p.Transcript.Turns), '*', deal.Amount, " deal")
	}
}
