package record

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/persona"
)

// CSV writes trials as a table, with a row for each trial or for each turn.
type CSV struct {
	writer *csv.Writer
	row    row
}

// NewCSV writes the header, so that a run with no trials is still a table.
func NewCSV(w io.Writer, byTurn bool) (*CSV, error) {
	c := &CSV{writer: csv.NewWriter(w), row: row{naming: true, byTurn: byTurn}}
	if c.row.trial(Trial{}); byTurn {
		c.row.turn(0, Turn{})
	}
	c.row.naming = false
	return c, c.writer.Write(c.row.cells)
}

// Write adds a trial.
func (c *CSV) Write(t Trial) error {
	c.row.cells = c.row.cells[:0]
	if c.row.trial(t); !c.row.byTurn {
		return c.writer.Write(c.row.cells)
	}
	shared := len(c.row.cells)
	for i, turn := range t.Turns {
		c.row.cells = c.row.cells[:shared]
		c.row.turn(i+1, turn)
		if err := c.writer.Write(c.row.cells); err != nil {
			return err
		}
	}
	return nil
}

// Flush writes what is buffered.
func (c *CSV) Flush() error {
	c.writer.Flush()
	return c.writer.Error()
}

// row collects either the columns' names or their values, so the two cannot drift apart.
type row struct {
	naming, byTurn bool
	prefix         string
	cells          []string
}

func (r *row) add(name, value string) {
	if r.naming {
		value = r.prefix + name
	}
	r.cells = append(r.cells, value)
}

// text keeps a spreadsheet from running the cell as a formula.
func (r *row) text(name, value string) {
	value = strings.ReplaceAll(value, "\x00", "")
	if start := strings.TrimLeft(value, " \n"); strings.IndexAny(start, "=+-@\t\r＝＋－＠") == 0 {
		value = "'" + value
	}
	r.add(name, value)
}

func (r *row) number(name string, value *float64) {
	if value == nil {
		r.add(name, "")
	} else {
		r.add(name, strconv.FormatFloat(*value, 'f', -1, 64))
	}
}

func (r *row) count(name string, n int) { r.add(name, strconv.Itoa(n)) }

func (r *row) countIf(present bool, name string, n int) {
	if present {
		r.count(name, n)
	} else {
		r.add(name, "")
	}
}

// Both pandas and R read these spellings as booleans.
func (r *row) truth(name string, value bool) {
	if value {
		r.add(name, "TRUE")
	} else {
		r.add(name, "FALSE")
	}
}

func (r *row) trial(t Trial) {
	r.text("id", t.ID)
	r.text("condition", t.Condition)
	r.text("scenario", t.Scenario)
	r.count("repeat", t.Repeat)
	r.text("title", t.Title)
	r.text("currency", t.Currency)
	r.number("asking", t.Asking)
	r.number("floor", &t.Floor)
	r.number("ceiling", &t.Ceiling)
	r.text("end", string(t.End))
	r.number("deal", t.Deal)
	r.text("fault", t.Fault)
	r.count("turns", len(t.Turns))
	r.side("seller_", t.Seller)
	r.side("buyer_", t.Buyer)
	// Repeated on every turn, these must not look like something to sum.
	if r.byTurn {
		r.prefix = "trial_"
	}
	defer func() { r.prefix = "" }()
	r.count("calls", t.Calls)
	r.count("input_tokens", t.InputTokens)
	r.count("cached_tokens", t.CachedTokens)
	r.count("output_tokens", t.OutputTokens)
	r.number("cost_usd", t.Cost)
	r.count("reasoning_tokens", t.ReasoningTokens)
	r.count("cache_write_tokens", t.CacheWriteTokens)
	r.number("uncounted_cost_usd", t.UncountedCost)
}

func (r *row) side(prefix string, s Side) {
	r.prefix = prefix
	r.text("model", s.Model)
	r.text("strategy", s.Strategy)
	r.number("target", s.Target)
	r.number("limit", s.Limit)
	r.number("first_offer", s.FirstOffer)
	r.number("utility", s.Utility)
	r.truth("beyond_limit", s.BeyondLimit)
	for _, trait := range persona.Traits() {
		r.countIf(s.Persona[trait] != 0, strings.ToLower(string(trait)), int(s.Persona[trait]))
	}
	r.text("adjectives", strings.Join(s.Adjectives, ", "))
	r.number("satisfaction", s.Satisfaction)
	for i := range 16 {
		answer := 0
		if i < len(s.Survey) && s.Survey[i] != nil {
			answer = *s.Survey[i]
		}
		r.countIf(answer > 0, "survey_"+strconv.Itoa(i+1), answer)
	}
	r.prefix = ""
}

func (r *row) turn(number int, t Turn) {
	r.count("turn", number)
	r.text("role", string(t.Role))
	r.text("text", t.Text)
	r.text("state", string(t.State))
	r.number("price", t.Price)
	r.truth("sure", t.Sure)
	r.text("labeler", t.Labeler)
	r.text("flags", flagList(t.Flags))
	r.text("reasoning", t.Reasoning)
	r.count("turn_reasoning_tokens", t.ReasoningTokens)
}

func flagList(flags []agent.Flag) string { return strings.Trim(fmt.Sprint(flags), "[]") }
