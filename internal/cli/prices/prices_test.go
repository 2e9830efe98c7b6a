package prices

import (
	"testing"

	"github.com/haggle/haggle/experiment"
)

func TestEveryBuiltinEntryReads(t *testing.T) {
	c := Builtin()
	for name := range c.Models {
		if e, found, err := c.Find(name); !found || err != nil || e.Price().Input <= 0 || e.Price().Output <= 0 {
			t.Errorf("%s: %+v, %v", name, e.Price(), err)
		}
	}
	if len(c.Models) < 100 || c.Source == "" {
		t.Errorf("%d models from %q", len(c.Models), c.Source)
	}
}

func TestCurrentModels(t *testing.T) {
	for name, want := range map[string]struct {
		input, cached, written, output float64
		effort                         string
	}{
		"openai:gpt-6-luna":           {0.1, 0.01, 0.125, 0.5, "medium"},
		"openai:gpt-5.4-mini":         {0.75, 0.075, 0, 4.5, "none"},
		"anthropic:claude-sonnet-5-5": {2, 0.1, 2.5, 10, "high"},
		"anthropic:claude-fable-5-2":  {8, 0.2, 10, 40, "high"},
		"anthropic:claude-haiku-4-5":  {1, 0.1, 1.25, 5, "none"},
	} {
		e, found, err := Builtin().Find(name)
		if !found || err != nil {
			t.Fatal(name, err)
		}
		got := e.Price()
		got.Flex, got.Priority = experiment.TierPrice{}, experiment.TierPrice{}
		if got != (experiment.TokenPrice{Input: want.input, CachedInput: want.cached, CacheWrite: want.written, Output: want.output}) || e.UsualEffort() != want.effort {
			t.Errorf("%s: %+v at effort %s", name, got, e.UsualEffort())
		}
	}
}
