package chats

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// columns holds the index of each field's column, or -1 if it has none.
type columns struct {
	id, turn, role, text, currency, asking, deal, state, price int
	participant, terms, paretoOptimal                          int
	dealPrice                                                  int
	design                                                     [len(designHeadings)]int
	leftOut                                                    []string
}

func newColumns(header []string) (c columns, err error) {
	names := make([]string, len(header))
	for i, heading := range header {
		names[i] = table.Simplify(heading)
	}
	// An earlier name wins: beside a conversation_id, an id is the message's.
	find := func(wanted ...string) int {
		for _, name := range wanted {
			first := slices.Index(names, name)
			if first >= 0 && slices.Contains(names[first+1:], name) {
				err = fmt.Errorf("two columns are both %q; remove or rename one", header[first])
			}
			if first >= 0 {
				return first
			}
		}
		return -1
	}
	c = columns{
		id: find("dialogueid", "dialogid", "conversationid", "chatid", "threadid", "negotiationid", "trialid", "sessionid",
			"dialogue", "dialog", "conversation", "chat", "thread", "id"),
		turn: find("turn", "turnnumber", "turnindex"), role: find("role", "speaker", "side", "sender", "from", "author"),
		text: find("text", "message", "utterance", "content"), currency: find("currency"),
		asking: find("asking", "askingprice", "listprice"),
		deal:   find("deal"), state: find("state"), price: find("price"),
		terms: slices.Index(names, "terms"), paretoOptimal: slices.Index(names, "paretooptimal"),
	}
	// These are of use only to an import, so a name that comes twice is no error.
	first := func(wanted ...string) int {
		return slices.IndexFunc(names, func(name string) bool { return slices.Contains(wanted, name) })
	}
	preferred := func(wanted ...string) int {
		if slices.Contains(names, wanted[0]) {
			return first(wanted[0])
		}
		return first(wanted...)
	}
	for i, wanted := range designHeadings {
		c.design[i] = preferred(wanted...)
	}
	c.participant, c.dealPrice = preferred("participant", "participantid"), -1
	if c.deal >= 0 {
		c.dealPrice = first("dealprice", "finalprice", "agreedprice")
	}
	for i, heading := range header {
		isRead := c.Uses(i) || i == c.dealPrice || slices.Contains(c.design[:], i)
		if !isRead && names[i] != "" {
			c.leftOut = append(c.leftOut, heading)
		}
	}
	return c, err
}

// Missing implements [table.Layout].
func (c columns) Missing() (names []string) {
	if c.role < 0 {
		names = append(names, "role")
	}
	if c.text < 0 {
		names = append(names, "text")
	}
	return names
}

// Uses implements [table.Layout].
func (c columns) Uses(column int) bool {
	used := []int{c.id, c.turn, c.role, c.text, c.currency, c.asking, c.deal, c.state, c.price, c.participant}
	return slices.Contains(used, column)
}

// turnsIn yields a draft of one turn for each row.
func turnsIn(t table.Table[columns]) iter.Seq2[*draft, error] {
	return func(yield func(*draft, error) bool) {
		for row, err := range t.Rows {
			var d *draft
			if err == nil {
				d, err = t.Layout.draft(row)
			}
			if !yield(d, err) || err != nil {
				return
			}
		}
	}
}

func (c columns) draft(row table.Row) (*draft, error) {
	text := func(column int) string { return textfile.UnescapeFormula(row.Cell(column).Text) }
	turn := draftTurn{place: row.Place, Role: text(c.role), Text: new(text(c.text))}
	turn.State, turn.Price, turn.condition = row.Cell(c.state), row.Cell(c.price), text(c.design[0])
	if cell := row.Cell(c.turn); !cell.Blank() && !cell.IsRepeated {
		number, err := strconv.ParseFloat(cmp.Or(cell.Number, strings.TrimSpace(cell.Text)), 64)
		turn.number = &number
		if err != nil {
			return nil, fmt.Errorf("%s: the turn is %.40q; give its number, or remove the column", row.Place, cell.Text)
		}
	}
	d := &draft{place: row.Place, Turns: []draftTurn{turn}, leftOut: c.leftOut}
	for i, cell := range d.cells() {
		*cell = table.Cell{Text: text(c.design[i]), Number: row.Cell(c.design[i]).Number}
	}
	d.ID.Text, d.Participant.Text = strings.TrimSpace(text(c.id)), strings.TrimSpace(text(c.participant))
	d.Asking, d.Deal = row.Cell(c.asking), presentCell{row.Cell(c.deal), c.deal >= 0}
	if price := row.Cell(c.dealPrice); dealSaid(d.Deal.Cell) == saidYes && dealSaid(price) == saidPrice {
		d.Deal.Cell = price
	}
	d.Terms.present, d.ParetoOptimal.present = c.terms >= 0, c.paretoOptimal >= 0
	if !row.Cell(c.currency).Blank() {
		d.Currency = text(c.currency)
	}
	return d, nil
}
