package measure

import (
	"maps"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
)

// What a page holds of its runs' transcripts, so that it opens at once.
const (
	pageTrials = 1500
	pageBytes  = 12 << 20
)

// Transcripts keeps one pair in every stride, whole, and doubles the stride
// whenever it is full. So it needs no count beforehand.
type Transcripts struct {
	trials, bytes int // These are the room that there is.
	stride        int
	// Seen counts the trials offered.
	Seen     int
	size     int
	lastPair int
	ordinal  int // It counts the pairs seen, from 0.
	Kept     []KeptTrial
	// firsts has the first trials with each ending, so that the sample cannot miss a rare one.
	firsts map[dialogue.End][]KeptTrial
}

const keptOfEachEnding = 3

// Sample returns the whole pairs, and the first trials of any ending that they lack.
func (s *Transcripts) Sample() []KeptTrial {
	sample := slices.Clone(s.Kept)
	for _, end := range slices.Sorted(maps.Keys(s.firsts)) {
		if !slices.ContainsFunc(s.Kept, func(k KeptTrial) bool { return k.Outcome().End == end }) {
			sample = append(sample, s.firsts[end]...)
		}
	}
	return sample
}

// KeptTrial is one of the sample.
type KeptTrial struct {
	experiment.Result
	pair, ordinal, size int
}

func newTranscripts(runs int) Transcripts {
	return Transcripts{
		trials: pageTrials / runs, bytes: pageBytes / runs, stride: 1, lastPair: -1, ordinal: -1,
		firsts: map[dialogue.End][]KeptTrial{},
	}
}

func (s *Transcripts) offer(r experiment.Result, pair int) {
	s.Seen++
	if pair != s.lastPair {
		s.lastPair, s.ordinal = pair, s.ordinal+1
	}
	if end := r.Outcome().End; len(s.firsts[end]) < keptOfEachEnding {
		s.firsts[end] = append(s.firsts[end], KeptTrial{Result: r})
	}
	if !s.wants(s.ordinal) {
		return
	}
	size := 0
	for i, turn := range r.Transcript.Turns {
		size += 100 + len(turn.Text) + len(r.Notes[i].Reasoning)
	}
	s.Kept, s.size = append(s.Kept, KeptTrial{r, pair, s.ordinal, size}), s.size+size
	for (len(s.Kept) > s.trials || s.size > s.bytes) && s.Kept[0].pair != s.Kept[len(s.Kept)-1].pair {
		s.stride *= 2
		s.Kept = slices.DeleteFunc(s.Kept, func(k KeptTrial) bool {
			if !s.wants(k.ordinal) {
				s.size -= k.size
			}
			return !s.wants(k.ordinal)
		})
	}
}

// wants scrambles the ordinal, or a stride that divides the number of listings would keep only some of them.
func (s *Transcripts) wants(ordinal int) bool {
	return (uint64(ordinal)*0x9E3779B97F4A7C15)>>32 < (1<<32)/uint64(s.stride) || ordinal == 0
}
