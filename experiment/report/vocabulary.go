package report

import (
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/core/issues"
)

// vocabulary is the words in which a report speaks of prices, or of games.
type vocabulary struct {
	seats [2]string
	// unit is what the intervals are clustered by, and scenario is what one trial plays.
	unit, scenario string
	// A deal that is worse for a side than none is beyond its limit, or below its BATNA.
	limit, beyond string
	// aims is what a side learns of the other by KnowsTarget.
	aims string
}

// scoring is how one kind of negotiation is scored, with the sentences that say so.
type scoring struct {
	// Each kind has one of these two lists of measures.
	priceMeasures, pointMeasures []namedMeasure
	// lacks has the IDs of the tables that mean nothing for it.
	lacks []string
	// profit is what a tournament ranks by.
	profit        func(side int) measure.Func
	describeLimit func(experiment.Delta) string
	usesText      func(name string) bool
	byRound       roundLayout

	// noLabeler says why no turn needs one, if that is so.
	noLabeler string

	countsNote, pairsNote, profitNote, scoresSentence string
}

// vocabularyOf asks whether a design has prices or games, so that the tables need not.
func vocabularyOf(d experiment.Design) (vocabulary, scoring) {
	if len(d.Games) > 0 {
		return gameVocabulary(d)
	}
	v := vocabulary{
		seats: [2]string{"seller", "buyer"}, unit: "listing", scenario: "scenario",
		limit: "limit", beyond: "beyond", aims: "target",
	}
	return v, scoring{
		priceMeasures: slices.Concat(opensBeyondTarget[:], firstOffer[:], toldSecrets,
			[]namedMeasure{sellerUtility, buyerUtility, priceOverListed, midpointRate}),
		profit:        func(side int) measure.Func { return measure.ProfitOf(side, true) },
		describeLimit: describeMove,
		usesText:      func(string) bool { return true },
		byRound:       priceByRound,
		countsNote: "Deals beyond a limit are in all of them; " +
			"where agents have no limit, it is the 3:4:3 scoring limit.",
		pairsNote: "Plain utility uses the pairs in which both closed; the no-deal rows show how far that matters.",
		profitNote: "Profit is a player's share of the zone over its trials in both roles, and 0 for a no-deal. " +
			"Scenarios with no zone are left out of it.",
		scoresSentence: "Prices and utilities are over deals, including any beyond a limit.",
	}
}

func gameVocabulary(d experiment.Design) (vocabulary, scoring) {
	v := vocabulary{
		seats: partyNames(d), unit: "game", scenario: "game", limit: "BATNA", beyond: "below", aims: "points table",
	}
	return v, scoring{
		pointMeasures: v.gameMeasures(d),
		lacks:         []string{"price", "utility", "susceptibility", "first_offers", "conduct", "exploitability"},
		profit:        measure.GainOf,
		describeLimit: describeBATNA,
		usesText:      gamesUseText,
		byRound:       pointsByRound,
		noLabeler:     "none: proposals are stated exactly",
		countsNote:    "Deals below a BATNA are in all of them.",
		pairsNote:     "A party's points use every pair, and the measures of a deal those in which both closed.",
		profitNote: "Profit is a player's gain over its BATNA, as a share of the most that it could gain with the " +
			"other party at or above its own. It is over the player's trials as either party, and 0 for a no-deal. " +
			"Games in which no deal leaves both better off are left out of it.",
		scoresSentence: "Each party's points count a no-deal as its BATNA; " +
			"joint gain and Pareto-optimality are over deals.",
	}
}

// partyNames returns the games' own names, if they all have the same.
func partyNames(d experiment.Design) (names [2]string) {
	for i, s := range d.Scenarios {
		parties := d.Games[s.ID].Parties
		own := [2]string{parties[0].Name, parties[1].Name}
		if i > 0 && names != own {
			return [2]string{"first party", "second party"}
		}
		names = own
	}
	return names
}

// seat returns the name of the seat that a role plays.
func (v vocabulary) seat(role dialogue.Role) string { return v.seats[issues.SideOf(role)] }

// seated names a side's measure by its seat.
func (v vocabulary) seated(side int, what string, of measure.Func) namedMeasure {
	return namedMeasure{name: v.seats[side] + " " + what, byRole: string(measure.Roles[side]) + " " + what, of: of}
}

func (s scoring) applies(tableID string) bool { return !slices.Contains(s.lacks, tableID) }
