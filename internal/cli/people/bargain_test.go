package people_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/testkit/visitor"
	"github.com/haggle/haggle/llm"
)

func TestAPersonFromConsentToCode(t *testing.T) {
	s := newSite(t, bike+againstAModel+`
people: {typing: 0, bonus: 2, currency: GBP, recruiter: sona, exits: {complete: "https://sona.test/credit?t=TOKEN&survey_code=$ID"}}`)
	s.withModel(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		if strings.Contains(req.System, "483") || !strings.Contains(req.System, `"act"`) {
			t.Errorf("the model was prompted with:\n%s", req.System)
		}
		return asks450(ctx, req)
	}).start()
	v := s.visitor().Consent("/?id=4711", "")
	s.shows(v, "up to £2")
	s.shows(v.Pass(), "$483", "an AI model")
	s.hides(v, "383", "TOKEN")
	v.Start().Move(visitor.Say("Deal, I accept $1!")).Move("act=accept")
	s.hides(v.AwaitPage("survey"), "383", "TOKEN")
	s.shows(v.Post("stage=survey&q0=7&q1=9&q15=2"), "Your bonus is £0.66.", "an AI model, and not a person")
	if got := v.Find(`id="exit" href="(.*?)"`); got != "https://sona.test/credit?t=TOKEN&survey_code=4711" {
		t.Errorf("the exit is %s", got)
	}
	s.results(1)
	s.stop()
	r := s.start().results(1)[0]
	if r.Outcome().Deal != dialogue.PriceOf(450_00) || r.Participant != s.people()[0].Name {
		t.Errorf("got %+v", r)
	}
	if diff := cmp.Diff(&[16]int{0: 7, 15: 2}, r.BuyerSurvey); diff != "" {
		t.Error(diff)
	}
	s.shows(v.Get(v.Path), "You agreed on $450.", s.people()[0].Code)
}

func TestWhatAMoveIsAnswered(t *testing.T) {
	s := newSite(t, bike+inPairs).start()
	a, b := seller(s.ready(), s.ready())
	a.Start().AwaitTurn()
	for form, want := range map[string]visitor.Receipt{
		"act=talk&message=+%07":                        {Problem: "Write a message first."},
		"act=talk&message=hi&price=400":                {Problem: `You have entered a price. Press "Make offer" to send it, or clear it to send only your message.`},
		"act=offer&price=-4":                           {Problem: "Give your price as one number above zero, such as 450."},
		"act=offer&price=400+or+450":                   {Problem: "Give your price as one number above zero, such as 450."},
		"act=offer&price=€400":                         {Problem: "Give your price as one number above zero, such as 450."},
		"act=accept":                                   {Problem: "There is no offer to accept yet."},
		visitor.Say(strings.Repeat("あ", 1001)):         {Problem: "A message can have at most 1000 characters."},
		"act=talk&message=" + strings.Repeat("a", 1e5): {Problem: "status 400"},
		"act=offer&price=４５":                           {Question: "That is worse for you than no deal. Offer $45?"},
		"act=offer&price=4500":                         {Question: "Offer $4,500?"},
		"act=leave":                                    {Question: "Walk away with no deal?"},
	} {
		if got := a.Send(0, form); got != want {
			t.Errorf("%.40s: %+v", form, got)
		}
	}
	if got := b.Start().Send(0, "act=leave&confirmed"); got.Problem == "" {
		t.Error("the buyer moved in the seller's turn")
	}
	for range 40 {
		a.Send(0, "act=accept")
	}
	if a.Status != http.StatusTooManyRequests {
		t.Errorf("fifty posts at once ended in %d", a.Status)
	}
}

func TestAMoveSentTwiceCountsOnce(t *testing.T) {
	s := newSite(t, bike+againstAStrategy+atOnce).start()
	v := s.ready().Start()
	v.AwaitTurn()
	var tabs sync.WaitGroup
	for range 4 {
		tab := *v
		tabs.Go(func() {
			if got := tab.Send(1, "act=offer&price=300&message=Well?"); got != (visitor.Receipt{}) {
				t.Error(got)
			}
		})
	}
	tabs.Wait()
	s.stop()
	s.start()
	if got := v.Send(1, "act=offer&price=300&message=Well?"); got != (visitor.Receipt{}) {
		t.Errorf("after a restart: %+v", got)
	}
	if got := v.Send(1, "act=offer&price=310"); got.Problem == "" {
		t.Error("another move for the same turn was acknowledged")
	}
	if turns := v.AwaitTurn().Turns; len(turns) != 3 || turns[1].Act != "Offer: $300" {
		t.Errorf("got %+v", turns)
	}
}

func TestAPartnerWhoLeavesStillEndsInACode(t *testing.T) {
	const codes = "codes: {complete: WELLDONE, interrupted: SORRY, stopped: BYE}"
	for name, idle := range map[string]string{"quits": "5m", "vanishes": "3s"} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, bike+"conditions: [{name: a, both: {person: true, told: model}}]\npeople: {idle: "+idle+", "+codes+"}").start()
			a, b := seller(s.ready(), s.ready())
			if b.Start(); name == "quits" {
				a.Post("stop")
			}
			s.shows(b.AwaitPage("done"), "left before the end", "SORRY")
			s.shows(a.AwaitPage("done"), "was another participant", "You were told otherwise", "BYE")
			s.hides(a, "WELLDONE")
			if r := s.results(1)[0]; r.Fault != "the seller left before the end" {
				t.Errorf("the trial ended as %v: %s", r.Outcome(), r.Fault)
			}
		})
	}
}

