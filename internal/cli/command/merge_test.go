package command

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

const forkedStudy = `survey: true
repeats: 2
scenarios: {sample: 4}
both: {persona: random}
conditions: [{name: a}, {name: b, fork: {from: a, at: 3}}]`

// A pair of forkedStudy is 10 calls and then 7.
const forkedCalls = 8 * 17

func (s *shell) files() map[string]string {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		s.Fatal(err)
	}
	all := map[string]string{}
	for _, entry := range entries {
		if all[entry.Name()] = ""; !entry.IsDir() {
			all[entry.Name()] = s.read(entry.Name())
		}
	}
	return all
}

func (s *shell) start(line string) *exec.Cmd {
	cmd, _, _ := s.command(line)
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	return cmd
}

func TestMergedShardsAreTheUnshardedRun(t *testing.T) {
	s, server := newShell(t), fakeserver.Start(t, fakeserver.Haggling)
	s.write("study.yaml", forkedStudy)
	line := "run study.yaml --price 1,1 --model compat:m --base-url " + server.URL
	s.run(line + " --out whole.db")
	s.run(line + " --shard 1/3 --sample 1 --out 1.db") // it grows, and so has its scenarios in another order
	for i := 1; i <= 3; i++ {
		s.contains(s.warnings(fmt.Sprintf("%s --shard %d/3 --out %[2]d.db --budget 2", line, i)), fmt.Sprintf("$2 is for shard %d/3 alone; 3 such shards may spend $6", i))
	}
	if n := len(server.Requests()); n != 2*forkedCalls {
		t.Errorf("the whole run and its shards made %d calls", n)
	}
	s.contains(s.run("report 2.db"), "Partial: this is shard 2/3", "of the study's 16 trials", "This is one shard")
	s.contains(s.run(line+" --shard 2/3 --dry-run"), "in shard 2/3, of 16 =", "for this shard alone")
	s.write("copy.db", s.read("2.db"))
	before := s.files()
	for i, order := range []string{"1.db 2.db 3.db", "3.db copy.db 1.db 2.db 3.db", "m0.db 3.db"} {
		name := fmt.Sprintf("m%d.db", i)
		s.contains(s.run("merge "+name+" "+order), "16 of the study's 16 trials")
		s.run("resume " + name + " --base-url " + server.URL)
		for _, form := range []string{"", " --format csv --by turn"} {
			if diff := cmp.Diff(s.run("export whole.db"+form), s.run("export "+name+form)); diff != "" {
				t.Errorf("%s: %s", order, diff)
			}
		}
		before[name] = s.read(name)
	}
	if !cmp.Equal(before, s.files()) || len(server.Requests()) != 2*forkedCalls {
		t.Errorf("a shard changed, a file was left behind, or a call was made again")
	}
	s.fails(line+" --out 2.db", `shard: was "2/3", now unset`)
}

func TestAMergeNamesWhatIsLeftAndResumes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			s, started := newShell(t), make(chan *os.Process, 1)
			server := fakeserver.Start(t, func(n int, req fakeserver.Request) fakeserver.Reply {
				if n == 17 {
					s.fails("merge early.db 1.db", "1.db is being written")
					logs, _ := filepath.Glob(filepath.Join(s.dir, "1.db-[ws]*"))
					if s.contains(s.run("report 1.db"), "Unfinished"); len(logs) > 0 {
						t.Errorf("a shard keeps a write-ahead log: %v", logs)
					}
					// Slurm and the job's script each send one.
					process := <-started
					_, _ = process.Signal(signal), process.Signal(signal)
				}
				return fakeserver.Haggling(n, req)
			})
			s.write("study.yaml", forkedStudy)
			line := "run study.yaml --repeats 4 --price 1,1 --model compat:m --concurrency 1 --base-url " + server.URL
			cmd := s.start(line + " --shard 1/4 --budget 3 --out 1.db")
			if started <- cmd.Process; cmd.Wait() == nil || signal == syscall.SIGTERM && cmd.ProcessState.ExitCode() != 130 {
				t.Fatalf("the shard ended with %v", cmd.ProcessState)
			}
			s.run(line + " --shard 4/4 --budget 3 --out 4.db")
			s.contains(s.warnings("merge run.db 4.db 1.db"), "missing: shards 2-3 of 4", "unfinished: shard 1/4", "haggle resume run.db", "budgets, $6")
			s.fails("resume run.db", "a server of its own")
			s.run("resume run.db --base-url " + server.URL)
			paidTwice := map[os.Signal]int{os.Kill: 1}[signal]
			if n := len(server.Requests()); n != 2*forkedCalls+paidTwice || strings.Count(s.run("export run.db"), `"end":"agreed"`) != 32 {
				t.Errorf("%d calls in all", n)
			}
			// The stopped shard is behind the merged run, which has the same trials finished.
			if s.run("merge again.db 1.db run.db"); s.run("export again.db") != s.run("export run.db") {
				t.Error("an unfinished trial replaced a finished one")
			}
		})
	}
}

