package people_test

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/cli/hosting"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/people"
	"github.com/haggle/haggle/internal/cli/study"
	"github.com/haggle/haggle/internal/testkit/visitor"
	"github.com/haggle/haggle/llm"
)

const (
	bike = "scenarios: [{id: bike, title: bike, seller_limit: 383, buyer_limit: 483}]\n"
	// In these conditions the buyer is a person, and the seller speaks first.
	againstAStrategy = "conditions: [{name: a, seller: {strategy: linear}, buyer: {person: true}}]\n"
	againstAModel    = "conditions: [{name: a, seller: {model: 'ollama:m', price: [1, 1]}, buyer: {person: true}}]\n"
	inPairs          = "conditions: [{name: a, both: {person: true}}]\n"
	atOnce           = "people: {typing: 0}\n"
)

// site serves a study in this process.
type site struct {
	*testing.T
	yaml, path string
	isClass    bool
	runner     experiment.Runner

	address, url string
	server       *people.Server
	stop         func()
}

// newSite returns a site that has yet to start.
func newSite(t *testing.T, yaml string) *site {
	t.Parallel()
	return &site{T: t, yaml: yaml, path: filepath.Join(t.TempDir(), "run.db"), address: "127.0.0.1:0"}
}

func (s *site) withModel(model llm.Func) *site {
	s.runner.Models, s.runner.RetryWait = map[string]llm.Model{"ollama:m": model}, 1
	return s
}

func asks450(context.Context, llm.Request) (llm.Response, error) {
	const move = `{"act":"offer","price":450,"message":"I can do $450."}`
	return llm.Response{Text: move, Usage: &llm.Usage{Input: 1000, Output: 20}}, nil
}

// start serves the study. After a stop, it does so at the same address.
func (s *site) start() *site {
	file, err := study.Read("study.yaml", s.yaml, study.Overrides{}, load.Files{Warn: s.Logf})
	if err != nil {
		s.Fatal(err)
	}
	design, settings := file.Design, file.People
	if s.isClass {
		design, settings = people.ForClass(design, settings)
	}
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		s.Fatal(err)
	}
	s.address, s.url = listener.Addr().String(), hosting.URL(listener)
	ctx, cancel := context.WithCancel(s.Context())
	isOpen, ended := make(chan bool), make(chan error, 1)
	serve := func(ctx context.Context, run hosting.Run) (err error) {
		if s.server, err = people.Open(ctx, run, settings); err != nil {
			return err
		}
		close(isOpen)
		_ = hosting.Serve(s.server.Context(), listener, s.server.Handler())
		return s.server.Close()
	}
	go func() { ended <- hosting.Play(ctx, s.runner, settings.Prepare(design), s.path, serve); close(ended) }()
	select {
	case err := <-ended:
		s.Fatal(err)
	case <-isOpen:
	}
	s.stop = func() {
		cancel()
		if err := <-ended; err != nil {
			s.Error(err)
		}
	}
	s.Cleanup(s.stop)
	return s
}

func (s *site) visitor() *visitor.Visitor {
	v := visitor.New(s, s.url)
	v.Client.Transport.(*http.Transport).DisableKeepAlives = true // a restart leaves no dead connection
	return v
}

// ready returns someone who has passed the check.
func (s *site) ready() *visitor.Visitor { return s.visitor().Consent("/", "").Pass() }

func (s *site) people() []roster.Person {
	all, err := roster.Read(s.path)
	if err != nil {
		s.Fatal(err)
	}
	return all
}

// results waits for so many trials to be stored.
func (s *site) results(n int) (results []experiment.Result) {
	for deadline := time.Now().Add(time.Minute); len(results) < n; time.Sleep(10 * time.Millisecond) {
		reader, err := store.OpenReader(s.path)
		if err != nil || time.Now().After(deadline) {
			s.Fatalf("%d of %d results: %v", len(results), n, err)
		}
		results = nil
		for result, err := range reader.Results() {
			if err != nil {
				s.Error(err)
			}
			results = append(results, result)
		}
		reader.Close()
	}
	return results
}

func (s *site) shows(v *visitor.Visitor, wants ...string) {
	s.Helper()
	for _, want := range wants {
		if !strings.Contains(v.Page, want) {
			s.Errorf("%q is not in:\n%s", want, v.Page)
		}
	}
}

func (s *site) hides(v *visitor.Visitor, secrets ...string) {
	s.Helper()
	for _, secret := range secrets {
		if strings.Contains(v.Page, secret) {
			s.Errorf("%q is in:\n%s", secret, v.Page)
		}
	}
}

// seller puts the seller of a pair first.
func seller(a, b *visitor.Visitor) (_, _ *visitor.Visitor) {
	if strings.Contains(a.Get(a.Path).Page, "You are selling") {
		return a, b.Get(b.Path)
	}
	return b.Get(b.Path), a
}
