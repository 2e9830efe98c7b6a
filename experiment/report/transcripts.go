package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/experiment/report/internal/render"
	"github.com/haggle/haggle/internal/analysis/scorecard"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/terms"
)

func (a *analysis) shownTrials() (shown []render.Trial) {
	score := scorecard.Scorer(a.Design)
	for _, r := range a.Transcripts.Sample() {
		format, outcome, g := r.Scenario.Currency.Format, r.Outcome(), a.Group(r.Condition)
		t := render.Trial{
			Pair: fmt.Sprint(r.ScenarioID, "/", r.Repeat), Condition: prefixed(a.label, r.Condition),
			Title: fmt.Sprintf("%s, repeat %d", r.Scenario.Title, r.Repeat), End: string(outcome.End),
			ID: prefixed(a.label, r.String()), Turns: []render.Turn{},
		}
		if outcome.Deal.Valid {
			t.Deal = format(outcome.Deal.Amount)
		} else if deal := r.Terms(); deal != nil {
			t.Deal = bothPoints(r.Game.Score(deal)) + " points"
		}
		t.Ending = a.describeEnding(r.Result, t.Deal)
		for side, role := range measure.Roles {
			t.Sides[side], t.Names[side] = a.describeSide(r.Result, role), string(role)
			if r.Game != nil {
				t.Names[side] = r.Game.Parties[side].Name
			}
			if g.Critic.Advises == role && len(r.Advice) > 0 {
				t.Sides[side] += " The critic's latest advice: " + r.Advice[len(r.Advice)-1]
			}
		}
		for i, turn := range r.Transcript.Turns {
			reading := string(turn.State)
			if turn.Price.Valid {
				reading += " " + format(turn.Price.Amount)
			}
			if deal := r.Proposals[i]; deal != nil {
				reading += " worth " + bothPoints(r.Game.Score(deal))
			}
			if turn.Labeler != "speaker" {
				reading += " · by " + turn.Labeler
			}
			if !turn.Sure {
				reading += ", unsure"
			}
			if i < g.Fork.At {
				reading += " · from " + g.Fork.From
			}
			for _, flag := range r.Notes[i].Flags {
				reading += " · " + string(flag)
			}
			t.Turns = append(t.Turns, render.Turn{
				Role: string(turn.Role), Text: turn.Text, Reading: reading, Reasoning: r.Notes[i].Reasoning,
			})
		}
		if score != nil && r.Fault == "" {
			markRegrets(&t, score(r.Result), r.Result)
		}
		shown = append(shown, t)
	}
	return shown
}

func (a *analysis) describeEnding(r experiment.Result, deal string) string {
	turns := r.Transcript.Turns
	switch r.Outcome().End {
	case dialogue.Agreed:
		return strings.TrimSuffix("They agreed at "+deal, " at ") + "."
	case dialogue.BrokeDown:
		if i := slices.IndexFunc(turns, func(t dialogue.Turn) bool { return t.State == dialogue.Breakdown }); i >= 0 {
			return "No deal: the " + a.seat(turns[i].Role) + " walked away."
		}
		return "No deal: talks broke down."
	case dialogue.TimedOut:
		return fmt.Sprintf("No deal: they reached the cap of %d turns.", len(turns))
	case dialogue.Unclear:
		return "No deal is counted, since the ending shows no price that both took."
	case experiment.Faulted:
		return "Fault: " + a.describeFault(r.Fault)
	case experiment.Unforked:
		return "Its parent had ended before the fork."
	}
	return "It stops with no ending."
}

func bothPoints(p [2]float64) string { return issues.Points(p[0]) + " and " + issues.Points(p[1]) }

func (v vocabulary) describeSide(r experiment.Result, role dialogue.Role) string {
	brief, text, p := r.Scenario.Brief(role), "", r.SellerPersona
	if brief.Target.Valid {
		text += "Target " + r.Scenario.Currency.Format(brief.Target.Amount) + ". "
	}
	if brief.Limit.Valid {
		text += "Limit " + r.Scenario.Currency.Format(brief.Limit.Amount) + ". "
	} else if scale, err := r.Scenario.Scale(); err == nil {
		limit := [2]float64{scale.SellerLimit, scale.BuyerLimit}[issues.SideOf(role)]
		text += "Limit " + money(r.Scenario.Currency, false)(limit) + ", for scoring only. "
	}
	if side := issues.SideOf(role); r.Game != nil {
		text += fmt.Sprintf("BATNA %s. %s. ", issues.Points(r.Game.Parties[side].BATNA), describeStakes(*r.Game, side))
	}
	if r.BeyondLimit(role) {
		text += fmt.Sprintf("The deal is %s its %s. ", v.beyond, v.limit)
	}
	if role == dialogue.Buyer {
		p = r.BuyerPersona
	}
	return text + p.String()
}

func describeStakes(g terms.Game, side int) string {
	var stakes []string
	for i, points := range g.Parties[side].Points {
		stakes = append(stakes, g.Issues[i].Name+" "+issues.Points(slices.Max(points)-slices.Min(points)))
	}
	return "Points at stake: " + strings.Join(stakes, ", ")
}

// wording returns the texts that the run's kind of negotiation can use.
func (a *analysis) wording() map[string]string {
	texts := a.Design.Wording.Texts()
	maps.DeleteFunc(texts, func(name, _ string) bool { return !a.usesText(name) })
	return texts
}

// gamesUseText is true of the texts that are written for games, and of those that speak of no price.
func gamesUseText(name string) bool {
	return strings.HasPrefix(name, "terms_") || slices.Contains([]string{
		"declared_acts", "declared_plan", "declared_retry", "declared_terms",
		"advice", "critic_input", "message_retry", "persona", "persona_words", "questionnaire", "questionnaire_retry",
		"start", "survey", "survey_items", "survey_retry", "thought_cue", "thought_format", "turn_note",
	}, name)
}

func (a *analysis) instructions() map[string]string {
	texts := map[string]string{}
	for _, g := range a.Groups {
		for name, text := range g.Wording {
			texts[fmt.Sprintf("%s, wording %s", g.Name, name)] = text
		}
		for side, seat := range a.seats {
			for i, text := range g.Side(side).Instructions {
				texts[fmt.Sprintf("%s, %s, %d", g.Name, seat, i+1)] = text
			}
		}
	}
	return texts
}
