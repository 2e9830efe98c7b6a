package remote_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/agenttest"
	"github.com/haggle/haggle/agent/remote"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/persona"
)

var opening = agent.View{Role: dialogue.Seller, Transcript: dialogue.Transcript{MaxTurns: 20}, Brief: agent.Brief{
	Item: "road bike", Target: dialogue.PriceOf(500_50), Instructions: []string{"Ask for $TARGET_PRICE, not $$TARGET_PRICE."},
	Persona: persona.Persona{Adjectives: []string{"very warm", "shy"}},
}}

func serve(t *testing.T, a agent.Agent) remote.Agent {
	server := httptest.NewServer(remote.Handler(a))
	t.Cleanup(server.Close)
	return remote.Agent{URL: server.URL}
}

func TestAServedAgentPlaysAsItDoesAtHome(t *testing.T) {
	linear := strategy.Agent{Strategy: strategy.TimeDependent{}}
	if err := agenttest.CheckAgent(t.Context(), serve(t, linear)); err != nil {
		t.Error(err)
	}
	home, away := agenttest.NewModel("<think>Hm.</think>Hello."), agenttest.NewModel("<think>Hm.</think>Hello.")
	want, _ := agent.LLM{Model: home}.Respond(t.Context(), opening)
	got, err := serve(t, agent.LLM{Model: away}).Respond(t.Context(), opening)
	if diff := cmp.Diff(want, got) + cmp.Diff(home.Requests(), away.Requests()); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestTheRequestOnTheWire(t *testing.T) {
	server := fakeserver.Canned(t, fakeserver.Reply{Body: `{"text":"<eos>I can do $470.","state":"offer","price":470.5,"later":1}`})
	move, err := remote.Agent{URL: server.URL}.Respond(t.Context(), opening)
	if err != nil || move.Text != "<eos>I can do $470." || move.Act != dialogue.OfferOf(470_50) {
		t.Errorf("%+v, %v", move, err)
	}
	const want = `{"role":"seller","currency":"USD","asking":null,"max_turns":20,"brief":{"item":"road bike","description":"",` +
		`"target":500.5,"limit":null,"persona":"very warm, shy","instructions":["Ask for $500.50, not $TARGET_PRICE."]},"turns":[]}`
	if got := server.Requests()[0].Body; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBadAnswersFailAsAModelsWould(t *testing.T) {
	for name, c := range map[string]struct {
		reply fakeserver.Reply
		kind  llm.Kind
		says  string
	}{
		"not JSON":         {fakeserver.Reply{Body: "<html>"}, llm.Malformed, "JSON object"},
		"no text":          {fakeserver.Reply{Body: `{"message":"hi"}`}, llm.Malformed, `"text" is missing`},
		"an unknown state": {fakeserver.Reply{Body: `{"text":"x","state":"deal"}`}, llm.Malformed, "none of offer"},
		"a capital":        {fakeserver.Reply{Body: `{"text":"x","state":"Offer","price":5}`}, llm.Malformed, `state "Offer" is none`},
		"no price":         {fakeserver.Reply{Body: `{"text":"x","state":"offer"}`}, llm.Malformed, "needs a price"},
		"oversized":        {fakeserver.Reply{Body: strings.Repeat(" ", 5<<20)}, llm.Oversized, "4 MiB"},
		"a crash":          {fakeserver.Reply{Status: 500, Body: "Traceback"}, llm.Unavailable, "Traceback"},
		"a redirect":       {fakeserver.Reply{Status: 307, Header: map[string]string{"Location": "/other"}}, llm.UnknownModel, ""},
	} {
		_, err := remote.Agent{URL: fakeserver.Canned(t, c.reply).URL}.Respond(t.Context(), opening)
		if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Kind != c.kind || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: %v", name, err)
		}
	}
	stuck := serve(t, agent.Func(func(ctx context.Context, _ agent.View) (agent.Move, error) {
		<-ctx.Done()
		return agent.Move{}, ctx.Err()
	}))
	stuck.Timeout = time.Millisecond
	if _, err := stuck.Respond(t.Context(), opening); err == nil || !strings.Contains(err.Error(), "timeout") {
		t.Errorf("a slow agent: %v", err)
	}
}

func TestTheHandlerRefusesWhatMakesNoSense(t *testing.T) {
	const brief = `"brief":{"item":"bike","target":500}`
	for body, says := range map[string]string{
		`[`:                               "EOF",
		`{"role":"vendor",` + brief + `}`: "neither seller nor buyer",
		`{"role":"seller"}`:               "needs a Target or a Limit",
		`{"role":"seller",` + brief + `,"turns":[{"role":"seller","text":"hi","state":"chitchat"}]}`: "the buyer's turn",
		`{"role":"seller",` + brief + `,"turns":[{"role":"buyer","text":"no","state":"breakdown"}]}`: "over",
	} {
		w := httptest.NewRecorder()
		remote.Handler(strategy.Agent{}).ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
		if w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), says) {
			t.Errorf("%s: %d %s", body, w.Code, w.Body)
		}
	}
}

func TestWordsThatDisagreeWithThePriceAreAskedForOnceMore(t *testing.T) {
	const slip = `{"text":"I can do $470.","state":"offer","price":5}`
	for second, want := range map[string]agent.Move{
		`{"text":"I can do $470.","state":"offer","price":470}`: {Act: dialogue.OfferOf(470_00), Note: agent.Note{Flags: []agent.Flag{agent.AskedAgain}}},
		slip: {Act: dialogue.OfferOf(5_00), Note: agent.Note{Flags: []agent.Flag{agent.AskedAgain, agent.WordsDisagree}}},
	} {
		server := fakeserver.Canned(t, fakeserver.Reply{Body: slip}, fakeserver.Reply{Body: second})
		move, err := remote.Agent{URL: server.URL}.Respond(t.Context(), opening)
		if err != nil || move.Act != want.Act || !slices.Equal(move.Flags, want.Flags) {
			t.Errorf("after %s: %+v, %v", second, move, err)
		}
		const problem = `"problem":"its words offer $470, and its act is to offer $5"`
		if sent := server.Requests(); len(sent) != 2 || !strings.Contains(sent[1].Body, problem) {
			t.Errorf("it was sent %v", sent)
		}
	}
}
