package command

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

const tinyStudy = "run anchoring --sample 1 --repeats 1 --out run.db "

// reasoner answers in the tier asked for, and reasons unless told not to.
func reasoner(_ int, req fakeserver.Request) fakeserver.Reply {
	chat := fakeserver.Chat(req.Body)
	resp := fakeserver.Haggle(chat)
	resp.ServiceTier, resp.Usage.CacheWritten = chat.ServiceTier, 10
	if chat.ReasoningEffort != "none" {
		resp.Usage.Output, resp.Usage.Reasoning = resp.Usage.Output+50, 50
	}
	return fakeserver.Completion(resp)
}

func TestReasoningAndFlexFromFlagsToReport(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, reasoner)
	line := tinyStudy + "--model openai:gpt-6-luna --labeler model --max-tokens 500 --base-url " + server.URL
	s.contains(s.warnings(line+" --reasoning-effort low --service-tier flex"), "no control")
	for _, req := range server.Requests() {
		if got := fakeserver.Chat(req.Body); got.ReasoningEffort != "low" || got.ServiceTier != "flex" || got.MaxTokens != 500 {
			t.Fatalf("sent %s", req.Body)
		}
	}
	for _, trial := range decodeLines[export.Trial](s, s.run("export run.db")) {
		fresh := trial.InputTokens - trial.CachedTokens - trial.CacheWriteTokens
		want := (0.05*float64(fresh) + 0.005*float64(trial.CachedTokens) + 0.0625*float64(10*trial.Calls) + 0.25*float64(trial.OutputTokens)) / 1e6
		if math.Abs(*trial.Cost-want) > 1e-12 || trial.ReasoningTokens != 50*trial.Calls || trial.Turns[2].ReasoningTokens != 50 {
			t.Errorf("$%v, want $%v: %+v", *trial.Cost, want, trial)
		}
	}
	s.contains(s.run("report run.db"), "No control for a chain of thought", "own reasoning", "in the flex tier", "reasoning_effort low")
	s.fails(line+" --reasoning-effort high --service-tier flex", `reasoning_effort: was "low", now "high"`)
	s.run(line + " --reasoning-effort low --repeats 2") // the tier may change
}

func TestALabelersReasoningSpoilsNoControl(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, reasoner)
	s.write("study.yaml", "scenarios: {sample: 1}\nboth: {reasoning_effort: none}\nlabeler: {kind: model, reasoning_effort: low}\nconditions: [name: a]")
	said := s.warnings("run study.yaml --out run.db --model compat:m --base-url "+server.URL) + s.run("report run.db")
	if trial := decodeLines[export.Trial](s, s.run("export run.db"))[0]; strings.Contains(said, "control") || trial.ReasoningTokens == 0 {
		t.Errorf("%d reasoning tokens:\n%s", trial.ReasoningTokens, said)
	}
}

func TestWhatMayHaveBeenBilledIsReported(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Start(t, func(n int, req fakeserver.Request) fakeserver.Reply {
		if failure, fails := map[int]fakeserver.Reply{3: {Status: 504}, 6: {Body: "<html>"}, 9: {Status: 429}}[n]; fails {
			return failure
		}
		return fakeserver.Haggling(n, req)
	})
	s.contains(s.warnings(tinyStudy+"--price 2.5,10 --model compat:m --base-url "+server.URL), "2 calls gave no usage, and may have been billed up to $0.02")
	s.contains(s.run("report run.db --only cost"), "may be billed besides", "$0.02", "The cost is certain")
}

func TestDryRunOfListedModels(t *testing.T) {
	s := newShell(t)
	most := func(flags string) float64 {
		dollars, _ := strconv.ParseFloat(regexp.MustCompile(`cost .* to \$(.*)`).FindStringSubmatch(s.run("run anchoring --dry-run " + flags))[1], 64)
		return dollars
	}
	const luna = "--model openai:gpt-6-luna"
	usual, plain, flex := most(luna), most(luna+" --reasoning-effort none"), most(luna+" --service-tier flex")
	if usual < 2*plain || math.Abs(flex-usual/2) > 0.01 {
		t.Errorf("$%v, $%v with no reasoning, $%v in flex", usual, plain, flex)
	}
	s.contains(s.run("run zopa --dry-run --shots 1 --model openai:gpt-4.1"), "down on 2027-01-14", "litellm")
}