func TestAMergeRefusesWhatDiffers(t *testing.T) {
	s := newShell(t)
	for name, flags := range map[string]string{
		"1": "--shard 1/2", "2": "--shard 2/2", "twice": "--shard 2/2", "seed": "--shard 2/2 --seed 2",
		"grown": "--shard 2/2 --repeats 3", "third": "--shard 2/3",
	} {
		s.run("run anchoring --out " + name + ".db " + flags)
	}
	s.sql("twice.db", "UPDATE trials SET result = replace(result, 'We have a deal', 'Done') WHERE rowid = 5")
	s.write("notes.txt", "mine")
	before := s.files()
	for files, want := range map[string]string{
		"out.db 1.db seed.db": "seed: was 1, now 2", "out.db grown.db 1.db": "repeats: was 2, now 3", "out.db 1.db third.db": "different splits",
		"out.db 1.db twice.db 2.db": "twice.db: it has a second result for trial", "out.db 2.db twice.db": "Done",
		"1.db 2.db": "1.db is there already", "out.db 1.db notes.txt": "not a haggle run", "out.db 1.db none.db": "no run at none.db",
	} {
		s.fails("merge "+files, want)
	}
	for _, shard := range []string{"0/4", "5/4", "0/0", "2", "a/b", "1/2/3", "1/99999999999999999999"} {
		s.fails("run anchoring --out out.db --shard "+shard, "with I from 1 to N")
	}
	if !cmp.Equal(before, s.files()) {
		t.Error("a refusal changed or left a file")
	}
}

func TestAnEmptyShardAndAKilledMergesLeavings(t *testing.T) {
	s, said := newShell(t), ""
	for i := 1; i <= 2; i++ {
		said += s.warnings(fmt.Sprintf("run anchoring --sample 1 --repeats 1 --shard %d/2 --out %[1]d.db", i))
		s.contains(s.run(fmt.Sprintf("report %d.db", i)), "Partial")
	}
	s.write(".run.db.merging/draft", "half")
	if s.contains(said+s.run("merge run.db 1.db 2.db"), "no trial falls to shard", "3 of the study's 3"); len(s.files()) != 3 {
		t.Errorf("%d files are left", len(s.files()))
	}
}

func TestScoresSurviveAMerge(t *testing.T) {
	s, judge := newShell(t), fakeserver.Start(t, judging)
	s.write("manner.yaml", manner)
	score := " --rubric manner.yaml --base-url " + judge.URL + " --model compat:"
	for i, model := range []string{"judge", "judge", "other"} {
		s.run(fmt.Sprintf("run anchoring --sample 2 --shard %d/2 --out %d.db", min(i+1, 2), i))
		s.run(fmt.Sprintf("judge %d.db --price 1,1 --budget %d", i, i+1) + score + model)
	}
	s.run("merge run.db 0.db 1.db")
	calls := len(judge.Requests())
	if s.contains(oneLine(s.run("judge run.db"+score+"judge")), "seller_anchor 5.00 [5.00, 5.00] n=4"); len(judge.Requests()) != calls {
		t.Error("scores were paid for twice")
	}
	s.fails("merge mixed.db 0.db 2.db", "2.db: its judges differ")
}

func TestARunRemembersItsNetworkDisk(t *testing.T) {
	s := newShell(t)
	server := fakeserver.Start(t, func(n int, req fakeserver.Request) fakeserver.Reply {
		if _, err := os.Stat(filepath.Join(s.dir, "run.db-wal")); err == nil {
			t.Error("there is a write-ahead log")
		}
		return fakeserver.Haggling(n, req)
	})
	s.run(smallStudy + server.URL + " --repeats 1 --network-disk")
	if s.run(smallStudy + server.URL); len(server.Requests()) != smallCalls {
		t.Errorf("%d calls", len(server.Requests()))
	}
}
