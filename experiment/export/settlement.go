package export

import (
	"encoding/json"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/metrics/pareto"
)

// settle adds what only a game of several issues has.
func (t *Trial) settle(r experiment.Result, frontier [][2]float64) {
	deal, parties := r.Terms(), r.Game.Parties
	t.Currency, t.Seller.Party, t.Buyer.Party = "", parties[0].Name, parties[1].Name
	t.Settlement = &Settlement{Terms: issues.Terms(*r.Game, deal), Game: r.Game}
	for i, turn := range t.Turns {
		t.Turns[i].Party = parties[issues.SideOf(turn.Role)].Name
		t.Turns[i].Proposal = issues.Terms(*r.Game, r.Proposals[i])
	}
	points := r.Game.Score(deal)
	if hasOutcome := r.Fault == "" && !r.Unforked && t.End != dialogue.Open; hasOutcome {
		t.Points = &[2]float64{tidy(points[0]), tidy(points[1])}
	}
	if deal != nil {
		t.ParetoOptimal = new(pareto.Optimal(frontier, points))
	}
}

func (r *row) settlement(s **Settlement) {
	if !r.hasGames {
		return
	}
	if *s == nil {
		*s = &Settlement{}
	}
	var points [2]*float64
	if both := (*s).Points; both != nil {
		points = [2]*float64{&both[0], &both[1]}
	}
	asJSON(r, "terms", &(*s).Terms)
	r.optionalNumber("seller_points", &points[0])
	r.optionalNumber("buyer_points", &points[1])
	optional(r, "pareto_optimal", &(*s).ParetoOptimal, (*row).truth)
	asJSON(r, "game", &(*s).Game)
	if r.columns != nil && points[0] != nil && points[1] != nil {
		(*s).Points = &[2]float64{*points[0], *points[1]}
	}
}

// parties come last in a line, after the turn if there is one, so that they move no other column.
func (r *row) parties(t *Trial, turn *Turn) {
	if !r.hasParties {
		return
	}
	text(r, "seller_party", &t.Seller.Party)
	text(r, "buyer_party", &t.Buyer.Party)
	if r.byTurn {
		text(r, "party", &turn.Party)
	}
}

// asJSON leaves nil empty.
func asJSON[T any](r *row, name string, value *T) {
	r.field(name, func() string {
		data, _ := json.Marshal(*value) // A valid game always encodes.
		if string(data) == "null" {
			return ""
		}
		return string(data)
	}, func(cell string) error { return json.Unmarshal([]byte(cell), value) })
}
