package label_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/haggle/haggle/dialogue/label"
)

// A report can say that a run is mixed only if the version changes with the readings.
func TestTheVersionFollowsTheReadings(t *testing.T) {
	digest := sha256.New()
	for _, s := range chats(t, "1", "2", "3", "4", "5") {
		read, _ := label.All(t.Context(), nil, s.transcript())
		for _, turn := range read.Turns {
			fmt.Fprintln(digest, turn.State, turn.Price.Amount, turn.Sure)
		}
	}
	if got := fmt.Sprintf("%d %.8x", label.RulesVersion, digest.Sum(nil)); got != "3 8e3c9578a49fc5e0" {
		t.Errorf("the readings have changed: raise RulesVersion if the last one was released, and record %q here", got)
	}
}
