package people_test

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/llm"
)

func TestComingBackMakesNoSecondParticipant(t *testing.T) {
	s := newSite(t, bike+againstAStrategy+"repeats: 5\npeople: {recruiter: prolific, codes: {complete: WELLDONE}}").start()
	const link = "/?PROLIFIC_PID=5f1e2d3c4b5a69788796a5b4&SESSION_ID=77aa&STUDY_ID=1"
	v := s.visitor().Get(link)
	if len(s.people()) > 0 {
		t.Error("an id was stored before consent")
	}
	consent := "token=" + v.Find(`name="token" value="(.*?)"`)
	own := v.Post(consent).Path
	v.Path = link
	for way, path := range map[string]string{
		"a second click": v.Post(consent).Path, "the link": v.Get(link).Path, "the bare address": v.Get("/").Path,
		"the link in another browser": s.visitor().Get(link).Path,
	} {
		if path != own {
			t.Errorf("%s led to %s", way, path)
		}
	}
	stranger := s.visitor().Consent("/?PROLIFIC_PID=5F1E2D3C4B5A69788796A5B4", "")
	if stranger.Status != http.StatusConflict || len(s.people()) != 1 {
		t.Errorf("the id alone gave %d, and there are %d people", stranger.Status, len(s.people()))
	}
	if v.Consent("/?PROLIFIC_PID=another", "").Path == own || len(s.people()) != 2 {
		t.Error("another person at the same browser was given the first one's page")
	}
	s.shows(s.visitor().Get("/?PROLIFIC_PID={{%25PROLIFIC_PID%25}}"), "no valid participant id")
}

func TestNinetyAtOnceFillEverySeatOnce(t *testing.T) {
	s := newSite(t, `
repeats: 10
scenarios: [{id: x, title: x, seller_limit: 3, buyer_limit: 9}, {id: y, title: y, seller_limit: 4, buyer_limit: 9}]
conditions:
  - {name: pairs, both: {person: true}}
  - {name: told, buyer: {person: true}, sweep: {buyer.told: [model, person]}}`).start()
	var consented, arrivals sync.WaitGroup
	consented.Add(90)
	for range 90 {
		arrivals.Go(func() {
			v := s.visitor().Consent("/", "")
			consented.Done()
			consented.Wait()
			v.Pass()
		})
	}
	arrivals.Wait()
	seats, cells := map[experiment.Key]string{}, map[string]int{}
	for _, p := range s.people() {
		seats[p.Trial] += string(p.Role)
		cells[p.Condition+" "+p.Trial.ScenarioID+string(p.Ending)]++
	}
	want := map[string]int{
		"pairs x": 20, "pairs y": 20, "told/model x": 10, "told/model y": 10, "told/person x": 10, "told/person y": 10, " full": 10,
	}
	if diff := cmp.Diff(want, cells); diff != "" {
		t.Error(diff)
	}
	for key, roles := range seats {
		if !slices.Contains([]string{"", "buyer", "sellerbuyer", "buyerseller"}, roles) {
			t.Errorf("%s has %s", key, roles)
		}
	}
	s.shows(s.visitor().Get("/"), "cannot take anyone")
}

func TestTheSeedOrdersTheArms(t *testing.T) {
	firsts := map[string]bool{}
	var mu sync.Mutex
	t.Run("seeds", func(t *testing.T) {
		for _, seed := range []string{"1", "2", "3", "4", "5", "6"} {
			t.Run(seed, func(t *testing.T) {
				s := newSite(t, bike+"seed: "+seed+"\nbuyer: {person: true}\nconditions: [{name: a}, {name: b}]").start()
				s.ready()
				mu.Lock()
				defer mu.Unlock()
				firsts[s.people()[0].Condition] = true
			})
		}
	})
	if len(firsts) != 2 {
		t.Errorf("the first person always went to %v", slices.Collect(maps.Keys(firsts)))
	}
}

func TestSomeoneWhoTimedOutOfTheLobbyIsNotSeated(t *testing.T) {
	s := newSite(t, bike+inPairs+"people: {wait: 1s, codes: {complete: WELLDONE}}").start()
	s.shows(s.ready().AwaitPage("done"), "could not find you a partner", "WELLDONE")
	s.ready()
	s.stop()
	s.start() // The second does not come back.
	for s.people()[1].Ending == "" {
		time.Sleep(50 * time.Millisecond)
	}
	if all := s.people(); all[0].Role != "" || all[1].Role != "" || all[1].Ending != roster.Idle || all[1].Code != "" {
		t.Errorf("got %+v", all)
	}
}

