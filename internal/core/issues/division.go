package issues

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/terms"
)

var betweenShares = regexp.MustCompile(`[,;/、；\n]| and `)

// division returns how many units the first party gets.
func (r Reader) division(issue int, text string) (int, error) {
	units, names := r.game.Issues[issue].Units, [2]string{r.game.Parties[0].Name, r.game.Parties[1].Name}
	for option := range units + 1 {
		if strings.EqualFold(text, r.game.Option(issue, option)) {
			return option, nil
		}
	}
	unclear := fmt.Errorf("%.60q does not say in digits how many the %s gets and how many the %s gets",
		text, names[0], names[1])
	shares := [2]int{-1, -1}
	for _, clause := range betweenShares.Split(r.markNames(plain(text)), -1) {
		if strings.TrimSpace(clause) == "" {
			continue
		}
		side, count, err := r.share(clause)
		if err != nil || shares[side] >= 0 {
			return 0, unclear
		}
		shares[side] = count
	}
	switch {
	case min(shares[0], shares[1]) < 0:
		return 0, unclear
	case shares[0]+shares[1] != units:
		return 0, fmt.Errorf("%d and %d do not add up to the %d units that there are", shares[0], shares[1], units)
	}
	return shares[0], nil
}

// nameMarks stand for the parties' whole names, so that no word of "Firm I" or "Player 2"
// is taken for a pronoun or a share.
var nameMarks = [2]string{"<first>", "<second>"}

// namesPattern tries the longer name first, since it may hold the shorter.
// Either may end in a stop, as "Acme Inc." does.
func namesPattern(g terms.Game) *regexp.Regexp {
	longer, shorter := plain(g.Parties[0].Name), plain(g.Parties[1].Name)
	if len(longer) < len(shorter) {
		longer, shorter = shorter, longer
	}
	either := regexp.QuoteMeta(longer) + `|` + regexp.QuoteMeta(shorter)
	return regexp.MustCompile(`(^|[^\pL\pN])(` + either + `)\.?($|[^\pL\pN])`)
}

func (r Reader) markNames(text string) string {
	return r.names.ReplaceAllStringFunc(text, func(found string) string {
		parts, mark := r.names.FindStringSubmatch(found), nameMarks[1]
		if parts[2] == plain(r.game.Parties[0].Name) {
			mark = nameMarks[0]
		}
		return parts[1] + mark + parts[3]
	})
}

// Only words of getting may stand beside a name: "I give 2" is refused, not read as "I get 2".
var gettingWords = strings.Fields("get gets take takes keep keeps for to the unit units pack packs")

var errNoShare = errors.New("not one party and one number")

// share reads such as "tenant 2", "2 for the tenant" or "you get 2".
func (r Reader) share(clause string) (side, count int, err error) {
	var sides, counts []int
	separates := func(c rune) bool { return strings.ContainsRune(decoration+":=", c) }
	for _, word := range strings.FieldsFunc(clause, separates) {
		named := r.partiesCalled(word)
		switch n, err := strconv.ParseUint(word, 10, 16); {
		case err == nil:
			counts = append(counts, int(n))
		case slices.Contains(gettingWords, word):
		case len(named) == 1:
			sides = append(sides, named[0])
		case len(named) == 0:
			return 0, 0, errNoShare
		}
	}
	sides = slices.Compact(sides)
	if len(sides) != 1 || len(counts) != 1 {
		return 0, 0, errNoShare
	}
	return sides[0], counts[0], nil
}

func (r Reader) partiesCalled(word string) (sides []int) {
	switch word {
	case "i", "me":
		return []int{SideOf(r.role)}
	case "you":
		return []int{SideOf(r.role.Other())}
	}
	for side, party := range r.game.Parties {
		if word == nameMarks[side] || slices.Contains(strings.Fields(plain(party.Name)), word) {
			sides = append(sides, side)
		}
	}
	return sides
}
