package people

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/metrics/pareto"
	"github.com/haggle/haggle/prompt"
	"github.com/haggle/haggle/terms"
)

// Settings are a study's "people" keys. All but StandIn, which adds an arm, may change when it is served again.
type Settings struct {
	Recruiter
	Texts Texts
	// Checks replace the built-in questions. An empty list that is not nil asks none.
	Checks []Check
	// Bonus is for gaining the whole surplus, in minor units of the Currency.
	Bonus    dialogue.Money
	Currency dialogue.Currency
	// Wait is how long a person waits for another, and Idle how long either side may take over a move.
	Wait, Idle time.Duration
	// Typing is the characters a second at which a program seems to write. Zero shows its moves at once.
	Typing float64
	// StandIn is the strategy that takes the seat of a partner who does not come, if any does.
	StandIn           string
	ArrivalsPerMinute int
	IsClass           bool
}

// Defaults returns the settings of a study that gives none. Its language follows the wording.
func Defaults(wording prompt.Wording) Settings {
	s := Settings{Texts: builtin["en"], Wait: 5 * time.Minute, Idle: 5 * time.Minute, Typing: 15, ArrivalsPerMinute: 600}
	if japanese, _ := prompt.Builtin("ja"); wording.Speaker(dialogue.Seller) == japanese.Speaker(dialogue.Seller) {
		s.Texts = builtin["ja"]
	}
	return s
}

// Recruiter says how people come and go.
type Recruiter struct {
	// ID names the link's parameter that has a person's id, and Keep the others to store.
	ID   string
	Keep []string
	// Secret names one of those that only the person knows. With it, they can go on in another browser.
	Secret string
	// Codes and Exits have the completion code and the address to return to, for each of [WaysOut].
	Codes, Exits map[string]string
}

// The ways out of a study.
const (
	complete    = "complete"
	interrupted = "interrupted"
	stopped     = "stopped"
	declined    = "declined"
)

// WaysOut lists them.
var WaysOut = []string{complete, interrupted, stopped, declined}

// Recruiters has the conventions of those that are known by name.
var Recruiters = map[string]Recruiter{
	"prolific": {ID: "PROLIFIC_PID", Keep: []string{"STUDY_ID", "SESSION_ID"}, Secret: "SESSION_ID"},
	"sona":     {ID: "id"},
}

// ProlificExit is the address that takes a completion code.
const ProlificExit = "https://app.prolific.com/submissions/complete?cc=$CODE"

// wayOut groups the endings. Someone who was let down leaves as if complete, unless the study has a way for them.
func (r Recruiter) wayOut(ending roster.Ending) string {
	switch {
	case ending.IsOwnDoing():
		return stopped
	case ending != roster.Complete && r.Codes[interrupted]+r.Exits[interrupted] != "":
		return interrupted
	}
	return complete
}

var exitPlaceholder = regexp.MustCompile(`\$\w+`)

// exit returns a way out's address for a person, or nothing if it has none.
func (r Recruiter) exit(way string, p roster.Person) string {
	return exitPlaceholder.ReplaceAllStringFunc(r.Exits[way], func(found string) string {
		own := map[string]string{"$ID": p.ID, "$CODE": p.Code}
		return url.QueryEscape(cmp.Or(own[found], p.Parameters[found[1:]]))
	})
}

// Validate reports what would strand a person at the end, or hand out a code that was not earned.
func (r Recruiter) Validate() error {
	if r.Secret != "" && (r.ID == "" || !slices.Contains(r.Keep, r.Secret)) {
		return fmt.Errorf(`the secret %s needs an "id", and must be listed in "keep"`, r.Secret)
	}
	if r.Codes[declined] != "" && r.Codes[declined] == r.Codes[complete] {
		return errors.New("anyone can decline, so that code must differ from the complete one")
	}
	for _, way := range WaysOut {
		if err := r.validateExit(r.Exits[way]); err != nil {
			return fmt.Errorf("the exit for %s: %w", way, err)
		}
	}
	return nil
}

