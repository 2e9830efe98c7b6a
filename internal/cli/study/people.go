package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/people"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
)

func hasPerson(c experiment.Condition) bool {
	return c.Seller.Agent == guest.Person || c.Buyer.Agent == guest.Person
}

// readPeople reads what participants are shown, and how they come and go.
func (r *reader) readPeople(n *yaml.Node) error {
	s := &r.People
	*s = people.Defaults(r.Wording)
	language := s.Texts.Language
	var recruiter, currency string
	var texts, bonus *yaml.Node
	var own people.Recruiter
	err := keys{
		"recruiter": oneOf(&recruiter, "recruiter", slices.Sorted(maps.Keys(people.Recruiters))...),
		"id":        text(&own.ID), "keep": textList(&own.Keep), "secret": text(&own.Secret),
		"codes": byWayOut(&own.Codes), "exits": byWayOut(&own.Exits),
		"language": oneOf(&language, "language", people.Languages()...), "texts": keep(&texts), "checks": r.readChecks,
		"bonus": keep(&bonus), "currency": text(&currency),
		"wait": duration(&s.Wait), "idle": duration(&s.Idle), "typing": number(&s.Typing, 0, 1000),
		"stand_in": r.strategyName(&s.StandIn), "arrivals_per_minute": whole(&s.ArrivalsPerMinute, 1, 100_000),
	}.read(n)
	if err != nil {
		return err
	}
	if language != s.Texts.Language {
		r.files.Warn(`the pages are in %s, and the agents' words and the survey are not; add "wording: %[1]s"`, language)
	}
	s.Texts = people.Builtin(language)
	if err := r.readTexts(texts); err != nil {
		return err
	}
	if err := r.readBonus(bonus, currency); err != nil {
		return at(cmp.Or(bonus, n), err)
	}
	s.Recruiter, err = recruiterFrom(recruiter, own)
	if hasNoPayee := s.ID == "" && s.Codes["complete"] != ""; err == nil && s.Bonus > 0 && hasNoPayee {
		err = errors.New(`with one code for all and no "id", nobody could be paid their bonus; name a recruiter or an id`)
	}
	return at(n, err)
}

func (r *reader) readBonus(n *yaml.Node, currency string) (err error) {
	s := &r.People
	s.Currency, err = r.files.Currency(currency)
	if n == nil || err != nil {
		return err
	}
	bonus, err := amount.Reader{}.Require(table.Cell{Text: n.Value}, s.Currency)
	if _, isForeign := errors.AsType[*amount.CurrencyError](err); isForeign {
		return fmt.Errorf(`bonus: %w; name its "currency"`, err)
	}
	if err != nil || !bonus.Valid || bonus.Amount < 0 {
		return wrongType(n, "the most that a bonus can be, such as 2.00")
	}
	s.Bonus = bonus.Amount
	return nil
}

// recruiterFrom lays a study's own settings over a named recruiter's.
func recruiterFrom(name string, own people.Recruiter) (people.Recruiter, error) {
	known := people.Recruiters[name]
	own.ID, own.Secret = cmp.Or(own.ID, known.ID), cmp.Or(own.Secret, known.Secret)
	own.Keep = append(own.Keep, known.Keep...)
	switch {
	case name == "sona" && !strings.Contains(own.Exits["complete"], "$ID"):
		return own, errors.New(`for SONA, give its completion address as "complete" under "exits", ending in survey_code=$ID`)
	case name == "prolific" && own.Codes["complete"] == "":
		return own, errors.New(`for Prolific, give the study's completion code as "complete" under "codes"`)
	case name == "prolific":
		exits := map[string]string{}
		for way := range own.Codes {
			exits[way] = people.ProlificExit
		}
		maps.Copy(exits, own.Exits)
		own.Exits = exits
	}
	return own, own.Validate()
}

func byWayOut(into *map[string]string) func(*yaml.Node) error {
	known := keys{}
	for _, way := range people.WaysOut {
		known[way] = func(n *yaml.Node) error {
			var value string
			err := text(&value)(n)
			if value != "" {
				(*into)[way] = value
			}
			return cmp.Or(err, checkForComment(n))
		}
	}
	*into = map[string]string{}
	return known.read
}

func (r *reader) readTexts(n *yaml.Node) error {
	known := keys{}
	for name := range r.People.Texts.ByName {
		known[name] = func(n *yaml.Node) (err error) {
			var words string
			if err := cmp.Or(text(&words)(n), checkForComment(n)); err != nil {
				return err
			}
			r.People.Texts, err = r.People.Texts.With(name, words)
			return err
		}
	}
	return known.read(n)
}

func (r *reader) readChecks(list *yaml.Node) error {
	r.People.Checks = []people.Check{}
	for _, n := range items(list) {
		var check people.Check
		known := keys{"question": text(&check.Question), "options": textList(&check.Options), "answer": text(&check.Answer)}
		if err := known.read(n); err != nil {
			return err
		}
		if err := check.Validate(); err != nil {
			return at(n, err)
		}
		r.People.Checks = append(r.People.Checks, check)
	}
	return nil
}

// duration needs a unit, since a bare 5 could be seconds or minutes.
func duration(into *time.Duration) func(*yaml.Node) error {
	return func(n *yaml.Node) (err error) {
		*into, err = time.ParseDuration(n.Value)
		if err != nil || *into < time.Second || *into > 24*time.Hour {
			return wrongType(n, "a time from 1s to 24h, such as 90s or 5m")
		}
		return nil
	}
}
