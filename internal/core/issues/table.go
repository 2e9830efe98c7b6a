package issues

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// The lines of the wording's terms_table.
const (
	evenDivisionLine = iota
	divisionLine
	optionsLine
	optionLine
)

// Table writes out a party's points, an issue to a line. A division is given by the party's own share.
func Table(w prompt.Wording, seat *terms.Seat) (_ string, err error) {
	forms, values := w.Lines("terms_table"), prompt.Values{"ROLE": seat.Name}
	write := func(line int) string {
		text, expandErr := prompt.Expand(forms[line], values)
		err = cmp.Or(err, expandErr)
		return text
	}
	var lines []string
	for i, issue := range seat.Issues {
		points, each := slices.Clone(seat.Points[i]), []string{}
		if seat.Index == 1 && issue.Units > 0 {
			slices.Reverse(points)
		}
		values["ISSUE"], values["UNITS"] = issue.Name, strconv.Itoa(issue.Units)
		line := optionsLine
		switch {
		case issue.Units == 0:
			for option, label := range issue.Options {
				values["OPTION"], values["POINTS"] = label, Points(points[option])
				each = append(each, write(optionLine))
			}
			values["OPTIONS"] = strings.Join(each, "; ")
		case risesEvenly(points):
			line, values["POINTS"] = evenDivisionLine, Points(points[1])
		default:
			for _, p := range points {
				each = append(each, Points(p))
			}
			line, values["POINTS"] = divisionLine, strings.Join(each, ", ")
		}
		lines = append(lines, write(line))
	}
	return strings.Join(lines, "\n"), err
}

func risesEvenly(points []float64) bool {
	for count, p := range points {
		if math.Abs(p-float64(count)*points[1]) > 1e-9 {
			return false
		}
	}
	return true
}
