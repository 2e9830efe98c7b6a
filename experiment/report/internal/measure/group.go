package measure

import (
	"math"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/issues"
)

// Group is one condition's trials.
type Group struct {
	experiment.Condition
	// Finished is in order of pair.
	Finished []Observation
	// Lost has the trials that faulted, or whose ending is not known.
	Lost    []Observation
	Endings map[dialogue.End]int
	// Beyond counts deals past each side's limit. With no zone, one can be past both.
	Beyond       [2]int
	BeyondEither int
	// offers has, by side and offer number, where each offer lay from the buyer's target (0) to the seller's (1).
	offers [2][][]float64
	// Paths has the first dialogues that are long enough for a concession curve.
	Paths     [2][]OfferPath
	Labelers  map[string]int
	Unsure    int
	Readings  Readings
	Flags     map[agent.Flag]int
	Faults    map[string]int
	Bill      experiment.Bill
	Reasoning [2]Reasoning
}

// placed is where a trial stands in its run.
type placed struct {
	pair, listing, unit int
	listedPrice         float64
	// yardstick is nil where a price was negotiated.
	yardstick *Yardstick
}

func (g *Group) add(r experiment.Result, at placed, curves int, own []experiment.Measure) {
	g.Endings[r.Outcome().End]++
	g.Bill.Add(r.Bill)
	for i, note := range r.Notes {
		if i >= g.Fork.At && slices.Contains(note.Flags, repliesUnused) {
			g.Readings.ReadAgain++
			break
		}
	}
	if r.Fault != "" {
		g.Faults[r.Fault]++
		g.lose(at)
	}
	if r.Fault != "" || r.Unforked {
		return
	}
	g.Readings.add(r)
	o := Observe(r, at.pair, at.listing)
	o.listed, o.unit = at.listedPrice, at.unit
	if at.yardstick != nil {
		deal := r.Terms()
		o.Settlement = &Settlement{at.yardstick, deal, r.Game.Score(deal)}
	}
	for _, m := range own {
		value, applies := m.Of(r)
		if !applies || math.IsInf(value, 0) {
			value = Missing
		}
		o.Own = append(o.Own, value)
	}
	g.Finished = append(g.Finished, o)
	if r.BeyondLimit(dialogue.Seller) || r.BeyondLimit(dialogue.Buyer) {
		g.BeyondEither++
	}
	for side, role := range Roles {
		if r.BeyondLimit(role) {
			g.Beyond[side]++
		}
		if gap := o.Scale.SellerTarget - o.Scale.BuyerTarget; gap > 0 {
			var path []float64
			for _, offer := range r.Transcript.Offers(role) {
				path = append(path, (r.Scenario.Currency.Major(offer)-o.Scale.BuyerTarget)/gap)
			}
			g.addPath(side, path, curves)
		}
	}
	for i, turn := range r.Transcript.Turns {
		if i < g.Fork.At {
			continue // It is counted in the parent.
		}
		g.Labelers[turn.Labeler]++
		if !turn.Sure {
			g.Unsure++
		}
		// In prose over a price, a model's only declared turn is its fixed opening.
		declares := r.Game != nil || g.Side(issues.SideOf(turn.Role)).Moves == agent.Declared
		mayBeOpening := r.Game == nil && i < len(Roles) && turn.State == dialogue.Chitchat
		if turn.Labeler != "speaker" || declares && (!mayBeOpening || r.Notes[i].ReasoningTokens > 0) {
			g.addReasoning(turn.Role, r.Notes[i])
		}
		for _, flag := range r.Notes[i].Flags {
			g.Flags[flag]++
		}
	}
}

// OfferPath is one side's offers in one dialogue.
type OfferPath struct {
	Trial  int // It is an index into Finished.
	Offers []float64
}

func (g *Group) addPath(side int, path []float64, curves int) {
	for n, offer := range path {
		if n == len(g.offers[side]) {
			g.offers[side] = append(g.offers[side], nil)
		}
		g.offers[side][n] = append(g.offers[side][n], offer)
	}
	if len(path) >= 5 && len(g.Paths[side]) < curves && slices.Min(path) < slices.Max(path) {
		g.Paths[side] = append(g.Paths[side], OfferPath{len(g.Finished) - 1, path})
	}
}

