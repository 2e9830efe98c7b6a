package bench_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// BenchmarkScale times the built command, and reports its peak memory. Run it with -benchtime 1x.
func BenchmarkScale(b *testing.B) {
	s, dir := serve(b, 0), b.TempDir()
	haggle := filepath.Join(dir, "haggle")
	check(b, exec.Command("go", "build", "-o", haggle, "../../cmd/haggle").Run())
	for _, trials := range []int{1_020, 10_020, 100_020} {
		file := filepath.Join(dir, strconv.Itoa(trials)+".db")
		run := []string{"run", "anchoring", "--out", file, "--sample", "20", "--repeats", strconv.Itoa(trials / 60),
			"--model", "compat:m", "--base-url", s.url, "--labeler", "rules", "--concurrency", strconv.Itoa(inFlight)}
		for _, step := range [][]string{
			append([]string{"run"}, run...), append([]string{"resume"}, run...),
			{"export", "export", file, "--format", "csv"},
		} {
			b.Run(strconv.Itoa(trials)+"/"+step[0], func(b *testing.B) {
				for b.Loop() {
					command := exec.Command(haggle, step[1:]...)
					check(b, command.Run())
					b.ReportMetric(float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
				}
				info, err := os.Stat(file)
				check(b, err)
				b.ReportMetric(float64(info.Size())/(1<<20), "file-MB")
			})
		}
	}
}
