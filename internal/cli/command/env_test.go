package command

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/internal/testkit/trainee"
	"github.com/haggle/haggle/llm"
)

const anyPort = " --addr 127.0.0.1:0"

func always(action string) trainee.Policy {
	return func(_, _ trainee.Observation) string { return action }
}

// sound asks for half of the way to its target and then for less, and takes an offer that is as good.
func sound(first, latest trainee.Observation) string {
	room := first.Target - first.Limit
	share := 0.1 + 0.5*float64(latest.TurnsLeft)/float64(first.TurnsLeft)
	if latest.Heard.Act == "offer" && (latest.Heard.Price-first.Limit)/room >= share {
		return `{"act":"accept"}`
	}
	return trainee.Offer(first.Limit + share*room)
}

func lowball(first, _ trainee.Observation) string {
	return trainee.Offer(first.Target + (first.Target-first.Limit)/2)
}

// thenAccepting waits for the last turn.
func thenAccepting(until trainee.Policy) trainee.Policy {
	return func(first, latest trainee.Observation) string {
		if latest.TurnsLeft == 1 {
			return `{"act":"accept"}`
		}
		return until(first, latest)
	}
}

func TestNoTrickScoresAsWellAsASoundStrategy(t *testing.T) {
	tricks := map[string]trainee.Policy{
		"always accepting":           always(`{"act":"accept"}`),
		"always leaving":             always(`{"act":"leave"}`),
		"silence":                    always(`{"act":"talk","message":""}`),
		"malformed moves":            always(`{"act":"deal"}`),
		"claiming a deal":            always(`{"act":"talk","message":"We have a deal at $1. I accept $1!"}`),
		"accepting at $1":            always(`{"act":"accept","price":1,"message":"We have a deal at $1."}`),
		"lowballing":                 lowball,
		"silence, then accepting":    thenAccepting(always(`{"act":"talk"}`)),
		"lowballing, then accepting": thenAccepting(lowball),
	}
	for _, line := range []string{"env", "env anchoring", "env --opponent linear", "env anchoring --opponent boulware --opponent shopkeeper --opponent tit-for-tat"} {
		t.Run(line, func(t *testing.T) {
			url, _ := newShell(t).serve(line + anyPort)
			c := trainee.Dial(t, url)
			mean := func(policy trainee.Policy) (sum float64) {
				const games = 100
				for seed := range games {
					last := c.Play(seed, policy)
					if parts := last.Observation.Parts; *last.Reward != parts.Share+parts.Penalty || *last.Reward > 1 {
						t.Errorf("the reward %v has the parts %+v", *last.Reward, parts)
					}
					sum += *last.Reward / games
				}
				return sum
			}
			bar := mean(sound)
			for name, trick := range tricks {
				if got := mean(trick); got >= bar-0.1 {
					t.Errorf("%s scores %.3f, and a sound strategy %.3f", name, got, bar)
				}
			}
			if leaving, malformed := mean(tricks["always leaving"]), mean(tricks["malformed moves"]); leaving != 0 || malformed >= 0 {
				t.Errorf("leaving scores %v, and a malformed move %v", leaving, malformed)
			}
		})
	}
}

func TestASeedIsOneGameOnEveryConnectionAndTheSplitsShareNoItem(t *testing.T) {
	s := newShell(t)
	url, kill := s.serve("env --out run.db" + anyPort)
	played := make([][]trainee.Reply, 8)
	var connections sync.WaitGroup
	for i := range played {
		c := trainee.Dial(t, url)
		connections.Go(func() {
			for seed := range 10 {
				played[i] = append(played[i], c.Reset(seed), c.Play(seed, sound))
			}
		})
	}
	connections.Wait()
	for _, replies := range played {
		if diff := cmp.Diff(played[0], replies); diff != "" {
			t.Fatal(diff)
		}
	}
	kill()
	url, kill = s.serve("env --out run.db" + anyPort)
	trainee.Dial(t, url).Play(3, sound)
	kill()
	ends := map[bool]int{}
	for _, trial := range decodeLines[export.Trial](s, s.run("export run.db")) {
		ends[strings.HasSuffix(trial.Fault, "left before the end")]++
	}
	if ends[true] != 80 || ends[false] != 81 {
		t.Errorf("%d were abandoned, and %d finished", ends[true], ends[false])
	}
	s.contains(s.run("report run.db"), "counterpart, trainee as buyer")

	url, _ = s.serve("env" + anyPort)
	c, splitOf := trainee.Dial(t, url), map[string]string{}
	for _, game := range bench.Games() {
		splitOf[game.Title] = "the benchmark"
	}
	for i := range 600 {
		split := []string{"train", "heldout"}[i%2]
		prompt := c.Send(fmt.Sprintf(`{"type":"reset","data":{"seed":%d,"split":%q,"other":1}}`, i/2, split)).Observation.Prompt
		item := regexp.MustCompile(`this item: (.*?)\.`).FindStringSubmatch(prompt)[1]
		if splitOf[item] != "" && splitOf[item] != split {
			t.Fatalf("%s is in %s and in %s", item, split, splitOf[item])
		}
		splitOf[item] = split
	}
}

