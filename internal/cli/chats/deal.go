package chats

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/haggle/haggle/internal/plumbing/table"
)

// said is what a cell says of a deal. Among a dialogue's rows, the greatest counts.
type said int

const (
	saidNothing said = iota
	saidOtherWords
	saidNo
	saidYes
	saidPrice
)

var (
	yesWords = []string{"yes", "y", "true", "t", "deal", "agreed", "agreement", "accepted", "sold", "成立"}
	noWords  = []string{
		"no", "n", "false", "f", "nodeal", "noagreement", "breakdown", "impasse", "timeout", "rejected", "failed", "不成立",
	}
)

// dealSaid takes a bare 1 for yes. If the price really was 1, the turns show that.
func dealSaid(cell table.Cell) said {
	number, notNumber := strconv.ParseFloat(cmp.Or(cell.Number, strings.TrimSpace(cell.Text)), 64)
	switch word := table.Simplify(cell.Text); {
	case cell.Blank() || word == "":
		return saidNothing
	case notNumber == nil && number == 1, slices.Contains(yesWords, word):
		return saidYes
	case notNumber == nil && number <= 0, slices.Contains(noWords, word):
		return saidNo
	case strings.ContainsFunc(word, unicode.IsDigit):
		return saidPrice
	}
	return saidOtherWords
}
