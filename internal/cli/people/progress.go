package people

import (
	"math"
	"slices"
	"time"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/analysis/roster"
)

func (p *person) moveTo(stage roster.Stage) {
	p.Stage = stage
	p.startClock()
}

func (p *person) startClock() { p.since, p.isHurried = time.Now(), false }

// checks returns the questions that the study asks.
func (s *Server) checks() []Check {
	switch {
	case s.settings.Checks != nil:
		return s.settings.Checks
	case len(s.run.Design.Games) > 0:
		return s.settings.Texts.GameChecks
	}
	return s.settings.Texts.PriceChecks
}

// end closes people's bargaining, and sends them on to the survey or to the debrief.
func (s *Server) end(ending roster.Ending, people ...*person) {
	for _, p := range people {
		s.conclude(p, ending)
	}
	s.save(people...)
}

// conclude is [Server.end] for one person, who has yet to be stored.
func (s *Server) conclude(p *person, ending roster.Ending) {
	s.leaveLobby(p)
	p.Ending = ending
	if ending == roster.Complete && s.settings.Bonus > 0 {
		p.Bonus = dialogue.Money(math.Round(float64(s.settings.Bonus) * p.table.share(p.Role)))
		p.Currency = s.settings.Currency
	}
	if ending == roster.Complete && s.run.Design.Survey {
		p.moveTo(roster.Survey)
	} else {
		s.finish(p)
	}
}

// finish gives a person their code. One who dropped out gets only a code that the study has for that.
func (s *Server) finish(p *person) {
	p.Code, p.Ended = s.settings.Codes[s.settings.wayOut(p.Ending)], time.Now().UTC()
	if p.Code == "" && !p.Ending.IsOwnDoing() {
		p.Code = randomCode(8)
	}
	p.moveTo(roster.Done)
}

// dropOut ends the study for a person who quits or has gone quiet.
func (s *Server) dropOut(p *person, ending roster.Ending) {
	switch {
	case p.Ending != "":
	case p.table == nil:
		s.end(ending, p)
	default:
		p.table.abandon(p, ending)
	}
}

// keepTime ends the waits that have gone on too long. The clocks are here, so that closing a page does not stop them.
func (s *Server) keepTime() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
			s.checkClocks()
		}
	}
}

func (s *Server) checkClocks() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range slices.Clone(s.lobby) {
		if time.Since(p.since) > s.settings.Wait {
			s.stopWaiting(p)
		}
	}
	for _, t := range s.tables {
		if !t.isLive() {
			continue
		}
		if isStuck := t.isAdvancing && time.Since(t.shownAt) > s.settings.Idle; isStuck {
			t.abandon(nil, roster.Fault)
		}
		for _, p := range t.people {
			s.checkIdle(p)
		}
	}
}

func (s *Server) checkIdle(p *person) {
	left := s.settings.Idle - time.Since(p.since)
	switch isAwaited := p.Stage == roster.Brief || p.isDue(); {
	case !isAwaited:
	case left < 0:
		s.dropOut(p, roster.Idle)
	case left < min(time.Minute, s.settings.Idle/2) && !p.isHurried:
		p.isHurried = true
		s.notify(p)
	}
}

func (p *person) isDue() bool { return p.Stage == roster.Bargaining && p.table.due == p.Role }