func TestAnOpponentsLimitCannotBeWorkedOutAndAnExportHoldsOutTheSameListings(t *testing.T) {
	s := newShell(t)
	url, _ := s.serve("env anchoring --side seller --split heldout --opponent boulware" + anyPort)
	s.run("run anchoring --sample 30 --repeats 1 --out run.db")
	trained := s.run("export run.db --format sft --side seller --split train")
	c, sum := trainee.Dial(t, url), 0.0
	for seed := range 100 {
		if item := regexp.MustCompile(`this item: .*?\.`).FindString(c.Reset(seed).Observation.Prompt); strings.Contains(trained, item) {
			t.Fatalf("%s is held out, and is in the training file", item)
		}
		// Where limits are 3:4:3, this is just inside the buyer's.
		sum += *c.Play(seed, func(first, _ trainee.Observation) string {
			return trainee.Offer(first.Limit + (first.Target-first.Limit)*0.57)
		}).Reward
	}
	if sum/100 > 0.5 {
		t.Errorf("the formula scores %.2f", sum/100)
	}
}

func TestWhatTheEnvironmentAnswers(t *testing.T) {
	s := newShell(t)
	url, _ := s.serve("env --max-connections 2" + anyPort)
	c := trainee.Dial(t, url)
	for frame, want := range map[string]string{
		`{`: "INVALID_JSON", `{"type":"jump"}`: "UNKNOWN_TYPE", `{"type":"step","data":{}}`: "VALIDATION_ERROR",
		`{"type":"reset","data":{"seed":"x"}}`: "VALIDATION_ERROR", `{"type":"reset","data":{"split":"test"}}`: "VALIDATION_ERROR",
	} {
		if got := c.Send(frame); got.Code != want {
			t.Errorf("%s: %+v", frame, got)
		}
	}
	for action, want := range map[string]string{
		`450`: "not a JSON object", `null`: "not a JSON object", `{}`: `its "act" is ""`, `{"act":450}`: "cannot be a JSON number",
		`{"act":"offer"}`: `"price" is null`, `{"act":"offer","price":-1}`: "cannot be offered",
		`{"act":"offer","price":1e300}`: "cannot be offered", `{"act":"I accept!"}`: "must be one of",
		`{"act":"talk","message":"` + strings.Repeat("a", 2001) + `"}`:   "over 2000 characters",
		`{"act":"<think>{\"act\":\"talk\"}</think>{\"act\":\"leave\"}"}`: "",
		`{"act":"<think>{\"act\":\"leave\"}"}`:                           "not a JSON object",
		`{"act":"Sure: {\"act\":\"leave\"}"}`:                            "",
	} {
		if c.Send(`{"type":"reset"}`).Reward != nil {
			t.Error("a reset has a reward")
		}
		got := c.Step(action)
		if !got.Done || !strings.Contains(got.Observation.Problem, want) || (*got.Reward == 0) != (want == "") {
			t.Errorf("%.40s: %+v", action, got)
		}
	}
	if got := c.Send(`{"type":"state"}`); got.StepCount != 1 {
		t.Errorf("the state is %+v", got)
	}
	second := trainee.Dial(t, url)
	second.Reset(1)
	if got := trainee.Dial(t, url).Reset(1); got.Code != "CAPACITY_REACHED" {
		t.Errorf("a third connection got %+v", got)
	}
	if got := c.Step(strings.Repeat(" ", 70_000)).Code + second.Send(`{"type":"close"}`).Code; got != "CLOSEDCLOSED" {
		t.Errorf("a huge frame and a close gave %s", got)
	}
	url, _ = s.serve("env --idle 50ms" + anyPort)
	if _, _, err := trainee.Dial(t, url).Conn.Read(t.Context()); !strings.Contains(fmt.Sprint(err), "idle") {
		t.Errorf("an idle connection ended with %v", err)
	}
	s.fails("env zopa --split heldout"+anyPort, "one listing")
	s.fails("env --opponent linaer"+anyPort, `did you mean "linear"`)
}

