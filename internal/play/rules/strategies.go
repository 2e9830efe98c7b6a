package rules

import (
	"fmt"
	"slices"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

var gameStrategies = []string{"trader", "linear", "boulware", "conceder"}

// GameStrategies returns the names of the built-in strategies that play several issues.
func GameStrategies() []string { return slices.Clone(gameStrategies) }

// GameStrategy returns a built-in strategy for a game of several issues, by name.
func GameStrategy(name string) (strategy.Strategy, error) {
	switch {
	case name == "trader":
		return strategy.Trader{}, nil
	case slices.Contains(gameStrategies, name):
		return strategy.Parse(name)
	}
	return nil, fmt.Errorf("in a game of several issues: %w", suggest.Unknown("strategy", name, gameStrategies))
}
