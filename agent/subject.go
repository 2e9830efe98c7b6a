package agent

import (
	"cmp"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/issues"
)

// subject is the part of a model's prompt that depends on what is negotiated.
type subject interface {
	validate() error
	// said returns a turn as the model is shown it.
	said(w *writer, turn dialogue.Turn) string

	task(w *writer) string
	thought(w *writer) string
	conduct(w *writer) string
	// planFormat says where a private plan goes, and gives a reminder of that for every turn.
	planFormat(w *writer) (inSystem, reminder string)
	outcome(w *writer) string
}

func subjectOf(view View) subject {
	if view.Brief.Seat != nil {
		return severalIssues{View: view}
	}
	return onePrice{View: view}
}

// inProse is what the two subjects share while the model speaks free text.
type inProse struct{}

func (inProse) planFormat(w *writer) (inSystem, reminder string) {
	return w.text("thought_format"), w.text("thought_cue")
}

type onePrice struct {
	View
	inProse
}

func (s onePrice) validate() error {
	if s.Brief.Task != "" {
		return nil
	}
	return s.Brief.Validate(s.Role)
}

// said adds the other side's declared offer to words that do not name that price, and it alone.
func (s onePrice) said(w *writer, turn dialogue.Turn) string {
	isTheirDeclaredOffer := turn.Role != s.Role && turn.Labeler == "speaker" && turn.State == dialogue.Offer
	if !isTheirDeclaredOffer {
		return turn.Text
	}
	amounts := label.Amounts(turn.Text, s.Transcript.Currency)
	if len(amounts) == 1 && amounts[0].Value == turn.Price.Amount {
		return turn.Text
	}
	return joinParagraphs(turn.Text, w.act(s.form(false), turn))
}

func (onePrice) conduct(w *writer) string { return w.text("conduct") }

func (s onePrice) task(w *writer) string {
	brief, role := s.Brief, string(s.Role)
	if brief.Task != "" {
		return brief.Task
	}
	return joinParagraphs(
		w.textIf(brief.Target.Valid, role),
		w.textIf(!brief.Target.Valid, role+"_no_target"),
		w.textIf(strings.TrimSpace(brief.Description) != "", "description"),
		w.textIf(s.Transcript.Asking.Valid, "asking"),
		w.textIf(brief.Limit.Valid, role+"_limit"))
}

func (s onePrice) thought(w *writer) string {
	if len(s.Brief.Examples) == 0 {
		return w.text("chain_of_thought_no_examples")
	}
	return w.text("chain_of_thought")
}

func (s onePrice) outcome(w *writer) string {
	deal := s.Transcript.Outcome().Deal
	w.values["PRICE"] = s.Transcript.Currency.Format(deal.Amount)
	if !deal.Valid {
		return w.text("survey_no_deal")
	}
	return w.text("survey_deal")
}

type severalIssues struct {
	View
	inProse
}

func (s severalIssues) validate() error {
	return cmp.Or(s.Brief.Validate(s.Role), s.checkGame())
}

func (s severalIssues) said(_ *writer, turn dialogue.Turn) string {
	return issues.Tagged(s.Brief.Seat.Game(), turn)
}

func (s severalIssues) task(w *writer) string {
	return w.checked(issues.Task(w.wording, s.Brief.Seat, s.Transcript))
}

func (s severalIssues) thought(w *writer) string {
	return w.checked(issues.Text(w.wording, "terms_thought", s.Brief.Seat, s.Transcript, nil))
}

func (s severalIssues) conduct(w *writer) string {
	return w.checked(issues.Text(w.wording, "terms_conduct", s.Brief.Seat, s.Transcript, nil))
}

func (s severalIssues) outcome(w *writer) string {
	return w.checked(issues.Outcome(w.wording, s.Brief.Seat, s.Transcript))
}
