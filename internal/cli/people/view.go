package people

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/terms"
)

// This file puts in words what one person may see. It is built from their own view, which has no other brief.

// news is what a page needs to stay up to date.
type news struct {
	Version int64 `json:"version"`
	// Page changes when the page must be loaded again.
	Page    string      `json:"page"`
	Turns   []shownTurn `json:"turns"`
	Status  string      `json:"status"`
	CanMove bool        `json:"canMove"`
	// Accept is the label of that button, and is empty while there is no offer.
	Accept string `json:"accept"`
}

type shownTurn struct {
	Who   string `json:"who"`
	IsOwn bool   `json:"isOwn"`
	Text  string `json:"text"`
	Act   string `json:"act"`
}

func (s *Server) newsFor(p *person) news {
	n := news{Version: p.version, Page: s.pageName(p), Turns: []shownTurn{}, CanMove: p.isDue()}
	if p.isHurried {
		n.Status = s.say("hurry")
	}
	if p.Stage != roster.Bargaining {
		return n
	}
	t := p.table.transcript
	n.Turns, n.Status = s.turnsFor(p), s.status(p)
	if offer := declared.LatestOffer(t, p.Role.Other()); offer.Price.Valid {
		n.Accept = s.sayOffer("accept", p, offer)
	} else if offer.Terms != "" {
		n.Accept = s.say("accept_terms")
	}
	return n
}

func (s *Server) pageName(p *person) string {
	if p.Stage == roster.Done && s.venue.ShowsResults {
		return "results"
	}
	return string(p.Stage)
}

func (s *Server) status(p *person) string {
	if !p.isDue() {
		return s.say("their_turn")
	}
	t := p.table.transcript
	status := s.say("your_turn", "$NUMBER", strconv.Itoa(len(t.Turns)+1), "$TOTAL", strconv.Itoa(t.MaxTurns))
	if len(t.Turns)+1 == t.MaxTurns {
		status += " " + s.say("last_turn")
	}
	if p.isHurried {
		status += " " + s.say("hurry")
	}
	return status
}

func (s *Server) turnsFor(p *person) []shownTurn {
	t := p.table.transcript
	turns := make([]shownTurn, len(t.Turns))
	for i, turn := range t.Turns {
		shown := shownTurn{Who: s.say("them"), IsOwn: turn.Role == p.Role, Text: turn.Text}
		if shown.IsOwn {
			shown.Who = s.say("you")
		}
		if p.seat() != nil {
			shown.Text = strings.TrimSpace(issues.Talk(turn.Text))
		}
		switch turn.State {
		case dialogue.Offer:
			shown.Act = s.sayOffer("did_offer", p, turn.Act)
		case dialogue.Accept:
			shown.Act = s.sayOffer("did_accept", p, declared.LatestOffer(t, turn.Role.Other()))
		case dialogue.Breakdown:
			shown.Act = s.say("did_leave")
		}
		turns[i] = shown
	}
	return turns
}

func (p *person) view() agent.View { return p.table.views[p.Role] }

// seat is nil where a price is negotiated.
func (p *person) seat() *terms.Seat { return p.view().Brief.Seat }

// sayOffer returns a text that has an offer in it, from a person's side of the table. Its terms follow, a line each.
func (s *Server) sayOffer(name string, p *person, offer dialogue.Act) string {
	seat, deal := p.seat(), offer.Terms.Deal()
	if deal == nil {
		return s.say(name, "$OFFER", p.view().Transcript.Format(offer.Price.Amount))
	}
	text := s.say(name, "$OFFER", s.say("worth", "$POINTS", issues.Points(seat.Score(deal))))
	for issue, option := range deal {
		text += "\n" + seat.Issues[issue].Name + ": " + s.optionLabel(seat, issue, option)
	}
	return text
}

func (s *Server) optionLabel(seat *terms.Seat, issue, option int) string {
	units := seat.Issues[issue].Units
	if units == 0 {
		return seat.Issues[issue].Options[option]
	}
	own := [2]int{option, units - option}[seat.Index]
	return s.say("share", "$OWN", strconv.Itoa(own), "$THEIRS", strconv.Itoa(units-own))
}

// shownBrief is a person's private brief.
type shownBrief struct {
	Role       string
	Paragraphs []string
	Facts      [][2]string
	Issues     []shownIssue
	Currency   string
	// Limit is the one fact that stays in sight when the brief is folded.
	Limit [2]string
}

