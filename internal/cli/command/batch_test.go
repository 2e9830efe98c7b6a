package command

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
)

func TestBatch(t *testing.T) {
	s, server := newShell(t), (&fakeserver.Batches{}).Start(t)
	line := "run anchoring --sample 2 --repeats 1 --max-turns 4 --no-survey --model openai:m --price 1,2 --base-url " + server.URL
	s.fails(line+" --batch", "--out")
	s.fails("run anchoring --batch --out none.db --model ollama:m --base-url "+server.URL, "--batch needs an openai:")
	s.contains(s.run(line+" --batch --dry-run"), "rounds  2 to 4", "half of that in batches")
	s.contains(s.warnings(line+" --batch --out batch.db"), "round 1: a batch of 6", "round 2: a batch of 6")
	s.run(line + " --out direct.db")
	cost := regexp.MustCompile(`"cost\w*":[^,]*`)
	if batch, direct := s.run("export batch.db"), s.run("export direct.db"); batch == direct || cost.ReplaceAllString(batch, "") != cost.ReplaceAllString(direct, "") {
		t.Errorf("only the cost should differ:\n%s\n%s", batch, direct)
	}
	s.contains(s.run("report batch.db --only cost"), "in batches, at half price")
}

func TestAFastTierIsBilledAsTheReplySays(t *testing.T) {
	usage := &llm.Usage{Input: 1000, Output: 1000}
	for name, c := range map[string]struct {
		reply fakeserver.Reply
		want  float64
	}{
		"anthropic:claude-opus-5-5": {fakeserver.Reply{
			Body: `{"content":[{"type":"text","text":"Hm."}],"usage":{"input_tokens":1000,"output_tokens":1000,"speed":"fast"}}`}, 0.096},
		"openai:gpt-6.2-astra": {fakeserver.Completion(llm.Response{Text: "Hm.", ServiceTier: "ultrafast", Usage: usage}), 0.288},
		"openai:gpt-6.2-sol":   {fakeserver.Completion(llm.Response{Text: "Hm.", ServiceTier: "fast", Usage: usage}), 0.048},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t)
			s.run(fmt.Sprintf("run anchoring --sample 1 --repeats 1 --max-turns 4 --no-survey --labeler rules --out run.db --model %s --base-url %s",
				name, fakeserver.Canned(t, c.reply).URL))
			if got := *decodeLines[export.Trial](s, s.run("export run.db"))[0].Cost; fmt.Sprintf("%.6f", got) != fmt.Sprintf("%.6f", c.want) {
				t.Errorf("two calls cost %v, want %v", got, c.want)
			}
		})
	}
}

func TestADryRunKnowsSonnetsUsualEffort(t *testing.T) {
	s := newShell(t)
	s.contains(s.run("run anchoring --dry-run --model anthropic:claude-sonnet-5-5"), "an unset effort is taken as high")
}

func TestATournamentsModelsShareABaseURL(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.contains(s.run("tournament compat:a compat:b --sample 2 --base-url "+server.URL), "compat:a", "compat:b")
	s.run("tournament compat:a --model compat:b --sample 2 --out other.db --base-url " + server.URL)
	s.fails("tournament linear conceder --out none.db --base-url "+server.URL, "needs a compat: player")
}

func TestAJudgesOwnScoreIsReadAndNotOneNestedInIt(t *testing.T) {
	s := newShell(t)
	const answer = `{"reason":"a {brace}","warmth":4,"confidence":{"warmth":2}}`
	judge := fakeserver.Canned(t, fakeserver.Completion(llm.Response{Text: answer, Usage: &llm.Usage{}}))
	s.run("run anchoring --sample 1 --repeats 1 --out run.db")
	s.write("manner.yaml", manner)
	s.run("judge run.db --rubric manner.yaml --model compat:judge --base-url " + judge.URL)
	if got := s.run("export run.db"); strings.Count(got, `"manner_warmth":4`) != 3 {
		t.Error(got)
	}
}
