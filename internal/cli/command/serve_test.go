package command

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/internal/testkit/visitor"
	"github.com/haggle/haggle/llm"
)

// serve starts a server, and returns its address and a way to kill it.
func (s *shell) serve(line string) (url string, kill func()) {
	cmd, _, _ := s.command(line)
	return visitor.StartServer(s, cmd), func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
}

const studyWithPeople = `
repeats: 40
scenarios: [{id: bike, title: bike, seller_limit: 380, buyer_limit: 480}]
both: {moves: declared}
conditions: [{name: people, buyer: {person: true}}, {name: agents, both: {strategy: linear}}]
people: {typing: 0, bonus: 2, recruiter: prolific, codes: {complete: WELLDONE}}`

// quotingSeller returns the flags of a model that asks $450, and repeats what it last heard.
func quotingSeller(t *testing.T) string {
	server := fakeserver.Start(t, func(_ int, r fakeserver.Request) fakeserver.Reply {
		messages := fakeserver.Chat(r.Body).Messages
		heard, _, _ := strings.Cut(messages[len(messages)-1].Text, "\n")
		move := `{"act":"offer","price":450,"message":"` + heard + ` I can do $450."}`
		return fakeserver.Completion(llm.Response{Text: move, Usage: &llm.Usage{Input: 1000, Output: 20}})
	})
	return " --model compat:m --price 1,1 --base-url " + server.URL
}

func TestAKilledServerLosesNoAcknowledgedMove(t *testing.T) {
	s := newShell(t)
	s.write("study.yaml", studyWithPeople)
	command := "serve study.yaml --addr 127.0.0.1:0 --out run.db" + quotingSeller(t)
	url, kill := s.serve(command)
	crowd, acknowledged := make([]*visitor.Visitor, 12), make([]int, 12)
	for i := range crowd {
		crowd[i] = visitor.New(t, url).Consent("/?PROLIFIC_PID=p"+string(rune('a'+i)), "").Pass().Start()
	}
	var total atomic.Int32
	var playing sync.WaitGroup
	for i, v := range crowd {
		playing.Go(func() {
			doomed := *v
			doomed.TB = unfailing{t}
			for turn := 1; turn < 19 && doomed.AwaitTurn().CanMove; turn += 2 {
				if doomed.Send(turn, "act=offer&price=300&message=Less?") != (visitor.Receipt{}) {
					return
				}
				if acknowledged[i] = turn + 1; total.Add(1) == 40 {
					kill()
				}
			}
		})
	}
	playing.Wait()
	url, _ = s.serve(command)
	for i, v := range crowd {
		v.Site = url
		if turns := v.AwaitTurn().Turns; len(turns) <= acknowledged[i] || total.Load() < 40 {
			t.Errorf("%d turns were acknowledged, and %d are there", acknowledged[i], len(turns))
		}
		s.contains(v.Move("act=accept").AwaitPage("survey").Page, "You agreed on $450.")
	}
}

// unfailing is for requests to a server that is about to be killed.
type unfailing struct{ testing.TB }

func (unfailing) Error(...any)          {}
func (unfailing) Errorf(string, ...any) {}