func (r Recruiter) validateExit(exit string) error {
	if exit == "" {
		return nil
	}
	address, err := url.Parse(exit)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" {
		return errors.New("it must be an address that starts with https://")
	}
	known := append([]string{"CODE"}, r.Keep...)
	if r.ID != "" {
		known = append(known, "ID")
	}
	for _, found := range exitPlaceholder.FindAllString(exit, -1) {
		if !slices.Contains(known, found[1:]) {
			return fmt.Errorf("it has %s, and can use only $%s", found, strings.Join(known, ", $"))
		}
	}
	return nil
}

// Tellings are what a person can be told that the other side is.
var Tellings = []string{"truth", "model", "person", "nothing"}

// Side returns a side for a person, who is told one of the [Tellings].
func Side(side experiment.Side, told string) experiment.Side {
	side.Agent, side.Settings, side.Persona = guest.Person, "", ""
	if told != "" && told != "truth" {
		side.Settings = guest.Telling(told)
	}
	return side
}

// rolesOfPeople returns the roles that people play in a condition.
func rolesOfPeople(c experiment.Condition) []dialogue.Role {
	isOthers := func(role dialogue.Role) bool { return sides.Of(&c, role).Agent != guest.Person }
	return slices.DeleteFunc([]dialogue.Role{dialogue.Seller, dialogue.Buyer}, isOthers)
}

// standInSuffix names the arm in which a strategy replaces a partner who did not come.
const standInSuffix = "/stand-in"

// IsStandIn reports an arm that [Settings.Prepare] added.
func IsStandIn(c experiment.Condition) bool { return strings.HasSuffix(c.Name, standInSuffix) }

// Prepare returns a study's design as it is served. People are paid by their limits, so each is told theirs.
// A model that faces a person declares its moves.
func (s Settings) Prepare(d experiment.Design) experiment.Design {
	d.Kind, d.Conditions, d.Scenarios = guest.Study, slices.Clone(d.Conditions), slices.Clone(d.Scenarios)
	for i := range d.Scenarios {
		d.Scenarios[i] = d.Scenarios[i].WithLimits()
	}
	var standIns []experiment.Condition
	for i := range d.Conditions {
		c := &d.Conditions[i]
		for _, side := range []*experiment.Side{&c.Seller, &c.Buyer} {
			if sides.IsModel(*side) && len(rolesOfPeople(*c)) > 0 {
				side.Moves = agent.Declared
			}
		}
		if len(rolesOfPeople(*c)) == 2 && s.StandIn != "" {
			arm := *c
			arm.Name, arm.Factors = c.Name+standInSuffix, nil
			arm.Seller = experiment.Side{Strategy: s.StandIn, Target: c.Seller.Target, Limit: c.Seller.Limit}
			standIns = append(standIns, arm)
		}
	}
	d.Conditions = append(d.Conditions, standIns...)
	return d
}

// ForClass returns a study as a class plays it. Unless it pairs people already, they all
// play its first listing, or the game in which trading gains the most.
func ForClass(d experiment.Design, s Settings) (experiment.Design, Settings) {
	s.IsClass, s.Recruiter, s.Bonus = true, Recruiter{}, 0
	if len(d.Games) > 0 {
		s.StandIn = cmp.Or(s.StandIn, "trader")
	}
	s.StandIn = cmp.Or(s.StandIn, "fair-share")
	if slices.ContainsFunc(d.Conditions, func(c experiment.Condition) bool { return len(rolesOfPeople(c)) == 2 }) {
		return d, s
	}
	byJointGain := func(a, b dataset.Scenario) int {
		top := func(g *terms.Game) float64 { return pareto.TopJointGain(pareto.Frontier(*g)) }
		if len(d.Games) == 0 {
			return 0
		}
		return cmp.Compare(top(d.Games[a.ID]), top(d.Games[b.ID]))
	}
	student := Side(experiment.Side{}, "")
	return experiment.Design{
		Name: d.Name, Seed: d.Seed, Repeats: 1, MaxTurns: d.MaxTurns, Wording: d.Wording, Games: d.Games,
		Scenarios:  []dataset.Scenario{slices.MaxFunc(d.Scenarios, byJointGain)},
		Conditions: []experiment.Condition{{Name: "class", Seller: student, Buyer: student}},
	}, s
}
