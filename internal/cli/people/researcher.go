package people

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/cli/terminal"
)

// ResearcherPath returns the secret path of the live page.
func (s *Server) ResearcherPath() string { return "/researcher/" + s.venue.Secret }

// JoinCode returns what a class types to come in.
func (s *Server) JoinCode() string { return s.venue.JoinCode }

// signIn moves the secret to a cookie, so that a teacher can put the page on a screen.
func (s *Server) signIn(r *http.Request) response {
	if !isSecret(r.PathValue("secret"), s.venue.Secret) {
		return s.notice(http.StatusNotFound, "not_found")
	}
	return s.withCookie("researcher", s.venue.Secret, redirect("/researcher"))
}

func (s *Server) forResearcher(answer func(*http.Request) response) func(*http.Request) response {
	return func(r *http.Request) response {
		if !isSecret(s.cookie(r, "researcher"), s.venue.Secret) {
			return s.notice(http.StatusNotFound, "not_found")
		}
		return answer(r)
	}
}

// board is the researcher's live page.
type board struct {
	Address, JoinCode, Spend string
	Warnings                 []string
	// Unassigned counts those who are still reading, and Gone those who left before they were assigned.
	Unassigned, Gone int
	Cells            []*cell
	Latest           []roster.Person
	ShowsResults     bool
}

// cell counts one condition's people by where they are, and its negotiations.
type cell struct {
	Name                                                string
	Waiting, Bargaining, Survey, Done, Stopped, LetDown int
	Finished, Planned                                   int
}

// IsLocal reports an address that is of no use to a student.
func (b *board) IsLocal() bool {
	return strings.HasPrefix(b.Address, "127.") || strings.HasPrefix(b.Address, "localhost")
}

func (s *Server) showBoard(r *http.Request) response {
	const mostListed = 100
	b := &board{Address: r.Host, JoinCode: s.venue.JoinCode, Spend: s.spend(), ShowsResults: s.venue.ShowsResults}
	cells := map[string]*cell{}
	for _, c := range s.run.Design.Conditions {
		cells[c.Name] = &cell{Name: c.Name, Planned: s.planned()}
		if s.settings.IsClass || IsStandIn(c) {
			cells[c.Name].Planned = 0
		}
		b.Cells = append(b.Cells, cells[c.Name])
	}
	for _, p := range slices.Backward(s.people) {
		switch c := cells[p.Condition]; {
		case c != nil:
			c.count(p)
		case p.Ending == "":
			b.Unassigned++
		default:
			b.Gone++
		}
		if len(b.Latest) < mostListed && !s.settings.IsClass {
			b.Latest = append(b.Latest, p.Person)
		}
	}
	for key, isFinished := range s.beside {
		if isFinished {
			cells[key.Condition].Finished++
		}
	}
	for key, t := range s.tables {
		if t.counts() && !t.isLive() {
			cells[key.Condition].Finished++
		}
	}
	switch {
	case s.isOutOfMoney():
		b.Warnings = append(b.Warnings, "The budget is spent, so nobody new is let in. Start again with a larger --budget.")
	case s.faultsInARow > 0:
		b.Warnings = append(b.Warnings, fmt.Sprintf("Negotiations that have faulted in a row: %d. "+
			"After %d, nobody is let in for a minute. The terminal has the cause.", s.faultsInARow, faultsToClose))
	}
	return s.render(http.StatusOK, "board", page{Title: s.run.Design.Name, Board: b})
}

func (c *cell) count(p *person) {
	switch {
	case p.Stage == roster.Waiting:
		c.Waiting++
	case p.Ending == "":
		c.Bargaining++
	case p.Stage == roster.Survey:
		c.Survey++
	case p.Ending == roster.Complete:
		c.Done++
	case p.Ending.IsOwnDoing():
		c.Stopped++
	default:
		c.LetDown++
	}
}

func (s *Server) spend() string {
	spent, isKnown := s.run.Spent()
	switch {
	case len(s.run.Design.Models()) == 0:
		return "nothing, since no model plays"
	case !isKnown:
		return "unknown, since a model has no price or reports no usage"
	case s.run.Budget == 0:
		return terminal.Dollars(spent) + ", with no budget"
	}
	return fmt.Sprintf("%s of $%g", terminal.Dollars(spent), s.run.Budget)
}

// direct takes a teacher's buttons.
func (s *Server) direct(r *http.Request) response {
	if r.PostForm.Has("start") {
		s.pairTheWaiting()
		for _, p := range slices.Clone(s.lobby) {
			if p.isPresent() {
				s.stopWaiting(p)
			}
		}
	}
	if r.PostForm.Has("results") && s.settings.IsClass {
		s.venue.ShowsResults = r.PostForm.Get("results") == "show"
		s.stopOn(s.roster.SaveVenue(s.venue))
		s.notify(s.people...)
	}
	return redirect("/researcher")
}

func (s *Server) showResults(*http.Request) response {
	return s.render(http.StatusOK, "results", page{Title: s.say("results_title"), Plots: s.plots(nil)})
}