func TestAnArmThatFindsNoPartnersDoesNotTakeEveryone(t *testing.T) {
	s := newSite(t, bike+`
repeats: 9
conditions: [{name: pairs, both: {person: true}}, {name: alone, buyer: {person: true}}]
people: {wait: 1s, stand_in: linear}`).start()
	arms := map[string]int{}
	for i := range 4 {
		s.ready().AwaitPage("brief")
		arms[s.people()[i].Condition]++
	}
	if diff := cmp.Diff(map[string]int{"alone": 2, "pairs/stand-in": 2}, arms); diff != "" {
		t.Error(diff)
	}
}

func TestAgentsPlayOnlyWhatPeopleHaveFinished(t *testing.T) {
	s := newSite(t, `
repeats: 9
scenarios: [{id: x, title: x, seller_limit: 3, buyer_limit: 9}, {id: y, title: y, seller_limit: 4, buyer_limit: 9}]
conditions: [{name: people, buyer: {person: true}}, {name: agents}]
`+atOnce).start()
	s.ready().Start().Move("act=leave")
	s.results(2)
	s.stop()
	if got := s.start().results(2); len(got) != 2 || got[1].Condition != "agents" || got[0].ScenarioID != got[1].ScenarioID {
		t.Errorf("got %+v", got)
	}
}

func TestNothingStartsBeforeAPersonDoes(t *testing.T) {
	var calls atomic.Int32
	s := newSite(t, bike+againstAModel+atOnce).withModel(func(ctx context.Context, req llm.Request) (llm.Response, error) {
		calls.Add(1)
		return asks450(ctx, req)
	}).start()
	v := s.ready()
	s.stop()
	s.start()
	if v.Get(v.Path); calls.Load() > 0 {
		t.Error("the model spoke while the person read the brief")
	}
	if news := v.Start().AwaitTurn(); len(news.Turns) != 1 || calls.Load() != 1 {
		t.Errorf("%+v after %d calls", news, calls.Load())
	}
}

func TestSomeoneStillReadingIsNotCountedIn(t *testing.T) {
	s := newSite(t, bike+inPairs).start()
	reader := s.visitor().Consent("/", "").Post("stage=instructions").Post("stage=check&q0=0&q1=2")
	s.shows(reader, "not right")
	first, second := s.ready(), s.ready()
	s.shows(first.AwaitPage("brief"), "another participant")
	s.shows(second, "Your brief")
	if p := s.people()[0]; p.Stage != roster.Check || p.Condition != "" || p.CheckTries != 1 {
		t.Errorf("the reader is %+v", p)
	}
}

func TestAfterAReturnBothOfAPairPlay(t *testing.T) {
	s := newSite(t, bike+inPairs).start()
	away := s.ready()
	s.stop()
	s.start() // Nobody has heard from them since.
	other := s.ready()
	s.shows(other, "Finding a partner")
	a, b := seller(away.AwaitPage("brief"), other.AwaitPage("brief"))
	a.Start().Move("act=offer&price=440")
	b.Start().Move("act=accept")
	s.shows(a.AwaitPage("survey"), "You agreed on $440.")
	s.shows(b.AwaitPage("survey"), "You agreed on $440.")
}

func TestAStandInIsAnArmOfItsOwn(t *testing.T) {
	s := newSite(t, bike+inPairs+"survey: false\npeople: {wait: 1s, typing: 0, stand_in: linear}").start()
	v := s.ready().AwaitPage("brief").Start().Move("act=leave")
	s.shows(v.AwaitPage("done"), "no deal", "a computer program, and not a person")
	if r := s.results(1)[0]; r.Condition != "a/stand-in" {
		t.Errorf("it is stored as %s", r.Key)
	}
}

func TestAPlaceIsFilledAgainAndTheDropoutKept(t *testing.T) {
	s := newSite(t, bike+againstAStrategy+atOnce).start()
	s.ready().Start().Move("act=offer&price=300").Post("stop")
	s.ready().Start().Move("act=leave")
	got := s.results(2)
	if got[0].Fault != "the buyer left before the end" || len(got[0].Transcript.Turns) < 2 || got[1].Fault != "" || got[1].Repeat != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestArrivalsAreLimited(t *testing.T) {
	s := newSite(t, bike+againstAStrategy+"people: {arrivals_per_minute: 1}").start()
	began := time.Now()
	s.visitor().Consent("/", "")
	if v := s.visitor().Consent("/", ""); v.Status != http.StatusTooManyRequests && time.Since(began) < time.Minute {
		t.Errorf("the second arrival got %d", v.Status)
	}
}
