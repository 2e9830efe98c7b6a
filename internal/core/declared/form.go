// Package declared is the JSON in which a model states its move, and the check of its words against that move.
package declared

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/core/jsonreply"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/terms"
)

// The four acts, as a model writes them.
const (
	Offer  = "offer"
	Accept = "accept"
	Leave  = "leave"
	Talk   = "talk"
)

// ErrUnusable is the error of a model that has twice failed to declare a move.
var ErrUnusable = errors.New("no usable move in two tries")

// Malformed flags a turn that stands for a move that could not be used, and counts as leaving.
const Malformed = "malformed"

// NoMove is the text of such a turn, and Forfeit comes before the reason in its note.
const (
	NoMove  = "(no usable move)"
	Forfeit = "Scored as leaving: "
)

// Acts lists them in the order in which a wording has a line for each.
var Acts = []string{Offer, Accept, Leave, Talk}

// ActOf returns the act that a state stands for.
func ActOf(state dialogue.State) string {
	switch state {
	case dialogue.Offer:
		return Offer
	case dialogue.Accept:
		return Accept
	case dialogue.Breakdown:
		return Leave
	}
	return Talk
}

// Form is what one side may declare at one turn.
type Form struct {
	Transcript dialogue.Transcript
	Role       dialogue.Role
	// Seat is nil over a price.
	Seat *terms.Seat
	// HasPlan puts a private plan before the act.
	HasPlan bool
	// MustOffer leaves only an offer, for a model that has just made half of one.
	MustOffer bool
}

func (f Form) theirs() dialogue.Act { return LatestOffer(f.Transcript, f.Role.Other()) }

// LatestOffer returns a role's latest offer, of a price or of terms, or the zero act.
func LatestOffer(t dialogue.Transcript, role dialogue.Role) dialogue.Act {
	for _, turn := range slices.Backward(t.Turns) {
		if turn.Role == role && turn.State == dialogue.Offer {
			return turn.Act
		}
	}
	return dialogue.Act{}
}

// isStanding reports whether an offer is either side's latest.
func (f Form) isStanding(offer dialogue.Act) bool {
	return offer == f.theirs() || offer == LatestOffer(f.Transcript, f.Role)
}

// subject is the name of the field that says what is offered.
func (f Form) subject() string {
	if f.Seat != nil {
		return "terms"
	}
	return "price"
}

// field is a key and its JSON. Fields are kept in lists, since a model writes them in the schema's order.
type field struct{ name, value string }

