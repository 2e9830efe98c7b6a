package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/textfile"
	"github.com/haggle/haggle/persona"
)

// row is a line of the CSV. One walk over a trial's fields names the columns,
// writes them and reads them back, so that the three cannot drift apart.
type row struct {
	byTurn bool
	prefix string
	extras
	// naming makes the cells the columns' names.
	naming bool
	cells  []string
	// columns is set for reading. It has each name's index in cells.
	columns map[string]int
	err     error
}

// field writes a value, or reads one that is not empty.
func (r *row) field(name string, write func() string, read func(cell string) error) {
	switch {
	case r.naming:
		r.cells = append(r.cells, r.prefix+name)
	case r.columns == nil:
		r.cells = append(r.cells, write())
	default:
		if i, present := r.columns[r.prefix+name]; present && r.cells[i] != "" && read(r.cells[i]) != nil {
			r.err = cmp.Or(r.err, fmt.Errorf("%s cannot be %.40q", r.prefix+name, r.cells[i]))
		}
	}
}

func text[T ~string](r *row, name string, value *T) {
	r.field(name, func() string { return textfile.EscapeFormula(strings.ReplaceAll(string(*value), "\x00", "")) },
		func(cell string) error { *value = T(textfile.UnescapeFormula(cell)); return nil })
}

func list[T ~string](r *row, name, separator string, values *[]T) {
	words := make([]string, len(*values))
	for i, value := range *values {
		words[i] = string(value)
	}
	joined := strings.Join(words, separator)
	text(r, name, &joined)
	if r.columns != nil && joined != "" {
		for word := range strings.SplitSeq(joined, separator) {
			*values = append(*values, T(word))
		}
	}
}

func (r *row) number(name string, value *float64) {
	r.field(name, func() string { return strconv.FormatFloat(*value, 'f', -1, 64) },
		func(cell string) (err error) { *value, err = strconv.ParseFloat(cell, 64); return err })
}

// price leaves 0 empty.
func (r *row) price(name string, value *float64) {
	if *value == 0 && r.columns == nil {
		r.optionalNumber(name, new(*float64))
	} else {
		r.number(name, value)
	}
}

func (r *row) count(name string, value *int) {
	r.field(name, func() string { return strconv.Itoa(*value) },
		func(cell string) (err error) { *value, err = strconv.Atoi(cell); return err })
}

// optional leaves nil empty.
func optional[T any](r *row, name string, value **T, present func(r *row, name string, value *T)) {
	if *value == nil {
		r.field(name, func() string { return "" }, func(string) error { *value = new(T); return nil })
	}
	if *value != nil {
		present(r, name, *value)
	}
}

func (r *row) optionalNumber(name string, value **float64) { optional(r, name, value, (*row).number) }
func (r *row) optionalCount(name string, value **int)      { optional(r, name, value, (*row).count) }

// Both pandas and R read TRUE and FALSE as booleans.
func (r *row) truth(name string, value *bool) {
	r.field(name, func() string { return strings.ToUpper(strconv.FormatBool(*value)) },
		func(cell string) (err error) { *value, err = strconv.ParseBool(cell); return err })
}

func (r *row) trial(t *Trial) {
	text(r, "id", &t.ID)
	text(r, "condition", &t.Condition)
	text(r, "scenario", &t.Scenario)
	r.count("repeat", &t.Repeat)
	text(r, "title", &t.Title)
	text(r, "currency", &t.Currency)
	r.optionalNumber("asking", &t.Asking)
	r.price("floor", &t.Floor)
	r.price("ceiling", &t.Ceiling)
	text(r, "end", &t.End)
	r.optionalNumber("deal", &t.Deal)
	text(r, "fault", &t.Fault)
	r.count("turns", new(len(t.Turns)))
	r.side("seller_", &t.Seller)
	r.side("buyer_", &t.Buyer)
	// Repeated on every turn, these must not look like something to sum.
	if r.byTurn {
		r.prefix = "trial_"
	}
	r.count("calls", &t.Calls)
	r.count("input_tokens", &t.InputTokens)
	r.count("cached_tokens", &t.CachedTokens)
	r.count("output_tokens", &t.OutputTokens)
	r.optionalNumber("cost_usd", &t.Cost)
	r.count("reasoning_tokens", &t.ReasoningTokens)
	r.count("cache_write_tokens", &t.CacheWriteTokens)
	r.optionalNumber("uncounted_cost_usd", &t.UncountedCost)
	r.prefix = ""
	text(r, "seller_name", &t.Seller.Name)
	text(r, "seller_agent", &t.Seller.Agent)
	text(r, "buyer_name", &t.Buyer.Name)
	text(r, "buyer_agent", &t.Buyer.Agent)
	r.number("seller_delay_cost", &t.Seller.DelayCost)
	r.number("buyer_delay_cost", &t.Buyer.DelayCost)
	r.count("round", &t.Round)
	text(r, "advice", &t.Advice)
	text(r, "forked_from", &t.ForkedFrom)
	r.count("forked_at", &t.ForkedAt)
	text(r, "participant", &t.Participant)
	r.settlement(&t.Settlement)
	named(r, factorPrefix, r.factors, &t.Factors, text)
	r.ratings(sellerAnswerPrefix, r.items, &t.Seller.Answers)
	r.ratings("buyer_answer_", r.items, &t.Buyer.Answers)
	named(r, measurePrefix, r.measures, &t.Measures, (*row).optionalNumber)
}

func (r *row) side(prefix string, s *Side) {
	r.prefix = prefix
	text(r, "model", &s.Model)
	text(r, "strategy", &s.Strategy)
	r.optionalNumber("target", &s.Target)
	r.optionalNumber("limit", &s.Limit)
	r.optionalNumber("first_offer", &s.FirstOffer)
	r.optionalNumber("utility", &s.Utility)
	r.truth("beyond_limit", &s.BeyondLimit)
	r.persona(&s.Persona)
	list(r, "adjectives", ", ", &s.Adjectives)
	r.optionalNumber("satisfaction", &s.Satisfaction)
	r.ratings("survey_", dialogue.SurveyItems, &s.Survey)
	if r.columns != nil && !slices.ContainsFunc(s.Survey, func(answer *int) bool { return answer != nil }) {
		s.Survey = nil
	}
	r.prefix = ""
}

func (r *row) persona(levels *persona.Levels) {
	for _, trait := range persona.Traits() {
		var level *int
		if (*levels)[trait] != 0 {
			level = new(int((*levels)[trait]))
		}
		r.optionalCount(strings.ToLower(string(trait)), &level)
		if r.columns == nil || level == nil {
			continue
		}
		if *levels == nil {
			*levels = persona.Levels{}
		}
		(*levels)[trait] = persona.Level(*level)
	}
}

func (r *row) turn(number *int, t *Turn) {
	r.count("turn", number)
	text(r, "role", &t.Role)
	text(r, "text", &t.Text)
	text(r, "state", &t.State)
	r.optionalNumber("price", &t.Price)
	r.truth("sure", &t.Sure)
	text(r, "labeler", &t.Labeler)
	list(r, "flags", " ", &t.Flags)
	text(r, "reasoning", &t.Reasoning)
	r.count("turn_reasoning_tokens", &t.ReasoningTokens)
	if r.hasGames {
		asJSON(r, "proposal", &t.Proposal)
	}
	named(r, scorePrefix, r.scores, &t.Scores, (*row).optionalNumber)
}
