package command

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/models"
	"github.com/haggle/haggle/internal/play/protocol"
)

// enter returns the side for each player that is named, and for --model. The design says which strategies fit.
func enter(flags *launch.RunFlags, names []string, d experiment.Design) (players []experiment.Side, _ error) {
	if flags.Model != "" && !slices.Contains(names, flags.Model) {
		names = append(names, flags.Model)
	}
	for _, name := range names {
		prefix, rest, hasPrefix := strings.Cut(name, ":")
		isModel := name == flags.Model || hasPrefix && prefix != "anchor" && !slices.Contains(strategy.Names(), rest)
		if given, url, _ := strings.Cut(name, "="); protocol.IsURL(url) && !protocol.IsURL(given) {
			players = append(players, experiment.Side{Name: given, Agent: url})
		} else if protocol.IsURL(name) {
			players = append(players, experiment.Side{Agent: name})
		} else if isModel {
			players = append(players, experiment.Side{Model: name})
		} else if err := load.CheckStrategy(name, d); err != nil {
			return nil, err
		} else {
			players = append(players, experiment.Side{Strategy: name})
		}
	}
	return players, placeAtBaseURL(flags, players)
}

// placeAtBaseURL gives --base-url to every compat: player, since those have no server of their own.
// With none of them and no --model, it is for the models of the one provider that is named.
func placeAtBaseURL(flags *launch.RunFlags, players []experiment.Side) error {
	if flags.BaseURL == "" {
		return nil
	}
	byProvider := map[string][]string{}
	for _, p := range players {
		if p.Model != "" {
			byProvider[models.Provider(p.Model)] = append(byProvider[models.Provider(p.Model)], p.Model)
		}
	}
	placed := byProvider["compat"]
	if flags.Model == "" && placed == nil {
		if len(byProvider) != 1 {
			return errors.New("--base-url needs a compat: player, or --model to say which model is there")
		}
		placed = slices.Concat(slices.Collect(maps.Values(byProvider))...)
	}
	if flags.Servers == nil {
		flags.Servers = map[string]models.Server{}
	}
	for _, name := range placed {
		flags.Servers[name] = models.Server{Model: name, BaseURL: flags.BaseURL}
	}
	return nil
}
