package experiment

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/play/movelog"
	"github.com/haggle/haggle/internal/play/protocol"
)

// trialLog is all that is stored of an unfinished trial.
type trialLog struct {
	calls []Call
	moves []movelog.Entry
}

// moveKeeper is a [Journal] that stores each move, as a store.Writer does.
type moveKeeper interface {
	LoadMoves(key Key) ([]movelog.Entry, error)
	SaveMove(key Key, entry movelog.Entry, wait bool) error
}

// load returns what is stored of trial i, unless it is finished.
func (r *run) load(i int) (stored trialLog, finished bool, err error) {
	if held, isHeld := r.waiting.LoadAndDelete(i); isHeld {
		return held.(trialLog), false, nil
	}
	key, _, _ := r.design.place(i)
	stored.calls, finished, err = r.journal.Load(key)
	if keeper, keepsMoves := r.journal.(moveKeeper); keepsMoves && !finished && err == nil {
		stored.moves, err = keeper.LoadMoves(key)
	}
	return stored, finished, err
}

// suspend leaves a trial until a guest has moved. Unless the journal has its moves, they stay in memory.
func (s *trialRun) suspend() error {
	if _, keepsMoves := s.journal.(moveKeeper); !keepsMoves {
		s.waiting.Store(s.index, s.trialLog)
	}
	return s.flush()
}

// earlierRules is the labeler of a stored move that another version of the rules read.
const earlierRules = "earlier rules"

// attach gives an episode the trial's stored moves, just as they were read, and stores its new ones.
func (s *trialRun) attach(e *episode) {
	var passedOver []int
	for i, entry := range s.moves {
		if entry.Labeler == "rules" && entry.RulesVersion != label.RulesVersion {
			entry.Labeler = earlierRules
		}
		if isDamaged := entry.Index != len(e.Transcript.Turns) || e.Submit(entry.Move) != nil; isDamaged {
			s.blankOut(s.moves[i:])
			break
		}
		s.used, passedOver = max(s.used, entry.Calls), entry.PassedOver
	}
	isUsed := func(c Call) bool { return c.Seq < s.used && !slices.Contains(passedOver, c.Seq) }
	s.unused = slices.DeleteFunc(s.unused, isUsed)
	if !s.isFreeToReplay() {
		e.Keep = s.keepMove
	}
	if s.guests != nil {
		e.Show = s.guests.Show
	}
}

// blankOut voids the moves that follow a damaged one, which must not be joined to the turns that replace it.
func (s *trialRun) blankOut(moves []movelog.Entry) {
	keeper, keepsMoves := s.journal.(moveKeeper)
	for _, entry := range moves {
		if keepsMoves && entry.Text != "" {
			s.warnOnce("damaged move", fmt.Sprintf("a stored move of trial %s is damaged, "+
				"so the turns from there are played again, on their stored replies where there are any", s.key))
			_ = s.stopOn(keeper.SaveMove(s.key, movelog.Entry{Index: entry.Index}, true))
		}
	}
}

// isFreeToReplay reports whether both sides are built-in strategies, which repeat their moves in microseconds.
func (s *trialRun) isFreeToReplay() bool {
	isBuiltIn := func(side Side) bool {
		return side.Strategy != "" && side.Model == "" && s.Strategies[side.Strategy] == nil
	}
	return isBuiltIn(s.condition.Seller) && isBuiltIn(s.condition.Buyer) && s.design.Labeler == Labeler{}
}

func (s *trialRun) keepMove(index int, m move) error {
	if s.isPutOff {
		return errNextRound
	}
	entry := movelog.Entry{Index: index, Move: m, Calls: s.used}
	for _, call := range s.unused {
		if call.usable() && call.Seq < s.used {
			entry.PassedOver = append(entry.PassedOver, call.Seq)
		}
	}
	if m.Labeler == "rules" {
		entry.RulesVersion = label.RulesVersion
	}
	keeper, keepsMoves := s.journal.(moveKeeper)
	if !keepsMoves {
		s.moves = append(s.moves, entry)
		return nil
	}
	if hasLaterReplies := slices.ContainsFunc(s.unused, Call.usable); hasLaterReplies && m.Labeler == "rules" {
		s.wasReadAgain = true
		s.warnOnce("read again", fmt.Sprintf("trial %s has its replies stored and not its moves, as in a run of format 1 "+
			"or 2; how its turns were read then cannot be known, so today's rules read them", s.key))
	}
	if isWatched := s.guests != nil; isWatched { // a guest is shown nothing that could be lost
		return s.stopOn(keeper.SaveMove(s.key, entry, true))
	}
	if isEnding := m.State == dialogue.Accept || m.State == dialogue.Breakdown; isEnding && !s.design.Survey {
		return nil // the result, which has this move, is stored at once
	}
	// A Go agent's move may have taken long, and no stored reply could give it again.
	side := s.condition.side(m.Role)
	isGoAgent := side.Agent != "" && !protocol.IsURL(side.Agent)
	s.flush = func() error { return keeper.SaveMove(s.key, entry, true) }
	return s.stopOn(keeper.SaveMove(s.key, entry, isGoAgent))
}

// repliesUnused flags the last turn of a trial that was read again, and then went another way than it had.
const repliesUnused agent.Flag = "replies_unused"

func (s *trialRun) noteUnusedReplies(result *Result) {
	if !slices.ContainsFunc(s.unused, Call.usable) {
		return
	}
	s.warnOnce("unused", fmt.Sprintf("trial %s did not follow all its stored replies: one is damaged, "+
		"or this haggle reads it otherwise than the one that stored it, so the turns after it were played again", s.key))
	if !s.wasReadAgain {
		return
	}
	if result.Notes == nil {
		result.Notes = map[int]agent.Note{}
	}
	last := len(result.Transcript.Turns) - 1
	note := result.Notes[last]
	note.Flags = append(note.Flags, repliesUnused)
	result.Notes[last] = note
}
