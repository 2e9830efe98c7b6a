package experiment_test

import (
	"slices"
	"testing"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/prompt"
)

func TestShardsPartitionTheTrialsInPairs(t *testing.T) {
	for _, size := range [][3]int{{40, 1, 7}, {1, 100, 8}, {3, 2, 50}, {5, 3, 1}} {
		d := anchoring.Design("", prompt.Wording{})
		d.Scenarios, d.Repeats = d.Scenarios[:size[0]], size[1]
		whole, seen, sizes := d.Planned(), map[experiment.Key]int{}, []int{}
		for index := 1; index <= size[2]; index++ {
			d.Shard = experiment.Shard{Index: index, Of: size[2]}
			byCondition := map[string]int{}
			for trial := range d.Trials() {
				seen[trial.Key]++
				if byCondition[trial.Condition]++; trial.Shard(size[2]) != d.Shard || seen[trial.Key] > 1 {
					t.Fatalf("%v: %s is in shard %s", size, trial.Key, d.Shard)
				}
			}
			for _, c := range d.Conditions {
				if byCondition[c.Name]*len(d.Conditions) != d.Planned() {
					t.Errorf("%v: shard %s plans %d trials, and has %v", size, d.Shard, d.Planned(), byCondition)
				}
			}
			sizes = append(sizes, d.Planned()/len(d.Conditions))
		}
		if len(seen) != whole || slices.Max(sizes)-slices.Min(sizes) > size[0] {
			t.Errorf("%v: %d of %d trials, in shards of %v pairs", size, len(seen), whole, sizes)
		}
	}
}

// Stored shards resume by this, so it must never change.
func TestATrialKeepsItsShard(t *testing.T) {
	var got []int
	for _, key := range []experiment.Key{{ScenarioID: "house", Repeat: 1}, {ScenarioID: "house", Repeat: 2}, {ScenarioID: "road-bike", Repeat: 1}} {
		got = append(got, key.Shard(1000).Index)
	}
	if want := []int{479, 480, 615}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