func TestAPricesFile(t *testing.T) {
	s := newShell(t)
	s.write("prices.json", `{"sample_spec": {"input_cost_per_token": "text"}, "gpt-6-luna": {"input_cost_per_token": 3e-6, "output_cost_per_token": 4e-6},
		"compat:dear": {"input_cost_per_token": 2.5, "output_cost_per_token": 10}, "half": {"input_cost_per_token": 1e-6}}`)
	s.write("list.json", "[1]")
	const line = "run anchoring --dry-run --budget 1 --base-url http://127.0.0.1:1 --prices "
	s.contains(s.run(line+"prices.json --model openai:gpt-6-luna"), "$3 in and $4 out a million tokens, from prices.json")
	for rest, want := range map[string]string{
		"prices.json --model compat:dear": "as 2.5e-6", "prices.json --model compat:half": `needs "input_cost_per_token" and "output`,
		"prices.json --model compat:other": "is unknown", "list.json --model compat:m": "should be like", "none.json --model compat:m": "none.json",
	} {
		s.fails(line+rest, want)
	}
}

// These are the recipes of docs/backends.md, with a loopback server for the host.
func TestAzureAndBedrock(t *testing.T) {
	for name, c := range map[string]struct{ base, flags, wantURL, wantHeader string }{
		"Azure": {"/openai/v1", "--model compat:my-deployment", "/openai/v1/chat/completions?", "Authorization:[Bearer the-secret]"},
		"Azure's older route": {"/openai/deployments/d?api-version=2024-10-21", "--model compat:d --header Api-Key:the-secret",
			"/openai/deployments/d/chat/completions?api-version=2024-10-21", "Api-Key:[the-secret]"},
		"Bedrock": {"/openai/v1/", "--model compat:us.openai.gpt-5.6-luna", "/openai/v1/chat/completions?", "Authorization:[Bearer the-secret]"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t)
			if !strings.Contains(c.flags, "--header") {
				s.env = []string{"HAGGLE_API_KEY=the-secret"}
			}
			server := fakeserver.Start(t, func(n int, req fakeserver.Request) fakeserver.Reply {
				switch {
				case strings.Contains(req.Body, `"max_tokens"`):
					return fakeserver.Reply{Status: 400, Body: `{"error":{"message":"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."}}`}
				case n == 5:
					return fakeserver.Reply{Status: 500, Body: `{"error":{"message":"failed for the-secret"}}`}
				}
				return fakeserver.Haggling(n, req)
			})
			s.run(tinyStudy + "--price 1,2 --budget 1 --base-url " + server.URL + c.base + " " + c.flags)
			if sent := server.Requests()[0]; sent.Path+"?"+sent.Query != c.wantURL || !strings.Contains(fmt.Sprint(sent.Header), c.wantHeader) {
				t.Errorf("sent to %s?%s with %v", sent.Path, sent.Query, sent.Header)
			}
			if strings.Contains(s.read("run.db"), "the-secret") {
				t.Error("the key was stored")
			}
		})
	}
}

func TestHeadersGoOnlyToTheNamedServer(t *testing.T) {
	s := newShell(t)
	mine, strangers := fakeserver.Start(t, fakeserver.Haggling), fakeserver.Start(t, fakeserver.Haggling)
	s.write("study.yaml", "scenarios: {sample: 1}\nconditions: [{name: a, seller: {model: compat:other}, buyer: {base_url: '"+strangers.URL+"'}}]\n")
	s.run("run study.yaml --out run.db --header X-Team:a,b --model compat:m --base-url " + mine.URL)
	if mine.Requests()[0].Header.Get("X-Team") != "a,b" || strangers.Requests()[0].Header.Get("X-Team") != "" {
		t.Errorf("mine saw %v, and the file's %v", mine.Requests()[0].Header, strangers.Requests()[0].Header)
	}
}
