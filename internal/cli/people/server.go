// Package people serves a study in which people take part, each in a browser.
//
// One lock covers every person and table, so an assignment sees all the others. A change is
// stored before it is shown. A table that waits for a person is only its stored moves.
package people

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/cli/hosting"
)

// The limits that no study changes.
const (
	longestMessage = 1000 // characters
	mostPeople     = 50_000
	// A person may post so often a second, after a burst, and have so many pages open.
	postsPerSecond, postsAtOnce, mostOpenPages = 2, 30, 8
	// After so many tables in a row have faulted, nobody is let in for a while.
	faultsToClose, closedFor = 5, time.Minute
)

// Server is a study that is being served.
type Server struct {
	run        hosting.Run
	settings   Settings
	conditions map[string]experiment.Condition
	// withoutPeople names the conditions that agents play alone.
	withoutPeople []string
	commonValues  []string
	roster        *roster.Roster
	// arrivals paces new participants, and guesses the wrong join codes.
	arrivals, guesses *rate.Limiter

	// ctx ends when the server is closed, or its file fails.
	ctx     context.Context
	stop    context.CancelCauseFunc
	working sync.WaitGroup

	mu            sync.Mutex
	venue         roster.Venue
	people        []*person
	byToken, byID map[string]*person
	tables        map[experiment.Key]*table
	lobby         []*person
	faultsInARow  int
	latestFault   time.Time
	nextVersion   int64
	// beside has the trials with no person that have been begun, and whether each is finished.
	beside map[experiment.Key]bool
}

// person is a participant, with what is known of them only while the server runs.
type person struct {
	roster.Person
	table *table
	// since is when their present clock began: for a partner to come, or for their own move.
	since     time.Time
	isHurried bool
	// lastSeen is when a page of theirs last asked for news, and pages counts those that are asking now.
	lastSeen time.Time
	pages    int
	posts    *rate.Limiter
	// version changes, and changed is closed and replaced, whenever they have something new to see.
	version int64
	changed chan struct{}
}

// Open takes up a run where it was left.
func Open(ctx context.Context, run hosting.Run, settings Settings) (*Server, error) {
	s := &Server{
		run: run, settings: settings, conditions: map[string]experiment.Condition{},
		arrivals: rate.NewLimiter(rate.Limit(settings.ArrivalsPerMinute)/60, settings.ArrivalsPerMinute),
		guesses:  rate.NewLimiter(2, 120),
		byToken:  map[string]*person{}, byID: map[string]*person{}, tables: map[experiment.Key]*table{},
		nextVersion: time.Now().UnixMicro(), beside: map[experiment.Key]bool{},
		commonValues: []string{
			"$BONUS", settings.Currency.Format(settings.Bonus),
			"$IDLE", settings.Texts.duration(settings.Idle), "$WAIT", settings.Texts.duration(settings.Wait),
		},
	}
	for _, c := range run.Design.Conditions {
		s.conditions[c.Name] = c
		if len(rolesOfPeople(c)) == 0 {
			s.withoutPeople = append(s.withoutPeople, c.Name)
		}
	}
	var err error
	s.roster, err = roster.Open(run.Path)
	if err != nil {
		return nil, err
	}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	if err := s.restore(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.working.Go(s.keepTime)
	return s, nil
}

// Context ends when the server must stop.
func (s *Server) Context() context.Context { return s.ctx }

// Close stops the server, and returns the failure that had stopped it, if one had.
func (s *Server) Close() error {
	cause := context.Cause(s.ctx)
	s.mu.Lock()
	s.stop(nil) // under the lock, so that no table begins after the wait does
	s.mu.Unlock()
	s.working.Wait()
	return cmp.Or(cause, s.roster.Close())
}

// restore loads the people and their tables. Every clock starts again.
func (s *Server) restore() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.venue, err = s.roster.Venue()
	if err == nil && s.venue.Secret == "" {
		s.venue = roster.Venue{Secret: rand.Text(), JoinCode: randomCode(6)}
		err = s.roster.SaveVenue(s.venue)
	}
	stored, readErr := s.roster.People()
	if err := cmp.Or(err, readErr); err != nil {
		return err
	}
	for _, record := range stored {
		p := s.add(record)
		if p.Stage == roster.Waiting {
			s.lobby = append(s.lobby, p)
		}
		if p.Role == "" {
			continue
		}
		if err := s.join(p); err != nil {
			return fmt.Errorf("participant %s: %w", p.Name, err)
		}
	}
	for _, t := range s.tables {
		err = cmp.Or(err, t.restore())
	}
	s.playBeside()
	return err
}

// randomCode leaves out the characters that can be mistaken for others.
func randomCode(length int) string {
	const alphabet = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	code := make([]byte, length)
	_, _ = rand.Read(code) // it never fails
	for i, b := range code {
		code[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(code)
}

func (s *Server) add(record roster.Person) *person {
	p := &person{
		Person: record, since: time.Now(), posts: rate.NewLimiter(postsPerSecond, postsAtOnce),
		version: s.nextVersion, changed: make(chan struct{}),
	}
	s.people, s.byToken[p.Token] = append(s.people, p), p
	if p.ID != "" {
		s.byID[idKey(p.ID)] = p
	}
	return p
}

// save stores people together, and then lets their pages know. A failure stops the server.
func (s *Server) save(people ...*person) {
	records := make([]*roster.Person, len(people))
	for i, p := range people {
		records[i] = &p.Person
	}
	s.stopOn(s.roster.Save(records...))
	s.notify(people...)
}

func (s *Server) stopOn(err error) {
	if err != nil {
		s.stop(fmt.Errorf("the study has stopped, since its run failed: %w", err))
	}
}

func (s *Server) notify(people ...*person) {
	s.nextVersion++
	for _, p := range people {
		close(p.changed)
		p.version, p.changed = s.nextVersion, make(chan struct{})
	}
}

// await waits, with the lock released, until something about a person holds. It reports false if ctx ends first.
func (s *Server) await(ctx context.Context, p *person, holds func() bool) bool {
	for !holds() {
		changed := p.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		s.mu.Lock()
		if ctx.Err() != nil {
			return false
		}
	}
	return true
}
