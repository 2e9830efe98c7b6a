// Package roster keeps, in a run's file, who took part in a study and how far each one got.
// It alone has their recruiters' ids. A trial knows a person by a random name.
package roster

import (
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// Stage is the page that a person is on.
type Stage string

// The stages, in order.
const (
	Instructions Stage = "instructions"
	Check        Stage = "check"
	Waiting      Stage = "waiting"
	Brief        Stage = "brief"
	Bargaining   Stage = "bargaining"
	Survey       Stage = "survey"
	Done         Stage = "done"
)

// Ending is why a person's bargaining is over.
type Ending string

// The endings. Only a complete negotiation has an outcome: no other ending is a no-deal.
const (
	Complete    Ending = "complete"
	Quit        Ending = "quit"
	Idle        Ending = "idle"
	PartnerLeft Ending = "partner_left"
	Fault       Ending = "fault"
	NoPartner   Ending = "no_partner"
	Full        Ending = "full"
)

// IsOwnDoing reports whether the person dropped out, and was not let down.
func (e Ending) IsOwnDoing() bool { return e == Quit || e == Idle }

// The flags on a person's turn whose words may not be their own.
const (
	Pasted  agent.Flag = "pasted"
	FewKeys agent.Flag = "few_keys"
)

// Person is one participant, from their consent onwards.
type Person struct {
	Name string `json:"name"`
	// Token is the secret in the address of their page.
	Token string `json:"token"`
	// ID is their recruiter's, and Parameters are the others that their link had and the study keeps.
	ID         string            `json:"id,omitempty"`
	Parameters map[string]string `json:"parameters,omitempty"`

	// Consent is a digest of the text that they agreed to.
	Consent string    `json:"consent"`
	Began   time.Time `json:"began"`
	Ended   time.Time `json:"ended,omitzero"`

	Stage      Stage `json:"stage"`
	CheckTries int   `json:"check_tries,omitempty"`
	// Condition is set when they are assigned, and Trial and Role when they are seated.
	Condition string         `json:"condition,omitempty"`
	Trial     experiment.Key `json:"trial,omitzero"`
	Role      dialogue.Role  `json:"role,omitempty"`

	Ending  Ending `json:"ending,omitempty"`
	Answers []*int `json:"answers,omitempty"`
	// Bonus is in minor units of the Currency.
	Bonus    dialogue.Money    `json:"bonus_minor,omitempty"`
	Currency dialogue.Currency `json:"currency,omitempty"`
	Code     string            `json:"code,omitempty"`
}

// Venue is what a server must remember across a restart, besides its people.
type Venue struct {
	// Secret is in the link to the researcher's page.
	Secret   string `json:"secret"`
	JoinCode string `json:"join_code"`
	// SpentBudget is the latest budget that has run out, in dollars.
	SpentBudget float64 `json:"spent_budget,omitempty"`
	// ShowsResults lets a class see every pair's deal, and the limits.
	ShowsResults bool `json:"shows_results,omitempty"`
}

// Roster is the people of one run.
type Roster struct{ db *sql.DB }

// Open opens the roster of a run that exists. With no path, it opens one that is not stored.
func Open(path string) (*Roster, error) {
	options := "mode=rw&_txlock=immediate&_pragma=synchronous(normal)"
	if path == "" {
		options = "mode=memory"
	}
	db, err := rundb.Connect(path, options)
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec(rundb.PeopleTables); err != nil {
		return nil, errors.Join(fmt.Errorf("%s cannot be written: %w", path, err), db.Close())
	}
	return &Roster{db}, nil
}

// Close releases the file.
func (r *Roster) Close() error { return r.db.Close() }

// Read returns a run's people in the order in which they came, and changes nothing.
func Read(path string) ([]Person, error) {
	db, err := rundb.Connect(path, rundb.ToRead)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if exists, err := rundb.HasTable(db, "people"); !exists {
		return nil, err
	}
	return (&Roster{db}).People()
}

// People returns everyone, in the order in which they came.
func (r *Roster) People() ([]Person, error) { return queryPeople(r.db, "ORDER BY rowid") }

func queryPeople(db rundb.Querier, clauses string, args ...any) (people []Person, err error) {
	err = rundb.Each(db, func(rows *sql.Rows) error {
		people = append(people, Person{})
		return rows.Scan(rundb.InJSON(&people[len(people)-1]))
	}, "SELECT person FROM people "+clauses, args...)
	if err != nil {
		return nil, fmt.Errorf("the run's people cannot be read: %w", err)
	}
	return people, nil
}

// Save stores all of the people, or none.
func (r *Roster) Save(people ...*Person) error {
	return rundb.Transact(r.db, func(tx *sql.Tx) error {
		for _, p := range people {
			const upsert = "INSERT INTO people VALUES (?, ?) ON CONFLICT DO UPDATE SET person = excluded.person"
			if _, err := tx.Exec(upsert, p.Name, rundb.InJSON(p)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Venue returns the one that was saved, or else the zero Venue.
func (r *Roster) Venue() (v Venue, err error) {
	err = r.db.QueryRow("SELECT coalesce((SELECT venue FROM venue), '{}')").Scan(rundb.InJSON(&v))
	return v, err
}

// SaveVenue replaces the venue.
func (r *Roster) SaveVenue(v Venue) error {
	_, err := r.db.Exec("INSERT OR REPLACE INTO venue (rowid, venue) VALUES (1, ?)", rundb.InJSON(&v))
	return err
}
