package bench_test

import (
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/internal/testkit/visitor"
	"github.com/haggle/haggle/llm"
)

// peakOf returns the most memory that a running process has held, in MB.
func peakOf(b *testing.B, cmd *exec.Cmd) float64 {
	status, err := os.ReadFile("/proc/" + strconv.Itoa(cmd.Process.Pid) + "/status")
	check(b, err)
	kilobytes, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	return float64(kilobytes) / 1024
}

// BenchmarkPeople times each move from its sending until the model's answer to it is shown.
func BenchmarkPeople(b *testing.B) {
	const crowd, movesEach = 500, 9
	haggle := build(b)
	reply := fakeserver.Completion(llm.Response{
		Text: `{"act":"offer","price":450,"message":"I can do $450."}`, Usage: &llm.Usage{Input: 500, Output: 20},
	})
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		reply.Write(w)
	}))
	defer model.Close()
	for name, mostThought := range map[string]time.Duration{"a move every 2s": 4 * time.Second, "no pause": 1} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			check(b, os.WriteFile(filepath.Join(dir, "study.yaml"), []byte(`
repeats: 500
scenarios: [{title: bike, seller_limit: 380, buyer_limit: 480}]
conditions: [{name: a, buyer: {person: true}}]
people: {typing: 0}`), 0o600))
			cmd := exec.Command(haggle, "serve", "study.yaml", "--out", "run.db", "--addr", "127.0.0.1:0",
				"--model", "compat:m", "--base-url", model.URL, "--price", "1,1", "--budget", "100")
			cmd.Dir = dir
			url := visitor.StartServer(b, cmd)
			waits := make([]time.Duration, crowd*movesEach)
			var seated, playing sync.WaitGroup
			seated.Add(crowd)
			for i := range crowd {
				playing.Go(func() {
					v := visitor.New(b, url).Consent("/", "").Pass().Start()
					v.AwaitTurn()
					seated.Done()
					seated.Wait()
					for move := range movesEach {
						time.Sleep(rand.N(mostThought))
						sent := time.Now()
						v.Send(2*move+1, "act=offer&price=300&message=Would+you+take+less?")
						v.Await(func(n visitor.News) bool { return len(n.Turns) == 2*move+3 && n.CanMove })
						waits[i*movesEach+move] = time.Since(sent)
					}
					v.Move("act=accept").AwaitPage("survey").Post("stage=survey&q0=4")
				})
			}
			playing.Wait()
			slices.Sort(waits)
			b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(waits[len(waits)*95/100].Seconds()*1000, "p95-ms")
			b.ReportMetric(peakOf(b, cmd), "peak-MB")
		})
	}
}