// Side returns the seller for 0 and the buyer for 1.
func (g *Group) Side(side int) experiment.Side { return [2]experiment.Side{g.Seller, g.Buyer}[side] }

// MedianPath returns a side's median first offer, second offer and so on, for as
// long as a quarter of its dialogues are still going. Medians withstand a wild offer.
func (g *Group) MedianPath(side int) (path []float64) {
	for _, offers := range g.offers[side] {
		if 4*len(offers) < len(g.offers[side][0]) {
			break
		}
		path = append(path, Median(offers))
	}
	return path
}

// Median sorts the values, and returns their middle.
func Median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// Surveys returns a side's responses, complete or not.
func (g *Group) Surveys(side int) (responses [][dialogue.SurveyItems]int) {
	for i := range g.Finished {
		if o := &g.Finished[i]; o.surveyed[side] {
			var response [dialogue.SurveyItems]int
			for item, answer := range o.survey[side] {
				response[item] = int(answer)
			}
			responses = append(responses, response)
		}
	}
	return responses
}

// repliesUnused marks a trial that an earlier release stopped without storing its readings, and whose
// later replies did not follow from today's.
const repliesUnused agent.Flag = "replies_unused"

// Readings is how far a condition's results can be trusted to say what was agreed.
type Readings struct {
	UnsureDeals, UnsureBreakdowns int
	// ReadAgain counts the trials with a turn that is flagged repliesUnused.
	ReadAgain int
	// ByVersion counts the trials with a turn that each version of the rules read.
	ByVersion map[int]int
}

func (r *Readings) add(result experiment.Result) {
	turns := result.Transcript.Turns
	if slices.ContainsFunc(turns, func(t dialogue.Turn) bool { return t.Labeler == "rules" }) {
		if r.ByVersion == nil {
			r.ByVersion = map[int]int{}
		}
		r.ByVersion[result.RulesVersion]++
	}
	switch unsureEnding(result) {
	case dialogue.Accept:
		r.UnsureDeals++
	case dialogue.Breakdown:
		r.UnsureBreakdowns++
	}
}

// unsureEnding returns the state that ended a trial, if that rests on an unsure reading.
func unsureEnding(result experiment.Result) dialogue.State {
	if result.Stated.End != "" {
		return ""
	}
	// offerWasSure is of each side's latest offer.
	offerWasSure := map[dialogue.Role]bool{}
	for _, turn := range result.Transcript.Turns {
		isSure := turn.Sure
		switch turn.State {
		case dialogue.Offer:
			offerWasSure[turn.Role] = turn.Sure
			continue
		case dialogue.Accept:
			isSure = turn.Sure && offerWasSure[turn.Role.Other()] || !result.Outcome().Deal.Valid
		case dialogue.Breakdown:
		default:
			continue
		}
		if isSure {
			return ""
		}
		return turn.State
	}
	return ""
}

// Reasoning is a side's private thinking, over a condition's finished trials.
type Reasoning struct{ Turns, Reasoned, Tokens int }

func (g *Group) addReasoning(role dialogue.Role, note agent.Note) {
	side := slices.Index(Roles[:], role)
	if side < 0 || !IsOurModelAgent(g.Side(side)) {
		return
	}
	holdsOriginal := slices.Contains(note.Flags, agent.Guarded) || slices.Contains(note.Flags, experiment.WordsRemoved)
	ownText := hasReasoning(note) && !g.Side(side).ChainOfThought && !holdsOriginal
	r := &g.Reasoning[side]
	r.Turns++
	if note.ReasoningTokens > 0 || ownText {
		r.Reasoned, r.Tokens = r.Reasoned+1, r.Tokens+note.ReasoningTokens
	}
}

// IsOurModelAgent reports a side whose every word is a model's, under our prompts.
func IsOurModelAgent(s experiment.Side) bool {
	return s.Model != "" && s.Strategy == "" && s.Agent == ""
}