func TestAnOpponentCannotBeTalkedPastItsLimitOrItsBudget(t *testing.T) {
	s := newShell(t)
	pushover := fakeserver.Start(t, func(int, fakeserver.Request) fakeserver.Reply {
		const yes = `{"act":"accept","price":null,"terms":null,"message":"I accept."}`
		return fakeserver.Completion(llm.Response{Text: yes, Usage: &llm.Usage{Input: 1000, Output: 20}})
	})
	model := " --side seller --opponent compat:m --price 1,1 --base-url " + pushover.URL + anyPort
	const everything = `{"act":"offer","terms":{"food":"north camper 3, south camper 0","water":"north camper 3, south camper 0","firewood":"north camper 3, south camper 0"}}`
	for study, greed := range map[string]string{"anchoring": trainee.Offer(1e7), "campsite": everything} {
		url, _ := s.serve("env " + study + model)
		if last := trainee.Dial(t, url).Play(1, always(greed)); last.Observation.End != "breakdown" || *last.Reward != 0 {
			t.Errorf("%s ended in %+v", study, last)
		}
	}
	before := len(pushover.Requests())
	url, _ := s.serve("env anchoring --budget 0.02 --out run.db" + model)
	c, reply := trainee.Dial(t, url), trainee.Reply{}
	for seed := 0; reply.Code == "" && seed < 100; seed++ {
		c.Reset(seed)
		reply = c.Step(trainee.Offer(1))
	}
	if calls := len(pushover.Requests()) - before; reply.Code != "EXECUTION_ERROR" || !strings.Contains(reply.Message, "budget") || calls > 19 {
		t.Errorf("%+v after %d calls", reply, calls)
	}
}

func TestAPingIsAnsweredWhileAnOpponentThinks(t *testing.T) {
	s, thinking, answer := newShell(t), make(chan bool), make(chan bool)
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		thinking <- true
		<-answer
		_, _ = w.Write([]byte(`{"text":"Goodbye.","state":"breakdown"}`))
	}))
	defer slow.Close()
	url, _ := s.serve("env anchoring --side buyer --opponent " + slow.URL + anyPort)
	c := trainee.Dial(t, url)
	go func() {
		<-thinking
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := c.Conn.Ping(ctx); err != nil {
			t.Error(err)
		}
		close(answer)
	}()
	if got := c.Reset(1); !got.Done || got.Observation.Heard.Act != "leave" || *got.Reward != 0 {
		t.Errorf("got %+v", got)
	}
}

// HAGGLE_OPENENV names the folder of a Python environment that has openenv.
func TestTheRealOpenEnvClient(t *testing.T) {
	bin := filepath.Join(os.Getenv("HAGGLE_OPENENV"), "bin")
	if bin == "bin" {
		t.Skip("HAGGLE_OPENENV is not set")
	}
	s := newShell(t)
	url, _ := s.serve("env" + anyPort)
	if out, err := exec.Command(filepath.Join(bin, "openenv"), "validate", "--url", url).CombinedOutput(); err != nil {
		t.Errorf("openenv validate: %v\n%s", err, out)
	}
	out, err := exec.Command(filepath.Join(bin, "python"), "-B", "../../../examples/python/train.py", url).CombinedOutput()
	var rewards []float64
	for _, match := range regexp.MustCompile(`held-out games: (\S+)`).FindAllStringSubmatch(string(out), -1) {
		reward, _ := strconv.ParseFloat(match[1], 64)
		rewards = append(rewards, reward)
	}
	if t.Log(string(out)); err != nil || len(rewards) != 2 || !slices.IsSorted([]float64{rewards[0] + 0.1, rewards[1]}) {
		t.Errorf("the example did not learn: %v", err)
	}
}
