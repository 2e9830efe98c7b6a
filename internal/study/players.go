package study

import (
	"cmp"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/tournament"
)

// Each player meets every other twice, within the limit on conditions.
const maxPlayers = 100

// readPlayers adds the conditions of a tournament. Each player starts from the settings under "both".
func (r *reader) readPlayers(list *yaml.Node, shared side) error {
	if list == nil {
		return nil
	}
	if len(r.Conditions) > 0 {
		return at(list, errors.New(`a study has "conditions" or "players", and not both`))
	} else if len(items(list)) > maxPlayers {
		return at(list, fmt.Errorf("a tournament can have %d players at most", maxPlayers))
	}
	var players []experiment.Side
	for _, n := range items(list) {
		s := shared
		known := r.sideKeys(&s)
		known["name"] = text(&s.entry)
		if err := s.read(known, n); err != nil {
			return err
		}
		player, err := r.finish(s)
		if err != nil {
			return at(n, err)
		}
		players = append(players, player)
	}
	d, err := tournament.Design(players, nil)
	r.Conditions, r.Kind, r.HasPlayers = d.Conditions, cmp.Or(r.Kind, d.Kind), true
	return at(list, err)
}
