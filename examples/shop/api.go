package main

import (
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"slices"

	"github.com/haggle/haggle/examples/internal/bikeshop"
)

// api is the shop as JSON.
type api struct{ bikeshop.Shop }

func (a api) register(mux *http.ServeMux) {
	mux.Handle("POST /chats", inJSON(a.start))
	mux.Handle("GET /chats/{id}", inJSON(a.fetch))
	mux.Handle("POST /chats/{id}/messages", inJSON(a.message))
	mux.Handle("POST /chats/{id}/confirm", inJSON(a.confirm))
}

const (
	errBadMessage bikeshop.Refusal = `send {"version": N, "text": "..."} and nothing else, in under 4 KB`
	errBadConfirm bikeshop.Refusal = `send {"price": "..."} or {"quote": "..."}, and nothing else`
)

func (a api) start(r *http.Request) (bikeshop.Chat, error) { return a.Open(r.Context(), customerOf(r)) }
func (a api) fetch(r *http.Request) (bikeshop.Chat, error) { return a.Store.Load(r.PathValue("id")) }

func (a api) message(r *http.Request) (bikeshop.Chat, error) {
	body, err := decode[struct {
		Version int
		Text    string
	}](r)
	if err != nil {
		return a.refuse(r, errBadMessage)
	}
	return a.Say(r.Context(), r.PathValue("id"), body.Version, body.Text)
}

func (a api) confirm(r *http.Request) (bikeshop.Chat, error) {
	body, err := decode[struct{ Quote, Price string }](r)
	if err != nil {
		return a.refuse(r, errBadConfirm)
	}
	return a.Confirm(r.PathValue("id"), body.Quote, body.Price)
}

// refuse reports a missing chat before a bad body.
func (a api) refuse(r *http.Request, why bikeshop.Refusal) (bikeshop.Chat, error) {
	chat, err := a.fetch(r)
	if err != nil {
		return chat, err
	}
	return chat, why
}

func decode[T any](r *http.Request) (body T, err error) {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&body)
	return body, err
}

// shown is a chat as the customer sees it. Notes and the brief never get here.
type shown struct {
	ID      string         `json:"id,omitempty"`
	Version int            `json:"version,omitempty"`
	Status  string         `json:"status,omitempty"`
	Price   string         `json:"price,omitempty"`
	Quote   bikeshop.Quote `json:"quote,omitzero"`
	Order   string         `json:"order,omitempty"`
	Lines   []string       `json:"lines,omitempty"`
	Notice  string         `json:"notice,omitempty"`
	Error   string         `json:"error,omitempty"`
}

func show(c bikeshop.Chat) shown {
	body := shown{ID: c.ID, Version: c.Version, Status: c.Status(), Price: c.Price(), Quote: c.Quote, Order: c.Order}
	for _, turn := range c.Transcript.Turns {
		body.Lines = append(body.Lines, string(turn.Role)+": "+turn.Text)
	}
	return body
}

type inJSON func(*http.Request) (bikeshop.Chat, error)

func (step inJSON) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	chat, err := step(r)
	status, message := explain(err)
	body := shown{Error: message}
	if status == http.StatusOK {
		body = show(chat)
		body.Notice = message
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the customer has gone
}

var badRequests = []bikeshop.Refusal{bikeshop.ErrBlank, errBadMessage, errBadConfirm, errTooLong, errBadButton}

// explain returns the status for an error, and what the customer may be told of it.
func explain(err error) (status int, message string) {
	refusal, isRefusal := errors.AsType[bikeshop.Refusal](err)
	switch {
	case err == nil, refusal == bikeshop.ErrDealStands:
		return http.StatusOK, string(refusal)
	case refusal == bikeshop.ErrNoChat:
		return http.StatusNotFound, string(refusal)
	case slices.Contains(badRequests, refusal):
		return http.StatusBadRequest, string(refusal)
	case isRefusal:
		return http.StatusConflict, string(refusal)
	}
	log.Print(err)
	return http.StatusServiceUnavailable, "the seller cannot answer just now; nothing was saved, so send it again"
}
