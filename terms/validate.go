package terms

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/haggle/haggle/internal/core/frontier"
)

const (
	// Every option is a line of a prompt.
	mostOptions = 1000
	mostPoints  = 1e9
	// A report holds the whole frontier.
	mostOptimal = 1_000_000
)

// Validate reports why a game cannot be played or scored.
func (g Game) Validate() error {
	switch {
	case strings.TrimSpace(g.Name) == "":
		return errors.New("it has no name")
	case len(g.Issues) == 0:
		return errors.New("it has no issues")
	}
	names := make([]string, len(g.Issues))
	for i, issue := range g.Issues {
		if err := issue.validate(); err != nil {
			return &issueError{i, issue.Name, err}
		}
		names[i] = issue.Name
		if err := checkNames("issue", names[:i+1], ":=,;<>\n"); err != nil {
			return &issueError{i, issue.Name, err}
		}
	}
	err := cmp.Or(
		checkNames("party", []string{g.Parties[0].Name, g.Parties[1].Name}, ":,;/<>\n"),
		g.Parties[0].checkName(), g.Parties[1].checkName(),
		g.validateTable(g.Parties[0]), g.validateTable(g.Parties[1]))
	if err == nil && g.hasTooManyOptimalDeals() {
		err = fmt.Errorf("it passes the limit of %d Pareto-optimal scores; round its points, or drop an issue", mostOptimal)
	}
	return err
}

func (g Game) hasTooManyOptimalDeals() bool {
	deals := 1.0
	for _, issue := range g.Issues {
		deals *= float64(issue.size())
	}
	if deals <= mostOptimal {
		return false
	}
	_, fits := frontier.Exact(g.Parties[0].Points, g.Parties[1].Points, mostOptimal)
	return !fits
}

// checkName refuses one under which a share could go to the wrong side.
func (p Party) checkName() error {
	name := strings.ToLower(strings.TrimSpace(p.Name))
	isPronoun, isNumber := name == "i" || name == "me" || name == "you", strings.Trim(name, "0123456789") == ""
	if isPronoun || isNumber {
		const why = "a proposal uses I, me, you and numbers to divide an issue"
		return fmt.Errorf("the party %q needs another name, since %s", p.Name, why)
	}
	return nil
}

func (i Issue) validate() error {
	switch {
	case i.Units != 0 && len(i.Options) > 0:
		return errors.New("it has both options and units; give it one")
	case i.Units < 0 || i.size() < 2 || i.size() > mostOptions:
		return fmt.Errorf("give it 2 to %d options, or 1 to %d units to divide", mostOptions, mostOptions-1)
	}
	return checkNames("option", i.Options, ";<>\n")
}

// checkNames wants names that a proposal can spell out and tell apart.
func checkNames(kind string, names []string, reserved string) error {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		folded := strings.ToLower(strings.Join(strings.Fields(name), " "))
		switch at := strings.IndexAny(name, reserved); {
		case folded == "":
			return fmt.Errorf("every %s needs a name", kind)
		case !utf8.ValidString(name):
			return fmt.Errorf("the %s %q is not UTF-8", kind, name)
		case at >= 0:
			return fmt.Errorf("the %s %q has %q, which a proposal uses as punctuation", kind, name, name[at])
		case seen[folded]:
			return fmt.Errorf("the %s %q is there twice", kind, name)
		}
		seen[folded] = true
	}
	return nil
}

func (g Game) validateTable(p Party) error {
	isUsable := func(points float64) bool { return math.Abs(points) <= mostPoints }
	if len(p.Points) != len(g.Issues) {
		return fmt.Errorf("the %s's table covers %d issues, and the game has %d", p.Name, len(p.Points), len(g.Issues))
	}
	for i, issue := range g.Issues {
		if len(p.Points[i]) != issue.size() {
			return &issueError{i, issue.Name,
				fmt.Errorf("the %s has points for %d options, and there are %d", p.Name, len(p.Points[i]), issue.size())}
		}
		for _, points := range p.Points[i] {
			if !isUsable(points) {
				return &issueError{i, issue.Name,
					fmt.Errorf("the %s's points must be numbers within ±%g", p.Name, mostPoints)}
			}
		}
	}
	if !isUsable(p.BATNA) {
		return fmt.Errorf("the %s's BATNA must be a number within ±%g", p.Name, mostPoints)
	}
	return nil
}

type issueError struct {
	index int
	name  string
	cause error
}

func (e *issueError) Error() string {
	return fmt.Sprintf("issue %s: %v", cmp.Or(e.name, fmt.Sprint(e.index+1)), e.cause)
}

// Issue lets the reader of a study file add the issue's line.
func (e *issueError) Issue() int { return e.index }
