package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/plumbing/textfile"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/terms"
)

func (b *builder) readExport(_ context.Context, source io.ReadSeeker) error {
	text, err := textfile.Open(source, textfile.Options{Limit: MaxFile, Encoding: b.Encoding, Warn: b.Warn})
	if err != nil {
		return err
	}
	trials, err := export.Read(text)
	if err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, t := range trials {
		if isCopy := seen[t.ID+fmt.Sprint(len(t.Turns), lastText(t))]; isCopy {
			b.note("are in the file twice, and count once")
			continue
		}
		seen[t.ID+fmt.Sprint(len(t.Turns), lastText(t))] = true
		r, err := b.resultOf(t)
		if err != nil {
			return fmt.Errorf("trial %.80s: %w", t.ID, err)
		}
		if len(t.Measures) > 0 {
			b.note("have measures, scores or answers of your own, which are not imported")
		}
		b.add(b.conditionOf(t), r)
	}
	return nil
}

func lastText(t export.Trial) string { return at(t.Turns, max(0, len(t.Turns)-1)).Text }

// person is the strategy of the person in a saved practice negotiation.
const person = "person"

func (b *builder) conditionOf(t export.Trial) experiment.Condition {
	sideOf := func(s export.Side) experiment.Side {
		side := experiment.Side{Name: s.Name, Agent: s.Agent, Model: s.Model, Strategy: s.Strategy}
		if s.Strategy == person || side.Player() == "" {
			return experiment.Side{Name: cmp.Or(b.Players, s.Strategy)}
		}
		return side
	}
	c := experiment.Condition{
		Name: cmp.Or(t.Condition, b.design.Name), Seller: sideOf(t.Seller), Buyer: sideOf(t.Buyer),
		Fork: experiment.Fork{From: t.ForkedFrom, At: t.ForkedAt}, Factors: maps.Clone(t.Factors),
	}
	maps.DeleteFunc(c.Factors, func(_, level string) bool { return level == "" })
	players := c.Seller.Player() + " vs " + c.Buyer.Player()
	if isPractice := t.Seller.Strategy == person || t.Buyer.Strategy == person; isPractice {
		c.Name = players
	} else if i, known := b.conditions[c.Name]; known {
		// Two runs' exports may have been joined.
		if first := b.design.Conditions[i]; first.Seller.Player()+" vs "+first.Buyer.Player() != players {
			c.Name += " (" + players + ")"
		}
	}
	return c
}

// prices keeps the first amount that it cannot read.
type prices struct {
	currency dialogue.Currency
	err      error
}

func (p *prices) of(major *float64) dialogue.Price {
	if major == nil {
		return dialogue.Price{}
	}
	amount, err := p.currency.FromMajor(*major)
	p.err = cmp.Or(p.err, err)
	return dialogue.PriceOf(amount)
}

var endings = []dialogue.End{
	dialogue.Agreed, dialogue.BrokeDown, dialogue.TimedOut, dialogue.Unclear, dialogue.Open,
	experiment.Faulted, experiment.Unforked,
}

func (b *builder) resultOf(t export.Trial) (r experiment.Result, err error) {
	var p prices
	p.currency, p.err = dialogue.ParseCurrency(t.Currency)
	r.Participant = t.Participant
	r.Repeat, r.Unforked, r.RulesVersion = t.Repeat, t.End == experiment.Unforked, -1
	r.Scenario = b.usable(scenario.Scenario{
		ID: cmp.Or(t.Scenario, t.ID), Title: cmp.Or(t.Title, t.Scenario, t.ID), Currency: p.currency, Asking: p.of(t.Asking),
		SellerTarget: p.of(t.Seller.Target), BuyerTarget: p.of(t.Buyer.Target),
		SellerLimit: p.of(t.Seller.Limit), BuyerLimit: p.of(t.Buyer.Limit),
	})
	r.SellerPersona = persona.Persona{Levels: t.Seller.Persona, Adjectives: t.Seller.Adjectives}
	r.BuyerPersona = persona.Persona{Levels: t.Buyer.Persona, Adjectives: t.Buyer.Adjectives}
	r.SellerDelayCost, r.BuyerDelayCost = p.of(&t.Seller.DelayCost).Amount, p.of(&t.Buyer.DelayCost).Amount
	var sellerErr, buyerErr error
	r.SellerSurvey, sellerErr = surveyOf(t.Seller.Survey)
	r.BuyerSurvey, buyerErr = surveyOf(t.Buyer.Survey)
	r.Record, err = recordOf(t.Dialogue, &p, t.Settlement != nil)
	if err == nil && t.Settlement != nil {
		err = b.addGame(&r, t)
	}

	stated := dialogue.Outcome{End: t.End, Deal: p.of(t.Deal)}
	switch {
	case !slices.Contains(endings, t.End):
		err = fmt.Errorf("its end, %.40q, is none of %s", t.End, endings)
	case t.Settlement == nil && (t.End == dialogue.Agreed) != (stated.Deal.Amount > 0):
		err = errors.New(`it must have a "deal" if it ended as agreed, and not otherwise`)
	case t.End == experiment.Faulted:
		r.Fault = cmp.Or(t.Fault, "unknown")
	case r.Unforked || stated == r.Outcome():
	case t.Settlement != nil:
		err = cmp.Or(err, fmt.Errorf("its turns end as %s, and not as %s", r.Outcome().End, t.End))
	default:
		r.Stated = stated
	}
	return r, cmp.Or(p.err, err, sellerErr, buyerErr)
}

