package people

import (
	"errors"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
)

// playBeside has the conditions with no person play each scenario as often as people have finished it in any
// condition. So they are on the same listings whenever the study stops, and cannot spend the budget before people come.
func (s *Server) playBeside() {
	if s.run.Path == "" || s.isOutOfMoney() || s.ctx.Err() != nil {
		return
	}
	finished := map[[2]string]int{}
	for key, t := range s.tables {
		if t.isLive() || !t.counts() {
			continue
		}
		cell := [2]string{key.Condition, key.ScenarioID}
		finished[cell]++
		for _, c := range s.withoutPeople {
			s.playOnce(experiment.Key{Condition: c, ScenarioID: key.ScenarioID, Repeat: finished[cell]})
		}
	}
}

// playOnce leaves a trial that faults until the server is next started.
func (s *Server) playOnce(key experiment.Key) {
	if _, isBegun := s.beside[key]; isBegun {
		return
	}
	s.beside[key] = false
	s.working.Go(func() {
		trial, err := s.run.Trial(key)
		if err == nil {
			_, err = s.run.Advance(s.ctx, trial, nil)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.beside[key] = err == nil || errors.Is(err, dialogue.ErrOver)
		s.noteBudget(err)
	})
}

// noteBudget remembers a budget that has run out, until the server is started with another.
func (s *Server) noteBudget(fault error) {
	if errors.Is(fault, experiment.ErrBudget) && !s.isOutOfMoney() {
		s.venue.SpentBudget = s.run.Budget
		s.stopOn(s.roster.SaveVenue(s.venue))
	}
}

func (s *Server) isOutOfMoney() bool { return s.run.Budget > 0 && s.run.Budget <= s.venue.SpentBudget }
