package launch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/models"
	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
)

// runner opens the design's models.
func (f *RunFlags) runner(d *experiment.Design) (experiment.Runner, error) {
	r := f.Base
	r.Models, r.AgentTimeout = map[string]llm.Model{}, f.GivenTimeout()
	r.Concurrency, r.RequestsPerMinute, r.TokensPerMinute = f.Concurrency, f.RPM, f.TPM
	r.Batch = r.Batch || f.Batch
	switch {
	case f.Concurrency < 1:
		return r, errors.New("--concurrency must be at least 1")
	case f.Batch && f.Out == "" && !f.DryRun && f.Reviewer == "":
		return r, errors.New("--batch needs --out RUN.db, since a round can take a day")
	case f.Show != "" && !f.DryRun:
		return r, errors.New("--show needs --dry-run")
	case f.Budget != nil && !(*f.Budget > 0):
		return r, errors.New("--budget must be above 0; --dry-run spends nothing")
	case f.Budget != nil:
		r.Budget = *f.Budget
	}
	getenv := os.Getenv
	if f.DryRun {
		getenv = func(string) string { return "no key is needed to call nothing" }
	}
	for _, name := range f.called(d) {
		var err error
		r.Models[name] = f.Base.Models[name]
		if r.Models[name] == nil {
			r.Models[name], err = f.OpenAt(f.serverOf(name), getenv)
		}
		if err != nil {
			return r, err
		}
	}
	f.keepOwnServersDirect(r.Models)
	hasBatches := func(m llm.Model) bool { _, has := m.(wire.Batcher); return has }
	if f.Batch && !slices.ContainsFunc(slices.Collect(maps.Values(r.Models)), hasBatches) {
		return r, errors.New("--batch needs an openai: or anthropic: model, or a compat: server that has OpenAI's batch API")
	}
	if f.Model != "" && r.Models[f.Model] == nil {
		return r, fmt.Errorf("--model %s would not be used: every side already has its own model or strategy", f.Model)
	}
	return r, nil
}

// keepOwnServersDirect hides a compat model's batches if a provider that surely has them is in the run.
// Beside one of those, it is most likely a local model.
func (f *RunFlags) keepOwnServersDirect(opened map[string]llm.Model) {
	providerOf := func(name string) string { return models.Provider(f.serverOf(name).Model) }
	hasProvider := slices.ContainsFunc(slices.Collect(maps.Keys(opened)), func(name string) bool {
		return providerOf(name) == "openai" || providerOf(name) == "anthropic"
	})
	for name, model := range opened {
		if hasProvider && providerOf(name) == "compat" {
			opened[name] = llm.Func(model.Generate)
		}
	}
}

// called names the models that the command calls.
func (f *RunFlags) called(d *experiment.Design) []string {
	if f.Reviewer != "" {
		return []string{f.Reviewer}
	}
	return d.Models()
}

func (f *RunFlags) serverOf(name string) models.Server {
	server, named := f.Servers[name]
	if !named {
		server.Model = name
	}
	if name == f.Model {
		server.BaseURL = cmp.Or(f.BaseURL, server.BaseURL)
	}
	return server
}

// ownServers returns the models that are not at their provider's server, grouped by server.
func (f *RunFlags) ownServers(d experiment.Design) (groups [][]string) {
	var urls []string
	for _, name := range d.Models() {
		url := strings.TrimRight(f.serverOf(name).BaseURL, "/")
		if i := slices.Index(urls, url); i >= 0 {
			groups[i] = append(groups[i], name)
		} else if url != "" {
			urls, groups = append(urls, url), append(groups, []string{name})
		}
	}
	return groups
}

// SetPrices gives a design the prices of the models that are called.
func (f *RunFlags) SetPrices(d *experiment.Design) error {
	_, err := f.pricing().Apply(d, f.called(d))
	return err
}

func (f *RunFlags) pricing() models.Pricing {
	return models.Pricing{
		Price: f.Price, Model: f.Model, File: f.Prices, Files: f.Files(),
		Stored: f.storedDesign().Prices, Run: f.Out, Servers: f.Servers, Needed: f.Budget != nil,
	}
}
