package protocol

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

func TestAnswers(t *testing.T) {
	type reading struct {
		Move    agent.Move
		Problem string
	}
	offer := dialogue.Act{State: dialogue.Offer, Price: dialogue.PriceOf(47050)}
	for body, want := range map[string]reading{
		`{"text":"Hello.","mood":"fine"}`: {Move: agent.Move{Text: "Hello."}},
		`{"text":"So.","state":"offer","price":470.5,"reasoning":"Aim high."}`: {
			Move: agent.Move{Text: "So.", Act: offer, Note: agent.Note{Reasoning: "Aim high."}},
		},
		`{"text":"Bye.","state":"breakdown"}`: {Move: agent.Move{Text: "Bye.", Act: dialogue.Act{State: dialogue.Breakdown}}},
		`{"text":" "}`:                        {Problem: `its "text" is missing or blank`},
		`{"text":"So.","price":5}`:            {Problem: `it has a "price" and no "state"`},
	} {
		var answer Answer
		var got reading
		err := json.Unmarshal([]byte(body), &answer)
		if err == nil {
			got.Move, err = answer.Move(dialogue.USD)
		}
		if err != nil {
			got = reading{Problem: err.Error()}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(body, diff)
		}
	}
}

const sentRequest = `{"role":"buyer","currency":"JPY","asking":900,"max_turns":6,"brief":{"item":"lamp","description":"",` +
	`"target":600,"limit":null,"persona":"kind, shy","instructions":["Pay $X."]},` +
	`"turns":[{"role":"seller","text":"800?","state":"offer","price":800,"guessed":true}]}`

func TestARequestComesBackWhole(t *testing.T) {
	var want Request
	err := json.Unmarshal([]byte(sentRequest), &want)
	view, viewErr := want.View()
	got, sendErr := RequestFor(view)
	if err, diff := errors.Join(err, viewErr, sendErr), cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

// A request that is taken can be sent on, and an answer that is taken is a legal act.
func FuzzProtocol(f *testing.F) {
	f.Add(sentRequest)
	f.Add(`{"text":"So.","state":"offer","price":470.5}`)
	f.Add(`{"text":"So.","state":"offer","terms":{"rent":1000,"subletting":"1 day"}}`)
	inGame := agent.View{Role: dialogue.Buyer, Brief: agent.Brief{Seat: terms.Rental()[0].Seat(1)}}
	f.Fuzz(func(t *testing.T, body string) {
		var request Request
		var answer Answer
		if errors.Join(json.Unmarshal([]byte(body), &request), json.Unmarshal([]byte(body), &answer)) != nil {
			return
		}
		var problems []error
		if view, err := request.View(); err == nil {
			_, err = RequestFor(view)
			problems = append(problems, err)
		}
		if move, err := answer.Move(dialogue.USD); err == nil && answer.State != "" {
			problems = append(problems, move.Act.Validate())
		}
		if turn, err := answer.turnIn(inGame); err == nil {
			problems = append(problems, turn.Validate())
		}
		if err := errors.Join(problems...); err != nil {
			t.Fatal(err)
		}
	})
}
