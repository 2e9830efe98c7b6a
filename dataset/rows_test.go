package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/haggle/haggle/dataset"
)

func TestARowOfTotalsIsNoListing(t *testing.T) {
	const file = "title,seller_target,buyer_target\nTotal Gym,500,350\nLamp,65,40\nTotal,565,390\nAverage:,282,195\n" +
		"TOTAL (2 items),565,390\n"
	got, err := dataset.ReadListings(strings.NewReader(file), dataset.ReadOptions{})
	if want := "[skipped 3 (line 4, line 5, line 6): it sums up other rows]"; len(got.Scenarios) != 2 || fmt.Sprint(got.Skipped) != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzListings(f *testing.F) {
	f.Add("title,seller_target,buyer_target,currency\nLamp,\"1,080\",60,EUR\nRug,$5k,4000,\n")
	f.Add("item;seller_limit (JPY);buyer_limit;price;note\n箱;9.000;1万;12 000;x")
	f.Add(`[{"title":"Lamp","seller_target":80,"buyer_target":"60","description":["a","b"]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := dataset.ReadListings(strings.NewReader(text), dataset.ReadOptions{})
		ids := map[string]bool{}
		for _, s := range file.Scenarios {
			if err := s.Validate(); err != nil || ids[s.ID] {
				t.Fatalf("%+v is repeated, or cannot be played: %v", s, err)
			}
			ids[s.ID] = true
		}
	})
}