type shownIssue struct {
	Name    string
	Options []shownOption
}

type shownOption struct {
	Index  int
	Label  string
	Points float64
}

func (o shownOption) ShownPoints() string { return issues.Points(o.Points) }

func (s *Server) briefFor(p *person) shownBrief {
	view := p.view()
	var b shownBrief
	if seat := view.Brief.Seat; seat != nil {
		b = s.gameBrief(seat)
	} else {
		b = s.priceBrief(view)
	}
	instructions, _ := protocol.Instructions(view) // the runner has rehearsed them
	b.Paragraphs = append(b.Paragraphs, instructions...)
	if told := s.toldOfPartner(p); told != "nothing" {
		b.Paragraphs = append(b.Paragraphs, s.say("told_"+told))
	}
	b.Limit = b.Facts[len(b.Facts)-1]
	b.Facts = append(b.Facts, [2]string{s.say("turns"), strconv.Itoa(view.Transcript.MaxTurns)})
	return b
}

func (s *Server) priceBrief(view agent.View) shownBrief {
	role, t := string(view.Role), view.Transcript
	b := shownBrief{Role: s.say("brief_"+role, "$ITEM", view.Brief.Item), Currency: t.Currency.String()}
	b.Paragraphs = []string{view.Brief.Description}
	add := func(name string, price dialogue.Price) {
		if price.Valid {
			b.Facts = append(b.Facts, [2]string{s.say(name), t.Format(price.Amount)})
		}
	}
	add("asking", t.Asking)
	add("target", view.Brief.Target)
	add(role+"_limit", view.Brief.Limit)
	return b
}

func (s *Server) gameBrief(seat *terms.Seat) shownBrief {
	b := shownBrief{
		Role: s.say("brief_party", "$ROLE", seat.Name, "$OTHER", seat.Other), Paragraphs: []string{seat.Setting, seat.Brief},
		Facts: [][2]string{{s.say("batna"), issues.Points(seat.BATNA)}},
	}
	for issue, points := range seat.Points {
		shown := shownIssue{Name: seat.Issues[issue].Name}
		for option := range points {
			shown.Options = append(shown.Options, shownOption{option, s.optionLabel(seat, issue, option), points[option]})
		}
		b.Issues = append(b.Issues, shown)
	}
	return b
}

// sideAt returns a side of a person's condition.
func (s *Server) sideAt(p *person, role dialogue.Role) *experiment.Side {
	return sides.Of(new(s.conditions[p.Condition]), role)
}

// partnerOf says what a person's other side truly is: a person, a model or a program.
func (s *Server) partnerOf(p *person) string {
	switch other := s.sideAt(p, p.Role.Other()); {
	case other.Agent == guest.Person:
		return "person"
	case other.Model != "":
		return "model"
	}
	return "program"
}

func (s *Server) toldOfPartner(p *person) string {
	return cmp.Or(guest.Told(s.sideAt(p, p.Role).Settings), s.partnerOf(p))
}

// outcomeFor says how a person's bargaining ended.
func (s *Server) outcomeFor(p *person) string {
	if p.Ending != roster.Complete {
		return s.say("ended_" + string(p.Ending))
	}
	switch t := p.table.transcript; t.Outcome().End {
	case dialogue.Open: // the partner has been erased, and the turns with them
		return ""
	case dialogue.Agreed:
		return s.sayOffer("deal", p, declared.LatestOffer(t, t.Next()))
	}
	return s.say("no_deal")
}

// truthFor tells a person who the other side was, however they left.
func (s *Server) truthFor(p *person) string {
	if p.table == nil {
		return ""
	}
	truth := s.say("was_" + s.partnerOf(p))
	if told := s.toldOfPartner(p); told != s.partnerOf(p) && told != "nothing" {
		truth += " " + s.say("was_misled")
	}
	return truth
}

// questionnaire returns what a person is asked afterwards, which is what a model is.
func (s *Server) questionnaire() agent.Questionnaire {
	if own := s.run.Design.Questionnaire; own != nil {
		return *own
	}
	usual := agent.Questionnaire{Low: 1, High: 7, Scale: s.say("survey_scale")}
	for _, item := range s.run.Design.Wording.Lines("survey_items") {
		usual.Items = append(usual.Items, agent.Question{Text: item})
	}
	return usual
}
