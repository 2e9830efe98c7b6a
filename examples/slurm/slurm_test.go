// Package slurm_test runs the example on a real Slurm:
//
//	scripts/local-slurm.sh env HAGGLE_SLURM=1 go test ./examples/slurm -count 1 -v
package slurm_test

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

// With CALL_LOG set, the test binary takes the place of serve.sh.
func TestMain(m *testing.M) {
	if path := os.Getenv("CALL_LOG"); path != "" {
		log.Fatal(serve(path, os.Args[2]))
	}
	os.Exit(m.Run())
}

// serve is slow to start and to answer, and adds a byte to the log for each call.
func serve(path, port string) error {
	calls, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	time.Sleep(2 * time.Second)
	return http.ListenAndServe("127.0.0.1:"+port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			_, _ = calls.WriteString(".")
			time.Sleep(100 * time.Millisecond)
			fakeserver.Haggling(0, fakeserver.Request{Body: string(body)}).Write(w)
		}
	}))
}

type cluster struct {
	*testing.T
	dir, haggle string
}

func newCluster(t *testing.T) cluster {
	if os.Getenv("HAGGLE_SLURM") == "" {
		t.Skip("set HAGGLE_SLURM, under scripts/local-slurm.sh")
	}
	c := cluster{T: t, dir: t.TempDir(), haggle: filepath.Join(t.TempDir(), "haggle")}
	c.run("go", "build", "-o", c.haggle, "../../cmd/haggle")
	t.Setenv("HAGGLE", c.haggle)
	return c
}

func (c cluster) run(name string, arguments ...string) string {
	c.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(c.Context(), name, arguments...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		c.Fatalf("%s %v: %v\n%s", name, arguments, err, &stderr)
	}
	return string(out)
}

func (c cluster) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(c.dir, name)) // it may not be there yet
	return string(text)
}

func (c cluster) await(what string, holds func() bool) {
	c.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("still waiting for %s:\n%s%s", what, c.run("squeue"), c.read("shard-1.log"))
		}
	}
}

func (c cluster) awaitReport() {
	c.await("the jobs to end", func() bool { return c.run("squeue", "--noheader") == "" })
	if !strings.Contains(c.read("report.html"), "Findings") {
		c.Fatalf("no report: %s", c.read("merge.log"))
	}
}

func (c cluster) dialogues(path string) (all []export.Dialogue) {
	trials, err := export.Read(strings.NewReader(c.run(c.haggle, "export", path)))
	if err != nil {
		c.Fatal(err)
	}
	for _, trial := range trials {
		all = append(all, trial.Dialogue)
	}
	return all
}

func TestWithNoModel(t *testing.T) {
	c := newCluster(t)
	c.run("./submit.sh", c.dir, "3", "campsite")
	c.awaitReport()
	whole := filepath.Join(c.dir, "whole.db")
	c.run(c.haggle, "run", "campsite", "--out", whole)
	if c.run(c.haggle, "export", whole) != c.run(c.haggle, "export", filepath.Join(c.dir, "run.db")) {
		t.Error("the merged run is not the unsharded one")
	}
}

func TestStoppedJobsResume(t *testing.T) {
	const inFlight, callsNeeded = 2, 10 * 3 * 3 * 8
	c, study := newCluster(t), []string{"anchoring", "--sample", "10", "--repeats", "3"}
	self, _ := os.Executable()
	submit := append([]string{"MODEL=m", "SERVE=" + self, "CALL_LOG=" + filepath.Join(c.dir, "calls"), "./submit.sh", c.dir, "3"}, study...)
	array := regexp.MustCompile(`\d+`).FindString(c.run("env", append(submit, "--concurrency", "2")...))
	c.await("every shard to be under way", func() bool { return len(c.read("calls")) > callsNeeded/4 })

	// The first is stopped as by pre-emption, and the second gets the warning of its time limit.
	c.run("scontrol", "requeue", array+"_1")
	c.run("scancel", "--batch", "--signal", "USR1", array+"_2")
	for _, task := range []string{array + "_1", array + "_2"} {
		c.await(task+" to be requeued", func() bool { return c.run("squeue", "--noheader", "--jobs", task, "--format", "%T") == "PENDING\n" })
	}
	c.awaitReport()

	for _, name := range []string{"shard-1.log", "shard-2.log"} {
		if said := c.read(name); !strings.Contains(said, "interrupted") || !strings.Contains(said, "resuming: ") {
			t.Errorf("%s did not stop cleanly and resume:\n%s", name, said)
		}
	}
	whole := filepath.Join(c.dir, "whole.db")
	c.run(c.haggle, append(append([]string{"run"}, study...), "--out", whole, "--model", "compat:m", "--base-url", fakeserver.Start(t, fakeserver.Haggling).URL)...)
	if diff := cmp.Diff(c.dialogues(whole), c.dialogues(filepath.Join(c.dir, "run.db"))); diff != "" {
		t.Error(diff)
	}
	// Pre-emption takes the server down too, with the calls that it was answering.
	calls := len(c.read("calls"))
	if t.Logf("%d calls for the %d of an unsharded run", calls, callsNeeded); calls < callsNeeded || calls > callsNeeded+inFlight {
		t.Error("calls were lost or made again")
	}
}
