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
func (r *reader) readPlayers(list *yaml.Node, shared condition) error {
	switch {
	case list == nil:
		return nil
	case len(r.Conditions) > 0:
		return at(list, errors.New(`a study has "conditions" or "players", and not both`))
	case shared.critic.settings != nil:
		return at(list, errors.New(`a critic needs "conditions", and cannot advise "players"`))
	case len(items(list)) > maxPlayers:
		return at(list, fmt.Errorf("a tournament can have %d players at most", maxPlayers))
	}
	var players []experiment.Side
	for _, n := range items(list) {
		s := shared.sides[0]
		if err := s.read(r.keysOfSide(&s), n); err != nil {
			return err
		}
		player, err := r.finish(s, r.Wording)
		if err != nil {
			return at(n, err)
		}
		players = append(players, player)
	}
	d, err := tournament.Design(players, nil)
	for _, match := range d.Conditions {
		c := shared.Condition
		c.Name, c.Seller, c.Buyer = match.Name, match.Seller, match.Buyer
		r.Conditions, r.lines[c.Name] = append(r.Conditions, c), list.Line
	}
	r.Kind, r.HasPlayers = cmp.Or(r.Kind, d.Kind), true
	return at(list, err)
}
