package main

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
)

type shop struct {
	seller agent.Agent
	chats  *chatStore
}

func newShop(seller agent.Agent, chats *chatStore) http.Handler {
	s := shop{seller: agent.Guard{Agent: seller}, chats: chats}
	mux := http.NewServeMux()
	mux.Handle("POST /chats", s.handle(s.open))
	mux.Handle("GET /chats/{id}", s.handle(func(*http.Request, *chat) error { return nil }))
	mux.Handle("POST /chats/{id}/messages", s.handle(s.message))
	mux.Handle("POST /chats/{id}/confirm", s.handle(s.confirm))
	return http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, 4096))
}

// handle loads the chat, lets step change it, saves it and shows it.
func (s shop) handle(step func(*http.Request, *chat) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, c, err := r.PathValue("id"), chat{}, error(nil)
		if id == "" {
			id = rand.Text()
		} else {
			c, err = s.chats.load(id)
		}
		if err == nil {
			err = step(r, &c)
		}
		if err == nil && r.Method == http.MethodPost {
			err = s.chats.save(id, &c)
		}
		respond(w, id, c, err)
	})
}

func (s shop) open(r *http.Request, c *chat) error {
	c.Transcript.MaxTurns = 21 // odd, so that the seller has the last word
	return s.answer(r, c)
}

func (s shop) answer(r *http.Request, c *chat) (err error) {
	c.Transcript, _, err = agent.Step(r.Context(), s.seller, agent.View{Role: dialogue.Seller, Brief: bike, Transcript: c.Transcript}, nil)
	return err
}

func (s shop) message(r *http.Request, c *chat) (err error) {
	var body struct {
		Version int    `json:"version"`
		Text    string `json:"text"`
	}
	switch err := decode(r, &body); {
	case err != nil || strings.TrimSpace(body.Text) == "":
		return refusal{http.StatusBadRequest, `send {"version": N, "text": "..."} and nothing else, in under 4 KB`}
	case body.Version != c.Version:
		return errStale
	case c.Order == "":
		c.Transcript = reopen(c.Transcript)
	}
	c.Transcript, err = agent.Hear(r.Context(), c.Transcript, dialogue.Buyer, body.Text, nil)
	if errors.Is(err, dialogue.ErrOver) {
		return refusal{http.StatusConflict, "this chat is over"}
	}
	if err != nil || c.Transcript.Outcome().End != dialogue.Open {
		return err
	}
	return s.answer(r, c)
}

// reopen takes back an agreement that the customer answers with more talk and
// not a confirmation: their words may have been misread.
func reopen(t dialogue.Transcript) dialogue.Transcript {
	last := len(t.Turns) - 1
	switch turn := t.Turns[last]; {
	case turn.State != dialogue.Accept:
	case turn.Role == dialogue.Buyer:
		t.Turns = t.Turns[:last]
	default:
		t.Turns = slices.Clone(t.Turns)
		t.Turns[last].State = dialogue.Offer
	}
	return t
}

func (s shop) confirm(r *http.Request, c *chat) error {
	var body struct {
		Price string `json:"price"`
	}
	switch err, deal := decode(r, &body), c.Transcript.Outcome().Deal; {
	case err != nil:
		return refusal{http.StatusBadRequest, `send {"price": "..."} and nothing else`}
	case c.Order != "":
		return refusal{http.StatusConflict, "this chat already has the order " + c.Order}
	case !deal.Valid:
		return refusal{http.StatusConflict, "no price has been agreed"}
	case body.Price != c.Transcript.Currency.Format(deal.Amount):
		return refusal{http.StatusConflict, "the agreed price is " + c.Transcript.Currency.Format(deal.Amount)}
	}
	c.Order = rand.Text()
	return nil
}

func decode[T any](r *http.Request, body *T) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(body)
}

// refusal is an error that the customer may see.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

// shown is a chat as the customer sees it. Notes and the brief never get here.
type shown struct {
	ID      string   `json:"id,omitempty"`
	Version int      `json:"version,omitempty"`
	Status  string   `json:"status,omitempty"`
	Price   string   `json:"price,omitempty"`
	Order   string   `json:"order,omitempty"`
	Lines   []string `json:"lines,omitempty"`
	Error   string   `json:"error,omitempty"`
}

func respond(w http.ResponseWriter, id string, c chat, err error) {
	outcome := c.Transcript.Outcome()
	status, body := http.StatusOK, shown{ID: id, Version: c.Version, Status: string(outcome.End), Order: c.Order}
	if outcome.Deal.Valid {
		body.Status, body.Price = "awaiting confirmation", c.Transcript.Currency.Format(outcome.Deal.Amount)
	}
	if c.Order != "" {
		body.Status = "sold"
	}
	for _, turn := range c.Transcript.Turns {
		body.Lines = append(body.Lines, string(turn.Role)+": "+turn.Text)
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		status, body = refused.status, shown{Error: refused.message}
	} else if err != nil {
		log.Print(err)
		status, body = http.StatusServiceUnavailable, shown{Error: "the seller cannot answer just now; nothing was saved, so send it again"}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the customer has gone
}
