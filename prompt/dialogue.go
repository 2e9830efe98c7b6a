package prompt

import (
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// Speaker returns what the wording calls a role: "Seller" or "Buyer" in English.
func (w Wording) Speaker(role dialogue.Role) string {
	if role == dialogue.Seller {
		return w.Lines("speakers")[0]
	}
	return w.Lines("speakers")[1]
}

// Script writes turns as "Seller: text", one line each. Line breaks inside a
// turn become spaces, so that no speaker can forge the other's line.
func (w Wording) Script(turns []dialogue.Turn) string {
	names := map[dialogue.Role]string{dialogue.Seller: w.Speaker(dialogue.Seller), dialogue.Buyer: w.Speaker(dialogue.Buyer)}
	lines := make([]string, len(turns))
	for i, turn := range turns {
		lines[i] = names[turn.Role] + ": " + strings.Join(strings.Fields(turn.Text), " ")
	}
	return strings.Join(lines, "\n")
}
