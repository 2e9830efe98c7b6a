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
			if n := len(server.Requests()); n != c.totalCalls-13 || s.format("run.db") != 3 {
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

// The first release wrote these too. Its rules read on past a yes, and took a yes that was
// taken back for a deal. It finished one trial, and was stopped at the second's last survey.
// Those readings are in no file, so today's rules read the second trial again.
func TestAResumeSaysWhatAnOldFileCannotTell(t *testing.T) {
	for _, labeler := range []string{"auto", "rules"} {
		t.Run(labeler, func(t *testing.T) {
			s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
			data, err := os.ReadFile("testdata/misread-" + labeler + ".db")
			if err != nil {
				t.Fatal(err)
			}
			s.write("run.db", string(data))
			finished := s.run("export run.db")
			warnings := s.warnings("run anchoring --sample 1 --repeats 1 --concurrency 1 --model compat:m --out run.db --labeler " + labeler + " --base-url " + server.URL)
			s.contains(warnings, "how its turns were read then cannot be known", "did not follow all its stored replies")
			exported := s.run("export run.db")
			turns := decodeLines[export.Trial](s, exported)[1].Turns
			// It ends at the yes, so it needs only its two surveys. The third trial takes eight calls.
			if n := len(server.Requests()); n != 2+8 || !strings.HasPrefix(exported, finished) || !slices.Contains(turns[len(turns)-1].Flags, "replies_unused") {
				t.Errorf("%d calls, want 10; the resumed trial is %+v", n, turns)
			}
			if strings.Contains(exported, "earlier rules") {
				t.Error("a reading was guessed")
			}
			s.contains(s.run("report run.db"), "The readings are mixed", "version 1 in 1 trial, version 3 in", "cannot be known")
			if s.run("relabel run.db --labeler rules --out again.db"); strings.Contains(s.run("report again.db"), "mixed") {
				t.Error("a relabelled run is still mixed")
			}
		})
	}
}
