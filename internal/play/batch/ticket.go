package batch

import (
	"fmt"
	"strings"
	"time"
)

// Ticket is all that a stored call needs to be matched with its result by another process.
type Ticket struct {
	Batch       Batch
	Line        int
	HasOurLimit bool
}

const ticketForm = "%s at %d, round %d, line %d of %d, limited %t"

// String returns the form that is stored. The provider's ID comes last, once it is known.
func (t Ticket) String() string {
	b := t.Batch
	return fmt.Sprintf(ticketForm+"; %s", b.Name, b.Time.Unix(), b.Round, t.Line, b.Size, t.HasOurLimit, b.ID)
}

// ReadTicket reads what [Ticket.String] wrote.
func ReadTicket(text string) (t Ticket, isOne bool) {
	var seconds int64
	b := &t.Batch
	text, b.ID, _ = strings.Cut(text, "; ")
	_, err := fmt.Sscanf(text, ticketForm, &b.Name, &seconds, &b.Round, &t.Line, &b.Size, &t.HasOurLimit)
	b.Time = time.Unix(seconds, 0)
	return t, err == nil
}
