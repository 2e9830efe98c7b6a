package people

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/plumbing/amount"
	sheet "github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/terms"
)

// receipt answers a move. With neither field set, the move has been stored.
type receipt struct {
	Problem string `json:"problem,omitempty"`
	// Question must be answered with a yes, by sending the move again as confirmed.
	Question string `json:"question,omitempty"`
}

var errNotYet = errors.New("the move is not stored yet")

// submit plays a person's move, and returns once it is stored. The form names the turn
// that it is for, so a move that is sent twice is answered twice and played once.
func (s *Server) submit(ctx context.Context, p *person, form url.Values) (receipt, error) {
	t := p.table
	index, err := strconv.Atoi(form.Get("turn"))
	if t == nil || err != nil || index < 0 {
		return receipt{Problem: s.say("out_of_turn")}, nil //nolint:nilerr // the fault is the form's
	}
	isPlayed := func() bool { return index < len(t.transcript.Turns) }
	isSettled := func() bool { return isPlayed() || !t.isAdvancing || !t.isLive() }
	if !s.await(ctx, p, isSettled) {
		return receipt{}, errNotYet
	}
	if isNext := index == len(t.transcript.Turns) && p.isDue(); !isPlayed() && !isNext {
		return receipt{Problem: s.say("out_of_turn")}, nil
	}
	view := t.views[p.Role]
	view.Transcript = t.transcript
	view.Transcript.Turns = t.transcript.Turns[:index]
	move, turn, problem := s.readMove(p, view, form)
	if !isPlayed() {
		if problem != "" {
			return receipt{Problem: problem}, nil
		}
		if question := s.question(p, move.Act); question != "" && !form.Has("confirmed") {
			return receipt{Question: question}, nil
		}
		t.pending = &move
		t.advance()
		if !s.await(ctx, p, isSettled) || s.ctx.Err() != nil {
			return receipt{}, errNotYet
		}
	}
	if !isPlayed() || t.transcript.Turns[index] != turn { // another tab may have taken the turn
		return receipt{Problem: s.say("out_of_turn")}, nil
	}
	return receipt{}, nil
}

// readMove returns a form's move and the turn that it would make, or else what is wrong with it.
func (s *Server) readMove(p *person, view agent.View, form url.Values) (_ agent.Move, _ dialogue.Turn, problem string) {
	text := p.withoutIDs(printable(form.Get("message")))
	if utf8.RuneCountInString(text) > longestMessage {
		return agent.Move{}, dialogue.Turn{}, s.say("too_long", "$NUMBER", strconv.Itoa(longestMessage))
	}
	act, problem := readAct(view, form)
	if problem != "" {
		return agent.Move{}, dialogue.Turn{}, s.say(problem)
	}
	move := agent.Move{Text: text, Act: act, Note: agent.Note{Flags: typingFlags(text, form)}}
	if text == "" && view.Brief.Seat == nil && act.State != dialogue.Pondering {
		move.Text, _ = s.run.Design.Wording.Say(view.Transcript, view.Role, act) // with no text, the step fails
	}
	mover := agent.Func(func(context.Context, agent.View) (agent.Move, error) { return move, nil })
	next, _, err := agent.Step(context.Background(), mover, view, nil)
	if err != nil {
		return agent.Move{}, dialogue.Turn{}, s.say("blank")
	}
	return move, next.Turns[len(next.Turns)-1], ""
}

// readAct returns the act of the button that was pressed, or the name of the text that says what is wrong.
func readAct(view agent.View, form url.Values) (_ dialogue.Act, problem string) {
	switch form.Get("act") {
	case declared.Offer:
		if view.Brief.Seat != nil {
			return readTerms(view.Brief.Seat.Game(), form["option"])
		}
		price, err := amount.Reader{}.Require(sheet.Cell{Text: form.Get("price")}, view.Transcript.Currency)
		if offer := (dialogue.Act{State: dialogue.Offer, Price: price}); err == nil && offer.Validate() == nil {
			return offer, ""
		}
		return dialogue.Act{}, "bad_offer"
	case declared.Accept:
		theirs := declared.LatestOffer(view.Transcript, view.Role.Other())
		if theirs == (dialogue.Act{}) {
			return theirs, "no_offer"
		}
		return dialogue.Act{State: dialogue.Accept, Price: theirs.Price}, ""
	case declared.Leave:
		return dialogue.Act{State: dialogue.Breakdown}, ""
	}
	if strings.TrimSpace(form.Get("price")) != "" {
		return dialogue.Act{}, "unsent_offer"
	}
	return dialogue.Act{State: dialogue.Pondering}, ""
}

func readTerms(game terms.Game, options []string) (_ dialogue.Act, problem string) {
	deal := dialogue.Terms(strings.Join(options, " ")).Deal()
	if !game.Allows(deal) {
		return dialogue.Act{}, "bad_terms"
	}
	return dialogue.ProposalOf(deal), ""
}

// question returns what a person must confirm: an ending, or an offer that is worse than none or looks mistyped.
func (s *Server) question(p *person, act dialogue.Act) string {
	name, offer := "confirm_offer", act
	switch act.State {
	case dialogue.Breakdown:
		return s.say("confirm_leave")
	case dialogue.Accept:
		name, offer = "confirm_accept", declared.LatestOffer(p.table.transcript, p.Role.Other())
	}
	question := s.sayOffer(name, p, offer)
	if p.table.rules.Gain(p.Role, offer.Price, offer.Terms.Deal()) < 0 {
		return s.say("worse") + " " + question
	}
	if act.State == dialogue.Accept || mayBeASlip(act.Price, p.view().Brief.Limit) {
		return question
	}
	return ""
}

// mayBeASlip is true of a price that is so far from the limit that it may have a digit too many or too few.
func mayBeASlip(price, limit dialogue.Price) bool {
	const far = 4
	return price.Valid && (price.Amount > far*limit.Amount || far*price.Amount < limit.Amount)
}

// printable drops the control characters but line breaks, which a browser sends as CR LF.
func printable(text string) string {
	keep := func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return -1
		}
		return r
	}
	return strings.TrimSpace(strings.Map(keep, strings.ReplaceAll(text, "\t", " ")))
}

// withoutIDs keeps a recruiter's ids out of the dialogue, and so out of every export. A short one could be a price.
func (p *person) withoutIDs(text string) string {
	const shortest = 10
	for _, id := range append(slices.Collect(maps.Values(p.Parameters)), p.ID) {
		if len(id) >= shortest {
			text = regexp.MustCompile("(?i)"+regexp.QuoteMeta(id)).ReplaceAllLiteralString(text, "[id]")
		}
	}
	return text
}

// typingFlags marks words that may not be the person's own. Phones and dictation give few keys, so nothing is blocked.
func typingFlags(text string, form url.Values) []agent.Flag {
	const shortest = 20 // characters, so that a pasted price raises no flag
	keys, _ := strconv.Atoi(form.Get("keys"))
	pasted, _ := strconv.Atoi(form.Get("pasted"))
	switch length := utf8.RuneCountInString(text); {
	case length < shortest:
	case pasted >= shortest:
		return []agent.Flag{roster.Pasted}
	case 2*(keys+pasted) < length:
		return []agent.Flag{roster.FewKeys}
	}
	return nil
}
