package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

// Moves is how an [LLM] gives its move.
type Moves string

// The zero value is Prose.
const (
	// Prose is free text. A labeler reads the act from it or, over several issues, its tags are read.
	Prose Moves = "prose"
	// Declared is one JSON object, asked for by schema, with the act before the words.
	Declared Moves = "declared"
)

// Validate reports a value that is neither form.
func (m Moves) Validate() error {
	if m != "" && m != Prose && m != Declared {
		return fmt.Errorf("moves is %q, and must be %s or %s", string(m), Prose, Declared)
	}
	return nil
}

func (v View) form(hasPlan bool) declared.Form {
	return declared.Form{Transcript: v.Transcript, Role: v.Role, Seat: v.Brief.Seat, HasPlan: hasPlan}
}

// attempt is one reply to a request for a declared move.
type attempt struct {
	Move
	reply string
	// unusable is why there is no move, and slip is how the move's words disagree with its act.
	unusable     error
	slip         string
	meansToOffer bool
}

// declare asks for a declared move. It asks once more, with the reason, for one that is unusable or
// that says one thing and does another. After that the act counts, whatever the words say.
func (a LLM) declare(ctx context.Context, view View) (Move, error) {
	req, err := a.request(view, a.ChainOfThought)
	if err != nil {
		return Move{}, err
	}
	form := view.form(a.ChainOfThought)
	first, err := a.attempt(ctx, req, view, form)
	if err != nil || first.unusable == nil && first.slip == "" {
		return first.Move, err
	}
	problem := cmp.Or(first.unusable, errors.New(first.slip))
	cue, err := a.Wording.Render("declared_retry", prompt.Values{"PROBLEM": problem.Error(), "FORM": form.Pattern()})
	if err != nil {
		return Move{Note: first.Note}, err
	}
	// A model that is shown its first try apologises for it, to a side that never heard it.
	req.Messages = addMessage(slices.Clone(req.Messages), llm.User, cue)
	form.MustOffer = first.meansToOffer
	second, err := a.attempt(ctx, req, view, form)
	if err == nil && second.unusable != nil && first.unusable == nil {
		first, second, problem = second, first, second.unusable // the first try is the better one
	}
	withheld := first.Note
	withheld.Reasoning = joinLines(first.Reasoning, issues.Withheld(cmp.Or(first.Text, first.reply), problem))
	second.Note = second.after(withheld)
	switch {
	case err != nil:
		return Move{Note: second.Note}, err
	case second.unusable != nil:
		return Move{Note: second.Note}, fmt.Errorf("%w: %w", declared.ErrUnusable, second.unusable)
	case second.slip != "":
		second.Flags = append(second.Flags, WordsDisagree)
	}
	return second.Move, nil
}

func (a LLM) attempt(ctx context.Context, req llm.Request, view View, form declared.Form) (attempt, error) {
	req.Schema = form.Schema()
	resp, err := a.generate(ctx, req)
	if err != nil {
		return attempt{Move: Move{Note: Note{Usage: resp.Usage}}}, err
	}
	tried := attempt{Move: Move{Note: noteOn(resp)}, reply: resp.Text}
	stated, unusable := form.Read(resp.Text)
	isCut := unusable != nil && resp.Truncated
	if isCut { // the act comes first, so a cut in the message loses only words
		stated, unusable = form.Read(strings.TrimRight(resp.Text, `\`) + `"}`)
	}
	tried.Reasoning, tried.meansToOffer = joinLines(tried.Reasoning, stated.Plan), stated.MeansToOffer
	switch {
	case unusable != nil && isCut:
		tried.unusable = errors.New("the token limit cut it before its message; be brief, or raise the limit")
	case unusable != nil:
		tried.unusable = unusable
	case form.HasPlan && (planWords.MatchString(stated.Message) || messageTag.MatchString(stated.Message)):
		tried.unusable = errors.New("its message has some of the private plan in it")
	default:
		spoken, _ := LLM{Wording: a.Wording}.extract(llm.Response{Text: stated.Message, Truncated: isCut}, view, false)
		tried.slip = cmp.Or(stated.Slip, form.Disagreement(ctx, spoken.Text, stated.Act))
		tried.Act, tried.Flags = stated.Act, append(tried.Flags, spoken.Flags...)
		tried.Text, tried.unusable = a.textOf(view, spoken.Text, stated.Act)
	}
	return tried, nil
}

// textOf returns a declared move's public text. With no words, the act speaks for itself.
func (a LLM) textOf(view View, words string, act dialogue.Act) (string, error) {
	isMute := strings.TrimSpace(issues.Talk(words)) == "" && act.State == dialogue.Pondering
	switch {
	case view.Brief.Seat != nil && !isMute:
		turn, err := tagged(view, Move{Text: words, Act: act})
		return turn.Text, err
	case words != "" && !isMute:
		return words, nil
	case act.State == dialogue.Accept:
		act.Price = view.Transcript.LatestOffer(view.Role.Other())
	}
	return a.Wording.Say(view.Transcript, view.Role, act)
}

// declaring is a subject over which the model declares its moves.
type declaring struct {
	subject
	form declared.Form
}

func (s declaring) conduct(w *writer) string {
	w.values["FORM"] = s.form.Pattern()
	if s.form.Seat != nil {
		return w.text("declared_terms")
	}
	w.values["CURRENCY"] = s.form.Transcript.Currency.String()
	return w.text("declared_price")
}

func (declaring) planFormat(w *writer) (inSystem, reminder string) {
	return w.text("declared_plan"), ""
}

func (s declaring) said(w *writer, turn dialogue.Turn) string {
	if turn.Role == s.form.Role {
		return s.form.Write(turn)
	}
	words := turn.Text
	if s.form.Seat != nil {
		words = strings.TrimSpace(issues.Talk(words))
	}
	return joinParagraphs(words, w.act(s.form, turn))
}

// act tells a model what the other side did in a turn.
func (w *writer) act(form declared.Form, turn dialogue.Turn) string {
	values := prompt.Values{"OFFER": "-"}
	if turn.State == dialogue.Offer {
		values["OFFER"] = form.Describe(turn.Act)
	}
	lines := w.wording.Lines("declared_acts")
	if len(lines) == 0 {
		return ""
	}
	return w.checked(prompt.Expand(lines[slices.Index(declared.Acts, declared.ActOf(turn.State))], values))
}
