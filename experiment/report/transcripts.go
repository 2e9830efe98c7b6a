package report

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
)

// What a page holds of its runs' transcripts, so that it opens at once.
const (
	pageTrials = 1500
	pageBytes  = 12 << 20
)

// transcriptSample keeps one pair in every stride, whole, and doubles the stride
// whenever it is full. So it needs no count beforehand.
type transcriptSample struct {
	trials, bytes int // the room there is
	stride        int
	seen, size    int
	lastPair      int
	ordinal       int // of the latest pair, among those seen
	kept          []keptTrial
}

type keptTrial struct {
	experiment.Result
	pair, ordinal, size int
}

func newSample(runs int) transcriptSample {
	return transcriptSample{trials: pageTrials / runs, bytes: pageBytes / runs, stride: 1, lastPair: -1, ordinal: -1}
}

func (s *transcriptSample) offer(r experiment.Result, pair int) {
	if s.seen++; pair != s.lastPair {
		s.lastPair, s.ordinal = pair, s.ordinal+1
	}
	if !s.wants(s.ordinal) {
		return
	}
	size := 0
	for i, turn := range r.Transcript.Turns {
		size += 100 + len(turn.Text) + len(r.Notes[i].Reasoning)
	}
	s.kept, s.size = append(s.kept, keptTrial{r, pair, s.ordinal, size}), s.size+size
	for (len(s.kept) > s.trials || s.size > s.bytes) && s.kept[0].pair != s.kept[len(s.kept)-1].pair {
		s.stride *= 2
		s.kept = slices.DeleteFunc(s.kept, func(k keptTrial) bool {
			if !s.wants(k.ordinal) {
				s.size -= k.size
			}
			return !s.wants(k.ordinal)
		})
	}
}

// wants scrambles the ordinal, or a stride that divides the number of listings would keep only some of them.
func (s *transcriptSample) wants(ordinal int) bool {
	return (uint64(ordinal)*0x9E3779B97F4A7C15)>>32 < (1<<32)/uint64(s.stride) || ordinal == 0
}

// shownTrial is a transcript as the page's script takes it.
type shownTrial struct {
	Pair      string      `json:"pair"`
	Condition string      `json:"condition"`
	Title     string      `json:"title"`
	End       string      `json:"end"`
	Deal      string      `json:"deal,omitempty"`
	Fault     string      `json:"fault,omitempty"`
	Sides     [2]string   `json:"sides"`
	Turns     []shownTurn `json:"turns"`
}

type shownTurn struct {
	Role      dialogue.Role `json:"role"`
	Text      string        `json:"text"`
	Reading   string        `json:"reading"`
	Reasoning string        `json:"reasoning,omitempty"`
}

func (a *analysis) shownTrials() (shown []shownTrial) {
	for _, r := range a.sample.kept {
		format, outcome := r.Scenario.Currency.Format, r.Outcome()
		t := shownTrial{Pair: fmt.Sprint(r.ScenarioID, "/", r.Repeat), Condition: prefixed(a.label, r.Condition), End: string(outcome.End), Fault: r.Fault,
			Title: fmt.Sprintf("%s, repeat %d", r.Scenario.Title, r.Repeat), Turns: []shownTurn{}}
		if outcome.Deal.Valid {
			t.Deal = format(outcome.Deal.Amount)
		}
		for side, role := range roles {
			t.Sides[side] = describeSide(r.Result, role)
		}
		for i, turn := range r.Transcript.Turns {
			reading := string(turn.State)
			if turn.Price.Valid {
				reading += " " + format(turn.Price.Amount)
			}
			if turn.Labeler != "speaker" {
				reading += " · by " + turn.Labeler
			}
			if !turn.Sure {
				reading += ", unsure"
			}
			for _, flag := range r.Notes[i].Flags {
				reading += " · " + string(flag)
			}
			t.Turns = append(t.Turns, shownTurn{turn.Role, turn.Text, reading, r.Notes[i].Reasoning})
		}
		shown = append(shown, t)
	}
	return shown
}

func describeSide(r experiment.Result, role dialogue.Role) string {
	brief, text, p := r.Scenario.Brief(role), "", r.SellerPersona
	if brief.Target.Valid {
		text += "Target " + r.Scenario.Currency.Format(brief.Target.Amount) + ". "
	}
	if brief.Limit.Valid {
		text += "Limit " + r.Scenario.Currency.Format(brief.Limit.Amount) + ". "
	}
	if r.BeyondLimit(role) {
		text += "The deal is beyond its limit. "
	}
	if role == dialogue.Buyer {
		p = r.BuyerPersona
	}
	return text + p.String()
}