func object(fields ...field) string {
	parts := make([]string, len(fields))
	for i, f := range fields {
		parts[i] = quoted(f.name) + ":" + f.value
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// quoted leaves "<" and "&" as they are, since a model imitates what it is shown.
func quoted(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return strings.TrimSpace(out.String())
}

func list(texts []string) string {
	parts := make([]string, len(texts))
	for i, text := range texts {
		parts[i] = quoted(text)
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// termsObject has a value for each of the game's issues.
func (f Form) termsObject(value func(g terms.Game, issue int) string) []field {
	g := f.Seat.Game()
	fields := make([]field, len(g.Issues))
	for i, issue := range g.Issues {
		fields[i] = field{issue.Name, value(g, i)}
	}
	return fields
}

// Write returns a turn as its speaker would have declared it.
func (f Form) Write(turn dialogue.Turn) string {
	offered, message := "null", turn.Text
	switch {
	case turn.State != dialogue.Offer:
	case f.Seat == nil:
		offered = strconv.FormatFloat(f.Transcript.Currency.Major(turn.Price.Amount), 'f', -1, 64)
	default:
		deal := turn.Terms.Deal()
		offered = object(f.termsObject(func(g terms.Game, i int) string { return quoted(g.Option(i, deal[i])) })...)
	}
	if f.Seat != nil {
		message = strings.TrimSpace(issues.Talk(message))
	}
	return object(field{"act", quoted(ActOf(turn.State))}, field{f.subject(), offered}, field{"message", quoted(message)})
}

// Pattern shows the form in words, with capitals for what the model is to fill in.
func (f Form) Pattern() string {
	offered := "NUMBER"
	if f.Seat != nil {
		offered = object(f.termsObject(func(g terms.Game, i int) string { return quoted(issues.OptionForm(g, i)) })...)
	}
	fields := []field{{"act", `"ACT"`}, {f.subject(), offered}, {"message", `"WORDS"`}}
	if f.HasPlan {
		fields = slices.Insert(fields, 0, field{"plan", `"PLAN"`})
	}
	return object(fields...)
}

// Move is a reply that is in the form, and legal.
type Move struct {
	Plan, Message string
	Act           dialogue.Act
	// Slip says how the reply disagrees with its own act, or is empty.
	Slip string
	// MeansToOffer is true of an offer with no price or terms, and of talk with new ones. No schema can rule those out.
	MeansToOffer bool
}

type reply struct {
	Plan    json.RawMessage            `json:"plan"`
	Act     string                     `json:"act"`
	Price   *float64                   `json:"price"`
	Terms   map[string]json.RawMessage `json:"terms"`
	Message string                     `json:"message"`
}

// Read returns the move in a reply, which may have other text round it. The plan is returned even with an error.
func (f Form) Read(text string) (Move, error) {
	var r reply
	object, err := jsonreply.Find(text, "act")
	if err == nil {
		err = jsonreply.Decode(object, &r)
	}
	return f.moveIn(r, text, err)
}

// ReadObject is [Form.Read] for a reply that is JSON already. A trainer may
// pass on a model's whole reply as the act, and that is then read in its turn.
func (f Form) ReadObject(data []byte) (Move, error) {
	var r reply
	err := json.Unmarshal(data, &r)
	switch {
	case !bytes.HasPrefix(data, []byte("{")):
		err = jsonreply.ErrNone
	case strings.Contains(r.Act, "{"):
		return f.readWhole(r.Act)
	}
	return f.moveIn(r, string(data), err)
}

// readWhole reads a reply that no adapter has seen, so its thinking, which may hold a draft move, is still in it.
func (f Form) readWhole(text string) (Move, error) {
	reply, _ := llm.Response{Text: text}.Normalize() // with no text left, it has no move either
	move, err := f.Read(reply.Text)
	move.Plan = strings.TrimSpace(reply.Reasoning + "\n" + move.Plan)
	return move, err
}

// moveIn returns the move of a reply, which was decoded from a text with this error.
func (f Form) moveIn(r reply, text string, err error) (Move, error) {
	switch misfit, isMisfit := errors.AsType[*json.UnmarshalTypeError](err); {
	case errors.Is(err, jsonreply.ErrNone):
		return Move{}, fmt.Errorf("it is not a JSON object, and begins %.60q", text)
	case isMisfit:
		return Move{}, fmt.Errorf("its %q cannot be a JSON %s", misfit.Field, misfit.Value)
	case err != nil:
		return Move{}, err
	}
	move := Move{Plan: plain(r.Plan), Message: r.Message}
	offer, err := f.offerIn(r)
	theirs, isGiven := f.theirs(), err == nil && offer != dialogue.Act{}
	switch act := strings.ToLower(strings.TrimSpace(r.Act)); {
	case act == Offer && err == nil && !isGiven:
		move.MeansToOffer = true
		return move, fmt.Errorf("it is an offer, and its %q is null", f.subject())
	case act == Offer:
		move.Act = offer
		return move, err
	case act == Accept && theirs == (dialogue.Act{}):
		return move, errors.New("the other side has made no offer to accept")
	case act == Accept:
		move.Act.State = dialogue.Accept
		if isGiven && offer != theirs {
			move.Slip = fmt.Sprintf("it accepts, which takes their %s, and its %q is %s",
				f.Describe(theirs), f.subject(), f.Describe(offer))
		}
	case act == Leave:
		move.Act.State = dialogue.Breakdown
	case act == Talk:
		move.Act.State = dialogue.Pondering
		if theirs == (dialogue.Act{}) && f.Seat == nil {
			move.Act.State = dialogue.Chitchat
		}
		if isGiven && !f.isStanding(offer) {
			move.MeansToOffer = true
			move.Slip = fmt.Sprintf("it only talks, which offers nothing, and its %q is %s", f.subject(), f.Describe(offer))
		}
	default:
		return move, fmt.Errorf(`its "act" is %.40q, and must be one of %s`, r.Act, strings.Join(f.legalActs(), ", "))
	}
	return move, nil
}

// plain returns the text of a JSON string, and any other value as it was written.
func plain(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// offerIn returns a reply's price or terms as an offer, or the zero act if they are null.
func (f Form) offerIn(r reply) (dialogue.Act, error) {
	switch {
	case f.Seat != nil && len(r.Terms) > 0:
		byIssue := make(map[string]string, len(r.Terms))
		for issue, option := range r.Terms {
			byIssue[issue] = plain(option)
		}
		deal, err := issues.NewReader(f.Seat.Game(), f.Role).Terms(byIssue)
		return dialogue.ProposalOf(deal), err
	case f.Seat == nil && r.Price != nil:
		amount, err := f.Transcript.Currency.FromMajor(*r.Price)
		if offer := dialogue.OfferOf(amount); err == nil && offer.Validate() == nil {
			return offer, nil
		}
		return dialogue.Act{}, fmt.Errorf(`its "price" is %g, which cannot be offered`, *r.Price)
	}
	return dialogue.Act{}, nil
}

// Describe puts an offer's price or terms in words.
func (f Form) Describe(offer dialogue.Act) string {
	if f.Seat != nil {
		return f.Seat.Game().Describe(offer.Terms.Deal())
	}
	return f.Transcript.Format(offer.Price.Amount)
}
