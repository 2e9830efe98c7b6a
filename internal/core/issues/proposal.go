package issues

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

// Reader reads one role's proposals. It allows for layout, and refuses whatever could mean two things.
type Reader struct {
	game terms.Game
	role dialogue.Role
	// heading matches an issue's name where its part of a proposal begins.
	heading *regexp.Regexp
	// bracketed matches "<rent: $900>", as small models shorten a proposal's element.
	bracketed *regexp.Regexp
	names     *regexp.Regexp
}

const (
	decoration = " \t\r\n*`\"'“”「」"
	separators = ";,；、。."
)

// NewReader needs only the public part of a game.
func NewReader(g terms.Game, role dialogue.Role) Reader {
	names := make([]string, len(g.Issues))
	for i, issue := range g.Issues {
		names[i] = regexp.QuoteMeta(issue.Name)
	}
	issueAndColon := `(` + strings.Join(names, "|") + `)[ *]*[:=：]`
	return Reader{
		game: g, role: role, names: namesPattern(g),
		heading:   regexp.MustCompile(`(?i)(?:^|[;,\n；、。]|\.\s)[\s*•-]*` + issueAndColon),
		bracketed: regexp.MustCompile(`(?i)<\s*(` + issueAndColon + `[^<>]*)>`),
	}
}

// Proposal reads "issue: option; issue: option".
func (r Reader) Proposal(text string) (terms.Deal, error) {
	headings := r.heading.FindAllStringSubmatchIndex(text, -1)
	if len(headings) == 0 || strings.Trim(text[:headings[0][0]], decoration) != "" {
		example := r.game.Issues[0].Name + ":"
		return nil, fmt.Errorf("the proposal must start with the name of an issue and a colon, such as %q", example)
	}
	parts := make([]part, len(headings))
	for i, at := range headings {
		end := len(text)
		if i+1 < len(headings) {
			end = headings[i+1][0]
		}
		parts[i] = part{text[at[2]:at[3]], text[at[1]:end]}
	}
	return r.deal(parts)
}

// untagged returns the whole deal that some lines of talk spell out in a proposal's form, or nil.
func (r Reader) untagged(talk string) terms.Deal {
	var listed []string
	for line := range strings.Lines(talk) {
		if at := r.heading.FindStringIndex(line); at != nil {
			listed = append(listed, line[at[0]:])
		}
	}
	deal, _ := r.Proposal(strings.Join(listed, "")) // anything less is only talk
	return deal
}

// Terms reads an option for each issue, by its name.
func (r Reader) Terms(byIssue map[string]string) (terms.Deal, error) {
	var parts []part
	for _, issue := range slices.Sorted(maps.Keys(byIssue)) {
		parts = append(parts, part{issue, byIssue[issue]})
	}
	return r.deal(parts)
}

type part struct{ issue, option string }

// deal names every problem, since there is only one more try.
func (r Reader) deal(parts []part) (terms.Deal, error) {
	var problems []string
	deal, isGiven := make(terms.Deal, len(r.game.Issues)), make([]bool, len(r.game.Issues))
	for _, p := range parts {
		var err error
		issue := slices.IndexFunc(r.game.Issues, func(i terms.Issue) bool { return strings.EqualFold(i.Name, p.issue) })
		switch {
		case issue < 0:
			err = fmt.Errorf("there is no issue %.40q", p.issue)
		case isGiven[issue]:
			return nil, fmt.Errorf("the proposal has %s twice", p.issue)
		default:
			isGiven[issue] = true
			deal[issue], err = r.Option(issue, p.option)
		}
		if err != nil {
			problems = append(problems, err.Error())
		}
	}
	for issue, given := range isGiven {
		if !given {
			problems = append(problems, "the proposal leaves out "+r.game.Issues[issue].Name)
		}
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("%.2000s", strings.Join(problems, "; "))
	}
	return deal, nil
}

// Option reads one of an issue's options.
func (r Reader) Option(index int, text string) (int, error) {
	issue, text := r.game.Issues[index], strings.TrimSpace(text)
	if issue.Units > 0 {
		option, err := r.division(index, text)
		if err != nil {
			return 0, fmt.Errorf("for %s, %w", issue.Name, err)
		}
		return option, nil
	}
	if exact := slices.Index(issue.Options, text); exact >= 0 {
		return exact, nil
	}
	alike := optionsThatAre(plain(text), issue.Options, plain)
	if len(alike) == 0 {
		alike = optionsThatAre(plain(text), issue.Options, bareNumber)
	}
	if len(alike) != 1 {
		options := strings.Join(issue.Options, " | ")
		return 0, fmt.Errorf("%.60q is not an option for %s, which has: %.600s", text, issue.Name, options)
	}
	return alike[0], nil
}

func optionsThatAre(text string, options []string, reduced func(string) string) (found []int) {
	for option, label := range options {
		if text != "" && reduced(label) == text {
			found = append(found, option)
		}
	}
	return found
}

var numberWithUnit = regexp.MustCompile(`^\p{Sc}?(\d+(?:\.\d+)?) ?[\pL%\p{Sc}]*$`)

// bareNumber is 900 for "$900" and 12 for "12 months", and empty for an option that says more.
func bareNumber(label string) string {
	if match := numberWithUnit.FindStringSubmatch(plain(label)); match != nil {
		return match[1]
	}
	return ""
}

var thousands = regexp.MustCompile(`(\d),(\d{3})\b`)

// plain drops what does not change a name.
func plain(text string) string {
	text = strings.TrimLeft(strings.TrimRight(text, decoration+separators), decoration)
	return thousands.ReplaceAllString(strings.ToLower(strings.Join(strings.Fields(text), " ")), "$1$2")
}

// form shows how a proposal is written, with no deal in it to anchor on.
func form(g terms.Game) string {
	parts := make([]string, len(g.Issues))
	for i, issue := range g.Issues {
		parts[i] = issue.Name + ": " + OptionForm(g, i)
	}
	return strings.Join(parts, "; ")
}

// OptionForm shows how an issue's option is written, with capitals for what is to be filled in.
func OptionForm(g terms.Game, issue int) string {
	if g.Issues[issue].Units > 0 {
		return fmt.Sprintf("%s NUMBER, %s NUMBER", g.Parties[0].Name, g.Parties[1].Name)
	}
	return "OPTION"
}
