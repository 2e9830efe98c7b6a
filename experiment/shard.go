package experiment

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
)

// Shard is one of so many shares of a design's trials, which can be played with no
// contact between them. Index counts from 1. The zero Shard is the whole design.
//
// A scenario and repeat fall to one shard under every condition, and stay there
// however the design grows. Package store's Merge joins the shards' files.
type Shard struct{ Index, Of int }

const maxShards = 100_000

// Shard returns the shard, of so many, that the trial falls to. A scenario's
// repeats are dealt round in turn, from a place that its ID sets.
func (k Key) Shard(of int) Shard {
	of = max(of, 1)
	sum := sha256.Sum256([]byte(k.ScenarioID))
	offset := int(binary.BigEndian.Uint64(sum[:]) % uint64(of))
	return Shard{Index: (offset+k.Repeat-1)%of + 1, Of: of}
}

// firstRepeat returns the first repeat of a scenario that falls to the shard.
func (s Shard) firstRepeat(scenarioID string) int {
	if s.Of <= 1 {
		return 1
	}
	dealtFirst := Key{ScenarioID: scenarioID, Repeat: 1}.Shard(s.Of)
	return (s.Index-dealtFirst.Index+s.Of)%s.Of + 1
}

// pairsIn counts the shard's repeats of the scenarios.
func (d *Design) pairsIn(scenarios []scenario.Scenario) (n int) {
	if d.Shard.Of <= 1 {
		return len(scenarios) * d.Repeats
	}
	for i := range scenarios {
		n += (d.Repeats + d.Shard.Of - d.Shard.firstRepeat(scenarios[i].ID)) / d.Shard.Of
	}
	return n
}

// inShard returns a quick test of a trial by its index.
func (d *Design) inShard() func(i int) bool {
	firsts := make([]int, len(d.Scenarios))
	for i := range firsts {
		firsts[i] = d.Shard.firstRepeat(d.Scenarios[i].ID)
	}
	return func(i int) bool {
		pair := i / len(d.Conditions)
		repeat := pair/len(firsts) + 1
		return (repeat-firsts[pair%len(firsts)])%max(d.Shard.Of, 1) == 0
	}
}

func (s Shard) validate() error {
	if s != (Shard{}) && (s.Index < 1 || s.Index > s.Of || s.Of > maxShards) {
		return notAShard(s.String())
	}
	return nil
}

func notAShard(text string) error {
	return fmt.Errorf("the shard %.40q is not I/N with I from 1 to N, such as 2/8; N is at most %d", text, maxShards)
}

// String returns the shard in the form "2/8".
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Of) }

// MarshalText implements [encoding.TextMarshaler].
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what String writes.
func (s *Shard) UnmarshalText(text []byte) error {
	index, of, _ := strings.Cut(string(text), "/")
	// Text that is not a number gives 0, and an overflow gives the largest int.
	s.Index, _ = strconv.Atoi(index)
	s.Of, _ = strconv.Atoi(of)
	if *s == (Shard{}) || s.validate() != nil {
		return notAShard(string(text))
	}
	return nil
}
