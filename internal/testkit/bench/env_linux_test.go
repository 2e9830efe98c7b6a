package bench_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/haggle/haggle/internal/testkit/trainee"
	"github.com/haggle/haggle/internal/testkit/visitor"
)

// BenchmarkEnv puts one load on haggle and, if HAGGLE_OPENENV names a Python environment, on OpenEnv's own server.
// Each connection resets, and then repeats an offer until the game ends. Resets take time, and are not counted.
func BenchmarkEnv(b *testing.B) {
	haggle := build(b)
	servers := [][]string{
		{"haggle", haggle, "env", "--addr", "127.0.0.1:0"},
		{"haggle --out", haggle, "env", "--addr", "127.0.0.1:0", "--out", filepath.Join(b.TempDir(), "run.db")},
	}
	if folder := os.Getenv("HAGGLE_OPENENV"); folder != "" {
		servers = append(servers, []string{"openenv", filepath.Join(folder, "bin", "python"), "-B", "trivial_env.py"})
	}
	for _, connections := range []int{64, 1000} {
		for _, server := range servers {
			b.Run(fmt.Sprint(connections, "/", server[0]), func(b *testing.B) {
				cmd := exec.Command(server[1], server[2:]...)
				steps, games := stepsASecond(b, visitor.StartServer(b, cmd), connections)
				b.ReportMetric(steps, "steps/s")
				b.ReportMetric(steps/games, "steps/game")
				b.ReportMetric(peakOf(b, cmd), "peak-MB")
			})
		}
	}
}

// nextOffer asks for a little more than the limit that a reset gave, if it gave one. It parses no more than that.
func nextOffer(reset []byte) []byte {
	number := func(key string) float64 {
		_, rest, _ := bytes.Cut(reset, []byte(`"`+key+`":`))
		text, _, _ := bytes.Cut(rest, []byte(","))
		value, _ := strconv.ParseFloat(string(text), 64)
		return value
	}
	return []byte(`{"type":"step","data":` + trainee.Offer((number("limit")+number("target"))/2) + `}`)
}

func stepsASecond(b *testing.B, url string, connections int) (steps, games float64) {
	const span = 5 * time.Second
	clients := make([]*trainee.Client, connections)
	for i := range clients {
		clients[i] = trainee.Dial(b, url)
	}
	var stepCount, gameCount atomic.Int64
	var playing sync.WaitGroup
	began := time.Now()
	for _, c := range clients {
		playing.Go(func() {
			for time.Since(began) < span {
				reply := c.Exchange(fmt.Appendf(nil, `{"type":"reset","data":{"seed":%d}}`, gameCount.Add(1)))
				for offer := nextOffer(reply); bytes.Contains(reply, []byte(`"done":false`)); stepCount.Add(1) {
					reply = c.Exchange(offer)
				}
				if !bytes.Contains(reply, []byte(`"done":true`)) {
					b.Errorf("got %s", reply)
					return
				}
			}
		})
	}
	playing.Wait()
	seconds := time.Since(began).Seconds()
	return float64(stepCount.Load()) / seconds, float64(gameCount.Load()) / seconds
}
