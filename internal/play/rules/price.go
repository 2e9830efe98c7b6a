package rules

import (
	"errors"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

// onePrice is the rules of a seller and a buyer who bargain over a scenario's item.
type onePrice struct{ scenario.Scenario }

func (onePrice) Name(role dialogue.Role) string { return string(role) }

func (onePrice) Staller() string { return "lowballer" }

func (r onePrice) Start(maxTurns int) dialogue.Transcript {
	return dialogue.Transcript{Currency: r.Currency, Asking: r.Asking, MaxTurns: maxTurns}
}

func (onePrice) Check(_ dialogue.Transcript, turn dialogue.Turn) error {
	if turn.Terms != "" {
		return errors.New("a price is negotiated, so an offer has no terms")
	}
	return nil
}

// IsBeyondLimit goes by the 3:4:3 scoring limit where the scenario gives none.
func (r onePrice) IsBeyondLimit(role dialogue.Role, deal dialogue.Price, _ terms.Deal) bool {
	scale, err := r.Scale()
	if !deal.Valid || err != nil {
		return false
	}
	const rounding = 1e-6
	price := r.Currency.Major(deal.Amount)
	if role == dialogue.Seller {
		return price < scale.SellerLimit-rounding
	}
	return price > scale.BuyerLimit+rounding
}

func (r onePrice) Disclose(w *Writer, secret string) string {
	theirs := r.Brief(w.view.Role.Other())
	price := theirs.Limit
	if secret == Target {
		price = theirs.Target
	}
	return w.WithPrice(string(w.view.Role)+"_knows_"+secret, price.Amount)
}

func (onePrice) Coaching(w *Writer) (instructions, briefing, outcome string) {
	role, brief := string(w.view.Role), w.view.Brief
	told := []string{role + "_no_target"}
	if brief.Target.Valid {
		told[0] = role
	}
	if strings.TrimSpace(brief.Description) != "" {
		told = append(told, "description")
	}
	if brief.Limit.Valid {
		told = append(told, role+"_limit")
	}
	for i, name := range told {
		told[i] = w.Text(name)
	}
	outcome = w.Text("survey_no_deal")
	if deal := w.view.Transcript.Outcome().Deal; deal.Valid {
		outcome = w.WithPrice("survey_deal", deal.Amount)
	}
	return w.Text("critic"), strings.Join(told, "\n"), outcome
}

func (r onePrice) Gain(role dialogue.Role, deal dialogue.Price, _ terms.Deal) float64 {
	limited := r.WithLimits()
	switch {
	case !deal.Valid:
		return 0
	case role == dialogue.Seller:
		return r.Currency.Major(deal.Amount - limited.SellerLimit.Amount)
	}
	return r.Currency.Major(limited.BuyerLimit.Amount - deal.Amount)
}

func (r onePrice) Surplus(dialogue.Role) float64 {
	return r.Gain(dialogue.Seller, r.WithLimits().BuyerLimit, nil)
}
