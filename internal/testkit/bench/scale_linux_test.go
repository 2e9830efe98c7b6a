package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

// BenchmarkScale times the built command, and reports its peak memory. Run it with -benchtime 1x.
func BenchmarkScale(b *testing.B) {
	s, haggle := serve(b, 0), build(b)
	for _, trials := range []int{1_020, 10_020, 100_020} {
		file := filepath.Join(b.TempDir(), "run.db")
		run := runArguments(s, file, 20, trials/60)
		for _, step := range [][]string{
			append([]string{"run"}, run...), append([]string{"resume"}, run...),
			{"export", "export", file, "--format", "csv"}, {"report", "report", file, "--html", file + ".html"},
		} {
			b.Run(strconv.Itoa(trials)+"/"+step[0], func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(peakMegabytes(b, exec.Command(haggle, step[1:]...), ""), "peak-MB")
				}
				info, err := os.Stat(file)
				check(b, err)
				b.ReportMetric(float64(info.Size())/(1<<20), "file-MB")
			})
		}
	}
}

// peakMegabytes runs a command and watches its high-water mark. The rusage that
// Wait returns would include this process's own memory at the fork. With a refusal, the command must fail saying it.
func peakMegabytes(b *testing.B, command *exec.Cmd, refusal string) float64 {
	var stderr strings.Builder
	command.Stderr = &stderr
	check(b, command.Start())
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for kilobytes := 0.0; ; {
		select {
		case err := <-done:
			if (err != nil) != (refusal != "") || !strings.Contains(stderr.String(), refusal) {
				b.Fatal(err, stderr.String())
			}
			return kilobytes / 1024
		case <-time.After(10 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			_, line, _ := strings.Cut(string(status), "VmHWM:")
			_, _ = fmt.Sscan(line, &kilobytes) // a process that has just ended has no such line
		}
	}
}

// BenchmarkBatch has 10,020 trials wait in each of its rounds. Run it with -benchtime 1x.
func BenchmarkBatch(b *testing.B) {
	haggle := build(b)
	for _, model := range []string{"openai:m", "anthropic:m"} {
		b.Run(model, func(b *testing.B) {
			for b.Loop() {
				server := (&fakeserver.Batches{}).Start(b)
				run := exec.Command(haggle, "run", "anchoring", "--sample", "20", "--repeats", "167", "--no-survey", "--batch",
					"--model", model, "--base-url", server.URL, "--out", filepath.Join(b.TempDir(), "run.db"))
				b.ReportMetric(peakMegabytes(b, run, ""), "peak-MB")
				batches, _ := server.Sizes()
				b.ReportMetric(float64(batches[0]), "calls/batch")
				b.ReportMetric(float64(len(batches)), "rounds")
			}
		})
	}
}
