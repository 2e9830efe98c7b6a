package people

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/roster"
)

// assign puts a person who has passed the check at a table, or in the lobby. Nobody counts before that.
func (s *Server) assign(p *person) {
	if partner := slices.IndexFunc(s.lobby, (*person).isPresent); partner >= 0 {
		s.seat(s.lobby[partner].Condition, s.lobby[partner], p)
		return
	}
	condition, hasRoom := s.emptiestCondition()
	switch {
	case !hasRoom:
		s.end(roster.Full, p)
	case len(rolesOfPeople(condition)) == 1:
		s.seat(condition.Name, p)
	default:
		p.Condition, p.lastSeen = condition.Name, time.Now()
		p.moveTo(roster.Waiting)
		s.lobby = append(s.lobby, p)
		s.save(p)
	}
}

// While a person waits, their page asks for news at least this often. After two such spells they have gone.
const lobbyHeartbeat = 5 * time.Second

func (p *person) isPresent() bool { return time.Since(p.lastSeen) < 2*lobbyHeartbeat }

// pairTheWaiting seats those in the lobby who are there together, as when one has come back.
func (s *Server) pairTheWaiting() {
	present := slices.DeleteFunc(slices.Clone(s.lobby), func(p *person) bool { return !p.isPresent() })
	for ; len(present) >= 2; present = present[2:] {
		s.seat(present[0].Condition, present[0], present[1])
	}
}

// stopWaiting gives a person the stand-in, if there is one and they are still there.
func (s *Server) stopWaiting(p *person) {
	arm := p.Condition + standInSuffix
	switch _, hasStandIn := s.conditions[arm]; {
	case !p.isPresent():
		s.end(roster.Idle, p)
	case hasStandIn:
		s.seat(arm, p)
	default:
		s.end(roster.NoPartner, p)
	}
}

func (s *Server) leaveLobby(p *person) {
	s.lobby = slices.DeleteFunc(s.lobby, func(waiting *person) bool { return waiting == p })
}

// planned is the number of negotiations that each condition is to finish.
func (s *Server) planned() int { return len(s.run.Design.Scenarios) * s.run.Design.Repeats }

// emptiestCondition returns the one with the fewest tables that are finished or live, and whether it has room.
func (s *Server) emptiestCondition() (_ experiment.Condition, hasRoom bool) {
	filled, waiting := map[string]int{}, map[string]int{}
	for key, t := range s.tables {
		if t.counts() {
			filled[key.Condition]++
		}
	}
	// A wait that found no partner fills no place, but it has had its turn, or it would take every later arrival too.
	for _, p := range s.people {
		if p.Stage == roster.Waiting || p.Ending == roster.NoPartner {
			waiting[p.Condition]++
		}
	}
	isClosed := func(c experiment.Condition) bool {
		hasNoCap := s.settings.IsClass || s.run.Path == ""
		isFull := filled[c.Name] >= s.planned() && !hasNoCap
		return len(rolesOfPeople(c)) == 0 || IsStandIn(c) || isFull
	}
	open := slices.DeleteFunc(slices.Clone(s.run.Design.Conditions), isClosed)
	if len(open) == 0 || s.isOutOfMoney() {
		return experiment.Condition{}, false
	}
	load := func(c experiment.Condition) (string, int) {
		return c.Name, filled[c.Name] + filled[c.Name+standInSuffix] + waiting[c.Name]
	}
	return emptiest(s, open, load), true
}

// emptiest returns the cell with the least load. Ties go by the seed, and differently for each table.
func emptiest[Cell any](s *Server, cells []Cell, load func(Cell) (name string, load int)) Cell {
	return slices.MinFunc(cells, func(a, b Cell) int {
		nameOfA, loadOfA := load(a)
		nameOfB, loadOfB := load(b)
		if loadOfA != loadOfB {
			return loadOfA - loadOfB
		}
		return cmp.Compare(s.draw(nameOfA), s.draw(nameOfB))
	})
}

func (s *Server) draw(name string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", s.run.Design.Seed, len(s.tables), name))
	return binary.BigEndian.Uint64(sum[:])
}

// freeTrial returns an unused trial of a condition, on the scenario that has been played least in it.
// A trial that someone left is kept, so its scenario is played again under the next repeat.
func (s *Server) freeTrial(condition string) experiment.Key {
	filled := map[string]int{}
	for key, t := range s.tables {
		if key.Condition == condition && t.counts() {
			filled[key.ScenarioID]++
		}
	}
	load := func(item dataset.Scenario) (string, int) { return item.ID, filled[item.ID] }
	key := experiment.Key{Condition: condition, ScenarioID: emptiest(s, s.run.Design.Scenarios, load).ID}
	for key.Repeat = 1; ; key.Repeat++ {
		if s.tables[key] != nil {
			continue
		}
		// An erased person leaves a result and no table.
		if _, isPlayed, err := s.run.Result(key); !isPlayed || err != nil {
			s.stopOn(err)
			return key
		}
	}
}

// seat gives people a new table, and stores them together.
func (s *Server) seat(condition string, people ...*person) {
	key, roles := s.freeTrial(condition), rolesOfPeople(s.conditions[condition])
	if s.draw(string(dialogue.Seller)) < s.draw(string(dialogue.Buyer)) {
		slices.Reverse(roles)
	}
	for i, p := range people {
		s.leaveLobby(p)
		p.Condition, p.Trial, p.Role = condition, key, roles[i]
		p.moveTo(roster.Brief)
		s.stopOn(s.join(p))
	}
	s.save(people...)
}

// isClosed reports whether a newcomer would be turned away, or let down.
func (s *Server) isClosed() bool {
	isFailing := s.faultsInARow >= faultsToClose && time.Since(s.latestFault) < closedFor
	_, hasRoom := s.emptiestCondition()
	return isFailing || !hasRoom || len(s.people) >= mostPeople
}
