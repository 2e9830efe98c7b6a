package experiment

import (
	"slices"
	"sync"
)

// schedule hands out a design's trials in order, but each only once its parent is finished.
type schedule struct {
	size    int
	inShard func(trial int) bool
	// parents and followers are indexed by condition.
	parents   []int
	followers [][]int

	mu      sync.Mutex
	changed sync.Cond
	// next is the first trial that has not been looked at. inPlay counts the trials that are out.
	next, inPlay int
	// ready has the trials whose parent has just finished.
	ready    []int
	isClosed bool
}

func newSchedule(d *Design, waitsForParents bool) *schedule {
	s := &schedule{size: d.wholeSize(), inShard: d.inShard(), parents: d.parents()}
	s.followers = make([][]int, len(d.Conditions))
	if !waitsForParents {
		s.parents = slices.Repeat([]int{-1}, len(d.Conditions))
	}
	for condition, parent := range s.parents {
		if parent >= 0 {
			s.followers[parent] = append(s.followers[parent], condition)
		}
	}
	s.changed.L = &s.mu
	return s
}

// take returns a trial to attend to, which must then be given back. It waits
// while only a trial in play can make another ready.
func (s *schedule) take() (trial int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		for s.next < s.size && !s.startsAlone(s.next) {
			s.next++
		}
		switch {
		case s.isClosed:
			return 0, false
		case len(s.ready) > 0:
			trial, s.ready = s.ready[0], s.ready[1:]
		case s.next < s.size:
			trial, s.next = s.next, s.next+1
		case s.inPlay == 0:
			return 0, false
		default:
			s.changed.Wait()
			continue
		}
		s.inPlay++
		return trial, true
	}
}

func (s *schedule) startsAlone(trial int) bool {
	return s.parents[trial%len(s.parents)] < 0 && s.inShard(trial)
}

// giveBack makes a finished trial's followers ready. An unfinished trial's followers wait for a resume.
func (s *schedule) giveBack(trial int, finished bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if condition := trial % len(s.parents); finished {
		for _, follower := range s.followers[condition] {
			s.ready = append(s.ready, trial-condition+follower)
		}
	}
	s.inPlay--
	s.changed.Broadcast()
}

// offerAgain hands out again trials that were given back unfinished.
func (s *schedule) offerAgain(trials []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ready = append(s.ready, trials...)
}

// close hands out no more trials.
func (s *schedule) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isClosed = true
	s.changed.Broadcast()
}

func (s *schedule) hasFollowers(trial int) bool { return len(s.followers[trial%len(s.parents)]) > 0 }
