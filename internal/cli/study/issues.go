package study

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/terms"
)

// scoredIssue is an issue with each party's points for it.
type scoredIssue struct {
	terms.Issue
	points [2][]float64
	// Only an issue from a LAMEN file has these fields.
	weights      *[2]float64
	descriptions [2]string
}

func (r *reader) readIssues(g *terms.Game, list []*yaml.Node) error {
	all := make([]scoredIssue, len(list))
	for i, n := range list {
		read := readIssue
		if n.Kind == yaml.ScalarNode || valueOf("file", n) != nil {
			read = r.readLAMENIssue
		}
		if err := read(g, &all[i], n); err != nil {
			return at(n, err)
		}
	}
	applyWeights(all)
	for _, issue := range all {
		g.Issues = append(g.Issues, issue.Issue)
		for side := range g.Parties {
			p := &g.Parties[side]
			p.Points, p.Brief = append(p.Points, issue.points[side]), strings.TrimSpace(p.Brief+"\n"+issue.descriptions[side])
		}
	}
	return nil
}

func readIssue(g *terms.Game, issue *scoredIssue, n *yaml.Node) error {
	var table *yaml.Node
	if err := (keys{
		"name": text(&issue.Name), "options": labels(&issue.Options), "units": whole(&issue.Units, 1, 999),
		"points": keep(&table),
	}).read(n); err != nil {
		return err
	}
	if hasOneKind := (issue.Units > 0) != (issue.Options != nil); table == nil || !hasOneKind {
		return errors.New(`an issue needs a "name", "points" for each party, and either "options" or "units"`)
	}
	return byParty(g, table, func(side int, n *yaml.Node) (err error) {
		if issue.Units > 0 {
			issue.points[side], err = pointsByUnits(n, issue.Units, side)
		} else {
			issue.points[side], err = pointsByOption(n, issue.Options)
		}
		return err
	})
}

func labels(into *[]string) func(*yaml.Node) error {
	return func(list *yaml.Node) (err error) {
		if list.Kind != yaml.SequenceNode {
			return wrongType(list, "a list")
		}
		*into = make([]string, len(list.Content))
		for i, n := range list.Content {
			if i > 0 && isSplitAmount(list.Content[i-1], n) {
				return at(n, fmt.Errorf("a comma has split %s,%s in two; put quotes round it", list.Content[i-1].Value, n.Value))
			}
			err = cmp.Or(err, text(&(*into)[i])(n))
		}
		return err
	}
}

var groupedAmount = regexp.MustCompile(`(?:^|\D)\d{1,3},\d{3}(?:\D|$)`)

// isSplitAmount finds [$900, $1,000], which YAML reads as three items.
func isSplitAmount(first, second *yaml.Node) bool {
	areJoined := first.Line == second.Line && second.Column == first.Column+utf8.RuneCountInString(first.Value)+1
	hasSymbol := strings.Trim(first.Value, "0123456789") != ""
	looksGrouped := hasSymbol || strings.HasPrefix(second.Value, "0")
	return areJoined && looksGrouped && groupedAmount.MatchString(first.Value+","+second.Value)
}

func pointsByOption(n *yaml.Node, options []string) (all []float64, err error) {
	all = make([]float64, len(options))
	read := func(i int, n *yaml.Node) error { return points(&all[i])(n) }
	switch given := len(n.Content); {
	case n.Kind == yaml.MappingNode:
		return all, eachNamed(n, "option", options, read)
	case n.Kind != yaml.SequenceNode:
		return nil, wrongType(n, "a list of points, one for each option")
	case given != len(options):
		return nil, fmt.Errorf("there are %d options and points for %d; each option needs its own", len(options), given)
	}
	for i := 0; err == nil && i < len(options); i++ {
		err = read(i, n.Content[i])
	}
	return all, err
}

// pointsByUnits reads a unit's worth, or the points for 0, 1, 2… units. Both count the party's own share.
func pointsByUnits(n *yaml.Node, units, side int) (all []float64, err error) {
	counts := make([]string, units+1)
	for count := range counts {
		counts[count] = strconv.Itoa(count)
	}
	if n.Kind == yaml.ScalarNode {
		var each float64
		err = points(&each)(n)
		for count := range counts {
			all = append(all, each*float64(count))
		}
	} else {
		all, err = pointsByOption(n, counts)
	}
	if side == 1 {
		slices.Reverse(all)
	}
	return all, err
}