// addGame reads the proposals. The points are worked out again from those.
func (b *builder) addGame(r *experiment.Result, t export.Trial) (err error) {
	if t.Game == nil {
		return errors.New(`it has terms and no "game"`)
	}
	if err := t.Game.Validate(); err != nil {
		return fmt.Errorf("its game: %w", err)
	}
	if known := b.design.Games[r.Scenario.ID]; known != nil && !differOnlyInBATNAs(*known, *t.Game) {
		return fmt.Errorf("an earlier trial of scenario %.60q has another game", r.Scenario.ID)
	}
	r.Game, r.Proposals = t.Game, map[int]terms.Deal{}
	for i, turn := range t.Turns {
		if turn.State != dialogue.Offer {
			continue
		}
		r.Proposals[i], err = issues.NewReader(*t.Game, turn.Role).Terms(turn.Proposal)
		if err != nil {
			return fmt.Errorf("turn %d: %w", i+1, err)
		}
	}
	return nil
}

// differOnlyInBATNAs allows for the one part of a game that a condition can change.
func differOnlyInBATNAs(a, b terms.Game) bool {
	a.Parties[0].BATNA, a.Parties[1].BATNA = b.Parties[0].BATNA, b.Parties[1].BATNA
	return reflect.DeepEqual(a, b)
}

func recordOf(d export.Dialogue, p *prices, isGame bool) (r agent.Record, _ error) {
	r.Transcript, r.Notes = dialogue.Transcript{Currency: p.currency, Asking: p.of(d.Asking)}, map[int]agent.Note{}
	if d.End == dialogue.TimedOut {
		r.Transcript.MaxTurns = len(d.Turns)
	}
	for i, t := range d.Turns {
		turn := dialogue.Turn{
			Role: t.Role, Text: t.Text, Act: dialogue.Act{State: t.State, Price: p.of(t.Price)},
			Labeler: cmp.Or(t.Labeler, fromFile), Sure: t.Sure,
		}
		if t.Role != dialogue.Seller && t.Role != dialogue.Buyer {
			return r, fmt.Errorf("turn %d: role %.40q is neither seller nor buyer", i+1, t.Role)
		}
		isProposal := isGame && t.State == dialogue.Offer
		if err := turn.Validate(); err != nil && !isProposal {
			return r, fmt.Errorf("turn %d: %w", i+1, err)
		}
		r.Transcript.Turns = append(r.Transcript.Turns, turn)
		if t.Reasoning != "" || t.ReasoningTokens > 0 || len(t.Flags) > 0 {
			r.Notes[i] = t.Note
		}
	}
	return r, nil
}

func surveyOf(given []*int) (*[dialogue.SurveyItems]int, error) {
	if len(given) == 0 {
		return nil, nil //nolint:nilnil // The side took no survey.
	}
	var answers [dialogue.SurveyItems]int
	isOffScale := func(answer *int) bool { return answer != nil && (*answer < 1 || *answer > 7) }
	if len(given) != len(answers) || slices.ContainsFunc(given, isOffScale) {
		return nil, fmt.Errorf("a survey needs %d answers, each from 1 to 7 or null", len(answers))
	}
	for i, answer := range given {
		answers[i] = *cmp.Or(answer, new(0))
	}
	return &answers, nil
}
