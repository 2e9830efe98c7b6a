// Package survey scores a questionnaire of the user's own.
package survey

import (
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
)

// Overall names the scale that has every item.
const Overall = "overall"

// Scales returns Overall and then the subscales, in the order of their first items.
func Scales(q *agent.Questionnaire) []string {
	if q == nil {
		return nil
	}
	names := []string{Overall}
	for _, item := range q.Items {
		if item.Subscale != "" && !slices.Contains(names, item.Subscale) {
			names = append(names, item.Subscale)
		}
	}
	return names
}

// Keyed returns a scale's ratings with the reversed ones turned round, or nil if any is missing.
func Keyed(q *agent.Questionnaire, scale string, answers []*int) (ratings []float64) {
	for i, item := range q.Items {
		switch {
		case scale != Overall && scale != item.Subscale:
		case i >= len(answers) || answers[i] == nil:
			return nil
		case item.Reversed:
			ratings = append(ratings, float64(q.Low+q.High-*answers[i]))
		default:
			ratings = append(ratings, float64(*answers[i]))
		}
	}
	return ratings
}

// Answers returns one side's answers to the questionnaire.
func Answers(r experiment.Result, role dialogue.Role) []*int {
	if role == dialogue.Seller {
		return r.SellerAnswers
	}
	return r.BuyerAnswers
}

// Measures returns each side's mean on each scale, named as in "buyer_trust".
func Measures(q *agent.Questionnaire) (all []experiment.Measure) {
	for _, role := range []dialogue.Role{dialogue.Seller, dialogue.Buyer} {
		for _, scale := range Scales(q) {
			mean := func(r experiment.Result) (float64, bool) {
				ratings, sum := Keyed(q, scale, Answers(r, role)), 0.0
				for _, rating := range ratings {
					sum += rating
				}
				return sum / float64(len(ratings)), ratings != nil
			}
			all = append(all, experiment.Measure{Name: MeasureName(role, scale), Of: mean})
		}
	}
	return all
}

// MeasureName is that of a side's score on a scale.
func MeasureName(role dialogue.Role, scale string) string { return string(role) + "_" + scale }
