package command

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

// The first release (151f31e) wrote these files, by the commands below, against
// the test server. It was interrupted after 13 replies. Never rewrite them.
func TestARunOfTheFirstReleaseResumes(t *testing.T) {
	for file, c := range map[string]struct {
		flags      string
		totalCalls int
	}{
		"stopped-en.db": {"--max-tokens 200 --budget 1 --price 2.5,10", 3 * 8},
		"stopped-ja.db": {"--wording ja --labeler rules --no-survey --max-turns 8", 3 * 6},
	} {
		t.Run(file, func(t *testing.T) {
			s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
			data, err := os.ReadFile("testdata/" + file)
			if err != nil {
				t.Fatal(err)
			}
			s.write("run.db", string(data))
			s.run("wording began --from run.db")
			line := "run anchoring --sample 1 --repeats 1 --concurrency 1 --model compat:m --out run.db --base-url " + server.URL + " " + c.flags
			s.run(line)
			if n := len(server.Requests()); n != c.totalCalls-13 || s.format("run.db") != 1 {
				t.Errorf("%d calls, want %d; format %d", n, c.totalCalls-13, s.format("run.db"))
			}
			anchor := strings.TrimSpace(s.read("began/seller_anchor.txt"))
			if !slices.ContainsFunc(server.Requests(), func(r fakeserver.Request) bool { return strings.Contains(fakeserver.Chat(r.Body).System, anchor) }) {
				t.Error("the stored instruction was not the one sent")
			}
			s.write("mine/seller.txt", "Sell the $PRODUCT.")
			s.fails(line+" --wording mine", "different design", "  wording ")
		})
	}
}

// format reads user_version from an SQLite header.
func (s *shell) format(name string) int { return int(s.read(name)[63]) }

func TestOnlyANewSettingTakesFormat2(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	for flags, want := range map[string]int{
		"--budget 1 --header X-Title:mine": 1, "--reasoning-effort low": 2, "--service-tier flex": 2, `--extra-body {"top_k":4}`: 2,
	} {
		file := flags[2:6] + ".db"
		s.run("run anchoring --sample 1 --repeats 1 --model openai:gpt-6-luna --base-url " + server.URL + " --out " + file + " " + flags)
		if got := s.format(file); got != want {
			t.Errorf("%s: format %d, want %d", flags, got, want)
		}
	}
	const study = "scenarios: {sample: 1}\nconditions:\n- {name: plain}\n"
	for i, text := range []string{study, study + "- {name: hard, seller: {reasoning_effort: high}}"} {
		s.write("study.yaml", text)
		if s.run("run study.yaml --out grown.db --model compat:m --base-url " + server.URL); s.format("grown.db") != i+1 {
			t.Errorf("with %d conditions, format %d", i+1, s.format("grown.db"))
		}
	}
}

// The first release wrote these too. Its rules read on past a yes, and took a yes that was
// taken back for a deal. It finished one trial, and was stopped at the second's last survey.
func TestAResumeKeepsTheReadingsThatItPaidToFollow(t *testing.T) {
	for _, labeler := range []string{"auto", "rules"} {
		t.Run(labeler, func(t *testing.T) {
			s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
			data, err := os.ReadFile("testdata/misread-" + labeler + ".db")
			if err != nil {
				t.Fatal(err)
			}
			s.write("run.db", string(data))
			s.run("run anchoring --sample 1 --repeats 1 --concurrency 1 --model compat:m --out run.db --labeler " + labeler + " --base-url " + server.URL)
			trials := decodeLines[export.Trial](s, s.run("export run.db"))
			if n := len(server.Requests()); n != 1+8 || trials[1].Deal == nil || *trials[1].Deal != *trials[0].Deal || len(trials[1].Turns) != len(trials[0].Turns) {
				t.Errorf("%d calls, want 9; the resumed trial is %+v", n, trials[1].Dialogue)
			}
			s.contains(s.run("report run.db"), "The readings are mixed", "version 1 in 1 trial, version 2 in", "an earlier one in", "of 3 deals", "rest on an unsure reading")
			if s.run("relabel run.db --labeler rules --out again.db"); strings.Contains(s.run("report again.db"), "mixed") {
				t.Error("a relabelled run is still mixed")
			}
		})
	}
}