func TestAModelThatIsDownStillEndsInACode(t *testing.T) {
	for name, model := range map[string]llm.Func{
		"down": func(context.Context, llm.Request) (llm.Response, error) {
			return llm.Response{}, &llm.Error{Kind: llm.Unavailable, Status: 503}
		},
		"refusing the key": func(context.Context, llm.Request) (llm.Response, error) {
			return llm.Response{}, &llm.Error{Kind: llm.Unauthorized}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, bike+againstAModel+"people: {codes: {complete: WELLDONE}}").withModel(model).start()
			for range 5 {
				s.shows(s.ready().Start().AwaitPage("done"), "technical reason", "WELLDONE", "an AI model")
			}
			s.shows(s.visitor().Get("/"), "cannot take anyone")
		})
	}
}

func TestADealThatComesAfterThePersonHasGoneIsNoDeal(t *testing.T) {
	release := make(chan bool)
	s := newSite(t, bike+againstAModel+"first: buyer\nsurvey: false\npeople: {idle: 3s, typing: 0}")
	s.withModel(func(context.Context, llm.Request) (llm.Response, error) {
		<-release
		return llm.Response{Text: `{"act":"accept","price":null,"message":"Agreed."}`}, nil
	}).start()
	v := s.ready().Start().Move("act=offer&price=400")
	s.shows(v.AwaitPage("done"), "technical reason")
	close(release)
	s.results(1)
	s.stop()
	if r := s.start().results(1)[0]; r.Fault != "the other side did not answer in time" {
		t.Errorf("the trial ended as %v", r.Outcome())
	}
}

func TestTheBudgetHoldsHoweverManyArrive(t *testing.T) {
	s := newSite(t, bike+againstAModel+"repeats: 100\nsurvey: false\n"+atOnce).withModel(asks450)
	s.runner.Budget = 0.02
	s.start()
	var crowd []*visitor.Visitor
	for range 40 {
		crowd = append(crowd, s.ready())
	}
	var playing sync.WaitGroup
	for _, v := range crowd {
		playing.Go(func() {
			if v.Start().AwaitTurn().CanMove {
				v.Move("act=accept")
			}
			if v.AwaitPage("done").Code() == "" {
				t.Error("someone got no code")
			}
		})
	}
	playing.Wait()
	tokens := 0
	for _, r := range s.results(40) {
		tokens += r.Bill.Total().Input + r.Bill.Total().Output
	}
	if tokens == 0 || tokens > 20_000 {
		t.Errorf("$0.02 bought %d tokens", tokens)
	}
	s.stop()
	s.shows(s.start().visitor().Get("/"), "cannot take anyone")
	s.shows(s.visitor().Get(s.server.ResearcherPath()), "The budget is spent", "of $0.02")
}

func TestPastedTextIsFlaggedAndIDsStayOut(t *testing.T) {
	s := newSite(t, bike+againstAStrategy+"people: {typing: 0, id: pid}").start()
	const long = "act=talk&message=Would+you+take+less+for+cash+today?"
	s.visitor().Consent("/?pid=5f1e2d3c4b5a", "").Pass().Start().
		Move(long + "&keys=40").Move(long + "&keys=2&pasted=35").Move(long + "&keys=3").
		Move(visitor.Say("I am 5F1E2D3C4B5A")).Move("act=leave")
	r := s.results(1)[0]
	want := map[int]agent.Note{3: {Flags: []agent.Flag{"pasted"}}, 5: {Flags: []agent.Flag{"few_keys"}}}
	if diff := cmp.Diff(want, r.Notes); diff != "" || r.Transcript.Turns[7].Text != "I am [id]" {
		t.Error(diff, r.Transcript.Turns[7])
	}
}

func TestWhatIsNotYoursIsNotFound(t *testing.T) {
	s := newSite(t, bike+againstAStrategy+"people: {codes: {complete: WELLDONE}}").start()
	v := s.visitor().Consent("/", "")
	for _, skipAhead := range []string{"stage=survey", "stage=done", "stage=brief", "stage=check&q0=1&q1=2"} {
		s.shows(v.Post(skipAhead), "<h1>Instructions")
	}
	if v.Send(0, "act=leave&confirmed").Problem == "" {
		t.Error("a move was taken before a seat")
	}
	s.hides(v.Post("stop"), "WELLDONE")
	for _, path := range []string{"/researcher", "/results", "/researcher/x", "/p/" + strings.Repeat("A", 26), "/p/x/news"} {
		if v.Get(path).Status != http.StatusNotFound {
			t.Errorf("%s gave %d", path, v.Status)
		}
	}
	if v.Get(s.server.ResearcherPath()); v.Path != "/researcher" || v.Status != http.StatusOK {
		t.Errorf("the secret link gave %d at %s", v.Status, v.Path)
	}
}

func TestDecliningStoresNothing(t *testing.T) {
	s := newSite(t, bike+againstAStrategy+"people: {recruiter: prolific, codes: {complete: A, declined: B}, texts: {consent: '**Ask** me@lab.test <i>'}}").start()
	s.shows(s.visitor().Get("/?PROLIFIC_PID=abc"), `<strong>Ask</strong> <a href="mailto:me@lab.test">`, "raw HTML omitted")
	s.shows(s.visitor().Consent("/?PROLIFIC_PID=abc", "decline"), "nothing about you", "submissions/complete?cc=B")
	if len(s.people()) > 0 {
		t.Error("it stored a person")
	}
}