func TestBonusesReportExportAndErasure(t *testing.T) {
	s := newShell(t)
	s.write("study.yaml", strings.Replace(studyWithPeople, "repeats: 40", "repeats: 4\nsurvey: false", 1))
	command := "serve study.yaml --addr 127.0.0.1:0 --out run.db" + quotingSeller(t)
	url, kill := s.serve(command)
	begin := func(id, words string) *visitor.Visitor {
		v := visitor.New(t, url).Consent("/?SESSION_ID=session-"+id+"&PROLIFIC_PID="+id, "").Pass().Start()
		return v.Move("act=talk&pasted=30&message=" + words)
	}
	begin("5f00000000000000000000aa", "I+live+in+Zanzibar+by+the+way").Move("act=accept").AwaitPage("done")
	if got := s.run("bonus run.db"); got != "5f00000000000000000000aa,0.60\n" {
		t.Errorf("the first list is %q", got)
	}
	begin("5f00000000000000000000bb", "Hello").Move("act=accept").AwaitPage("done")
	begin("5f00000000000000000000cc", "Hello").Post("stop")
	begin("5f00000000000000000000dd", "I+live+in+Timbuktu").AwaitTurn()
	if got := s.run("bonus run.db") + s.run("bonus run.db") + s.run("bonus run.db --list 1"); got != "5f00000000000000000000bb,0.60\n5f00000000000000000000aa,0.60\n" {
		t.Errorf("the later lists are %q", got)
	}
	s.fails("erase run.db 5f00000000000000000000aa", "being written by another run")
	kill()

	s.contains(s.run("people run.db"), ",5f00000000000000000000cc,people,buyer,done,quit,1,", "session-5f")
	report := strings.Join(strings.Fields(s.run("report run.db --html run.html")), " ")
	s.contains(report, "people 4 2 1 1 0 33% [6%, 79%] n=3 1 0", "people compat:m person 2 100% 0.70 0.30 4.0", "Of 4 who consented")
	exported := s.run("export run.db")
	for _, text := range []string{exported, s.run("export run.db --format csv --by turn"), s.read("run.html"), s.run("init run.db")} {
		if strings.Contains(text, "5f0000") || strings.Contains(text, "WELLDONE") || strings.Contains(text, "prolific") {
			t.Errorf("a recruiter's id or address is in:\n%.2000s", text)
		}
	}
	if first := decodeLines[export.Trial](s, exported)[0]; first.Buyer.Agent != "person" || !strings.HasPrefix(first.Participant, "P-") {
		t.Errorf("got %+v", first)
	}

	cost := s.run("report run.db --only cost --format json")
	s.write("ids.txt", "5F00000000000000000000AA\r\n5f00000000000000000000dd\r\n")
	s.contains(s.run("erase run.db --from ids.txt"), "erased 2 of 2")
	files, _ := filepath.Glob(filepath.Join(s.dir, "run.db*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		for _, trace := range []string{"0000aa", "0000dd", "Zanzibar", "Timbuktu"} {
			if strings.Contains(string(data), trace) {
				t.Errorf("%s still has %s", file, trace)
			}
		}
	}
	s.contains(s.read("run.db"), "0000bb")
	if calls := `"text": "8"`; !strings.Contains(cost, calls) || !strings.Contains(s.run("report run.db --only cost --format json"), calls) {
		t.Errorf("the bill was not kept:\n%s", cost)
	}
	s.fails("merge merged.db run.db", "made by a server")
	s.fails("relabel run.db", "made by a server")
	s.fails("erase run.db nobody", "has nobody with these ids", "nobody")
	url, _ = s.serve(command)
	begin("5f00000000000000000000ee", "Hello").Move("act=accept").AwaitPage("done")
}

func TestServingNeedsNoStudyAndAPreviewStoresNothing(t *testing.T) {
	s := newShell(t)
	url, kill := s.serve("serve --preview --addr 127.0.0.1:0")
	v := visitor.New(t, url).Consent("/", "").Pass().Start().Move("act=leave").AwaitPage("survey").Post("stage=survey")
	s.contains(v.Page, "Preview: nothing is stored", "Your completion code")
	kill()
	if files, _ := os.ReadDir(s.dir); len(files) > 0 {
		t.Errorf("it left %v", files)
	}
}

func TestWhatCannotBeServed(t *testing.T) {
	s := newShell(t)
	const study = "scenarios: {builtin: house}\nconditions: [{name: a, buyer: {person: true}}]\n"
	s.write("study.yaml", study)
	s.fails("run study.yaml --out run.db", `"haggle serve" plays it`)
	s.fails("serve study.yaml", "--out run.db", "--preview")
	s.fails("serve campsite --preview", "has no person in it", "--class")
	s.fails("serve --preview --addr nowhere", "HOST:PORT")
	for more, want := range map[string]string{
		"opening: true":                                                 "takes no fixed opening beside a person",
		"people: {idle: 5}":                                             "line 3: idle: expected a time",
		"people: {recruiter: prolific}":                                 "completion code",
		"people: {bonus: 2, codes: {complete: A}}":                      "nobody could be paid",
		"people: {bonus: £2}":                                           `name its "currency"`,
		"people: {texts: {consnet: Hi}}":                                `did you mean "consent"`,
		"people: {texts: {was_model: ''}}":                              "it is empty",
		"people: {texts: {consent: Pay is $PAY}}":                       "it has $PAY",
		"people: {exits: {complete: 'javascript:x'}}":                   "https://",
		"people: {exits: {complete: 'https://a.test/$ID'}}":             "it has $ID",
		"people: {checks: [{question: Q, options: [a, b], answer: c}]}": "the text of an option",
	} {
		s.write("study.yaml", study+more)
		s.fails("serve study.yaml --preview --addr 127.0.0.1:0", want)
	}
}
