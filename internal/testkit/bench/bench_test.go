// Package bench_test measures whole runs against a loopback server. See docs/performance.md.
package bench_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
	"github.com/haggle/haggle/prompt"
)

const (
	inFlight      = 64
	callsPerTrial = 6
)

type server struct {
	url   string
	calls atomic.Int64
}

func serve(b *testing.B, latency time.Duration) *server {
	s := &server{}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		time.Sleep(latency)
		s.calls.Add(1)
		fakeserver.Haggling(0, fakeserver.Request{Body: string(body)}).Write(w)
	}))
	b.Cleanup(listener.Close)
	s.url = listener.URL + "/v1"
	return s
}

func design(repeats int) experiment.Design {
	d := anchoring.Design("m", prompt.Wording{})
	d.Repeats, d.Survey, d.Labeler = repeats, false, experiment.Labeler{}
	return d
}

func check(b *testing.B, errs ...error) {
	if err := errors.Join(errs...); err != nil {
		b.Fatal(err)
	}
}

func record(b *testing.B, s *server, d experiment.Design, concurrency int) {
	model, err := provider.Open("compat:m", provider.Options{BaseURL: s.url})
	writer, openErr := store.OpenWriter(filepath.Join(b.TempDir(), "run.db"))
	check(b, err, openErr)
	p, err := experiment.Runner{Models: map[string]llm.Model{"m": model}, Concurrency: concurrency}.Record(b.Context(), d, writer)
	if check(b, err, writer.Close()); p.Deals != d.Planned() {
		b.Fatalf("%+v", p)
	}
}

func build(b *testing.B) string {
	haggle := filepath.Join(b.TempDir(), "haggle.exe")
	check(b, exec.Command("go", "build", "-o", haggle, "../../../cmd/haggle").Run())
	return haggle
}

func runArguments(s *server, file string, listings, repeats int) []string {
	return []string{"run", "anchoring", "--out", file, "--sample", strconv.Itoa(listings), "--repeats", strconv.Itoa(repeats),
		"--model", "compat:m", "--base-url", s.url, "--labeler", "rules", "--no-survey", "--concurrency", strconv.Itoa(inFlight)}
}

// requests returns what the benchmark design sends, in order.
func requests(b *testing.B) (sent []llm.Request) {
	model := llm.Func(func(_ context.Context, req llm.Request) (llm.Response, error) {
		sent = append(sent, req)
		return fakeserver.Haggle(req), nil
	})
	_, err := experiment.Runner{Models: map[string]llm.Model{"m": model}, Concurrency: 1}.Run(b.Context(), design(1))
	check(b, err)
	return sent
}

type chat struct {
	Model    string        `json:"model"`
	Messages []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role    llm.Role `json:"role"`
	Content string   `json:"content"`
}

func toChat(req llm.Request) chat {
	c := chat{"m", []chatMessage{{"system", req.System}}}
	for _, m := range req.Messages {
		c.Messages = append(c.Messages, chatMessage{m.Role, m.Text})
	}
	return c
}

func BenchmarkCalls(b *testing.B) {
	const repeats = 50
	s, sent := serve(b, 0), requests(b)
	measure := func(name string, work func(*testing.B)) {
		b.Run(name, func(b *testing.B) {
			s.calls.Store(0)
			for b.Loop() {
				work(b)
			}
			b.ReportMetric(float64(s.calls.Load())/b.Elapsed().Seconds(), "calls/s")
		})
	}
	// The bare client encodes the same requests and decodes each reply, and does nothing else.
	measure("bare", func(b *testing.B) {
		client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: inFlight}}
		var next atomic.Int64
		var workers sync.WaitGroup
		for range inFlight {
			workers.Go(func() {
				for i := int(next.Add(1)); i <= repeats*len(sent); i = int(next.Add(1)) {
					body, _ := json.Marshal(toChat(sent[i%len(sent)]))
					resp, err := client.Post(s.url+"/chat/completions", "application/json", bytes.NewReader(body))
					if err != nil {
						b.Error(err)
						return
					}
					var reply struct {
						Choices []struct{ Message chatMessage }
					}
					data, err := io.ReadAll(resp.Body)
					if err := errors.Join(err, resp.Body.Close(), json.Unmarshal(data, &reply)); err != nil {
						b.Error(err)
					}
				}
			})
		}
		workers.Wait()
	})
	measure("library", func(b *testing.B) { record(b, s, design(repeats), inFlight) })
	command := func(haggle string) func(*testing.B) {
		return func(b *testing.B) {
			check(b, exec.Command(haggle, runArguments(s, filepath.Join(b.TempDir(), "run.db"), 40, repeats)...).Run())
		}
	}
	measure("command", command(build(b)))
	if other := os.Getenv("HAGGLE_OTHER_BUILD"); other != "" {
		measure("other build", command(other))
	}
}

// BenchmarkInspect needs HAGGLE_INSPECT_PYTHON, a Python with inspect-ai and openai installed.
func BenchmarkInspect(b *testing.B) {
	python := os.Getenv("HAGGLE_INSPECT_PYTHON")
	if python == "" {
		b.Skip("HAGGLE_INSPECT_PYTHON is not set")
	}
	s := serve(b, 0)
	var openings [][2]chat
	for sent := requests(b); len(sent) > 0; sent = sent[callsPerTrial:] {
		openings = append(openings, [2]chat{toChat(sent[0]), toChat(sent[1])})
	}
	input, _ := json.Marshal(openings)
	for _, concurrency := range []string{"4", "16", "64", "256"} {
		b.Run(concurrency, func(b *testing.B) {
			for b.Loop() {
				s.calls.Store(0)
				solver := exec.Command(python, "inspect_solver.py", s.url, concurrency, b.TempDir())
				solver.Stdin, solver.Stderr = bytes.NewReader(input), os.Stderr
				out, err := solver.Output()
				seconds, parseErr := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
				check(b, err, parseErr)
				b.ReportMetric(float64(s.calls.Load()-callsPerTrial)/seconds, "calls/s")
			}
		})
	}
}

// BenchmarkAllInFlight reports a run's time over that of one dialogue's own calls.
func BenchmarkAllInFlight(b *testing.B) {
	s, d := serve(b, time.Second), design(2)
	for i := len(d.Scenarios); i < 161; i++ {
		d.Scenarios = append(d.Scenarios, d.Scenarios[i%40])
		d.Scenarios[i].ID = strconv.Itoa(i)
	}
	for b.Loop() {
		record(b, s, d, d.Planned())
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N*callsPerTrial), "x-chain")
}

func BenchmarkScripted(b *testing.B) {
	listings, turns := dataset.Listings(), 0
	linear := strategy.Agent{Strategy: strategy.TimeDependent{}}
	for i := 0; b.Loop(); i++ {
		s := listings[i%len(listings)]
		played, err := agent.Negotiate(b.Context(), dialogue.Transcript{},
			agent.Party{Agent: linear, Brief: s.Brief(dialogue.Seller)}, agent.Party{Agent: linear, Brief: s.Brief(dialogue.Buyer)}, nil)
		check(b, err)
		turns += len(played.Transcript.Turns)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "negotiations/s")
	b.ReportMetric(float64(turns)/float64(b.N), "turns")
}
