// Package launch plays a design as a command line says: it has the flags for that, and
// joins the inputs, the models, the run's file and the terminal.
package launch

import (
	"cmp"
	"slices"
	"sync"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/models"
	"github.com/haggle/haggle/llm"
)

// ModelFlags gives [models.Flags] a name that can stand beside [Flags].
type ModelFlags = models.Flags

// RunFlags say how a design is played, and on which models.
type RunFlags struct {
	ModelFlags
	inputs.FileFlags
	Out string `group:"Run" placeholder:"RUN.db" help:"Keep the run in this file. The same command then resumes it."`
	PaceFlags

	// Servers has the models that a study file names, by their name in the design.
	Servers map[string]models.Server `kong:"-"`
	// Reviewer, if set, is the one model that is called, on trials that have been played.
	Reviewer string `kong:"-"`
	// Base has a program's own agents, labelers, strategies and models.
	Base experiment.Runner `kong:"-"`
}

// PaceFlags say how fast a run goes and what it may cost. They are no part of its design.
type PaceFlags struct {
	Concurrency int      `group:"Run" default:"8" help:"Trials in play at once."`
	Budget      *float64 `group:"Run" placeholder:"USD" help:"Hard cap on the whole run's cost, resumes included."`
	Price       string   `group:"Run" placeholder:"IN,OUT" help:"Dollars per million input and output tokens, and optionally cached ones."`
	Prices      string   `group:"Run" placeholder:"FILE" help:"Models' prices in litellm's JSON format, to use before the built-in ones."`
	RPM         int      `group:"Run" name:"rpm" placeholder:"N" help:"Cap on each model's requests a minute."`
	TPM         int      `group:"Run" name:"tpm" placeholder:"N" help:"Cap on each model's tokens a minute."`
	Batch       bool     `group:"Run" help:"Play in rounds through the batch API of OpenAI or Anthropic, at half price. A round can take a day."`
	DryRun      bool     `group:"Run" help:"Print the trials, the likely cost and the prompts. Call nothing."`
	NetworkDisk bool     `group:"Run" help:"The file is on NFS, Lustre or the like, so keep no write-ahead log. The file remembers this, and a shard has it always."`
	Show        string   `group:"Run" placeholder:"CONDITION" help:"With --dry-run, print only this condition's prompts."`
}

// Flags are the run flags, and those that adjust any design.
type Flags struct {
	RunFlags
	inputs.WordingFlag
	Repeats   *int              `group:"Design" placeholder:"N" help:"Times to play each scenario in each condition."`
	Seed      *uint64           `group:"Design" placeholder:"N" help:"Seed for personas and samples (default 1)."`
	Shard     *experiment.Shard `group:"Design" placeholder:"I/N" help:"Play only share I of N, from 1. \"haggle merge\" joins them. --budget and --dry-run are then for that share."`
	Labeler   *string           `group:"Design" enum:"rules,model,auto" placeholder:"rules|model|auto" help:"Who reads free text (default auto with a model)."`
	Moves     *agent.Moves      `group:"Design" enum:"prose,declared" placeholder:"prose|declared" help:"Whether every model speaks free text, or declares its act beside its words."`
	NoSurvey  bool              `group:"Design" help:"Skip the satisfaction survey."`
	MaxTurns  *int              `group:"Design" placeholder:"N" help:"Cap on utterances (default 20)."`
	MaxTokens *int              `group:"Design" placeholder:"N" help:"Cap on the tokens of each reply, its reasoning included."`
}

// Adjust applies the flags that were given to a design.
func (f *Flags) Adjust(d *experiment.Design) {
	d.Repeats, d.Seed = *cmp.Or(f.Repeats, &d.Repeats), *cmp.Or(f.Seed, &d.Seed)
	d.MaxTurns, d.Shard = *cmp.Or(f.MaxTurns, &d.MaxTurns), *cmp.Or(f.Shard, &d.Shard)
	if f.NoSurvey {
		d.Survey, d.Questionnaire = false, nil
	}
	switch {
	case f.Labeler == nil:
	case *f.Labeler == "rules":
		d.Labeler = experiment.Labeler{}
	case d.Labeler.Model == "" || d.Labeler.Name != "":
		d.Labeler = experiment.AutoLabeler(cmp.Or(append([]string{f.Model}, d.Models()...)...))
		fallthrough
	default:
		d.Labeler.Kind = *f.Labeler
	}
	if f.Moves != nil {
		setMoves(d, *f.Moves)
	}
	models.ChangeSampling(d, func(_ string, s *llm.Sampling) { *s = f.Sampling(*s) })
	if f.MaxTokens != nil {
		f.limitTokens(d)
	}
}

// setMoves leaves prose unsaid, as a study file does.
func setMoves(d *experiment.Design, moves agent.Moves) {
	if moves == agent.Prose {
		moves = ""
	}
	for i := range d.Conditions {
		for _, side := range []*experiment.Side{&d.Conditions[i].Seller, &d.Conditions[i].Buyer} {
			if sides.IsModel(*side) {
				side.Moves = moves
			}
		}
	}
}

// A limit meant to keep utterances short must not cut off a label.
const labelTokens = 40

func (f *Flags) limitTokens(d *experiment.Design) {
	limit, labelers := *f.MaxTokens, d.Labeler.Sampling.MaxTokens
	models.ChangeSampling(d, func(_ string, s *llm.Sampling) { s.MaxTokens = limit })
	// The first release left the labeler out, and its runs resume with the same command.
	if stored := f.storedDesign().Labeler; stored.Model != "" && stored.Sampling.MaxTokens == labelers {
		d.Labeler.Sampling.MaxTokens = labelers
	} else if d.Labeler.Model != "" && limit > 0 {
		d.Labeler.Sampling.MaxTokens = max(limit, labelTokens)
	}
}

// Files returns the reader of the command's files.
func (f *RunFlags) Files() load.Files {
	files := f.FileFlags.Files()
	stored := sync.OnceValue(f.storedDesign)
	files.InUse = func(code dialogue.Currency) bool {
		return slices.ContainsFunc(stored().Scenarios, func(s dataset.Scenario) bool { return s.Currency == code })
	}
	return files
}

// storedDesign returns the design of the run being resumed, or a zero design. A file that
// cannot be read is reported when it is opened for writing.
func (f *RunFlags) storedDesign() experiment.Design {
	run, err := store.OpenReader(f.Out)
	if err != nil {
		return experiment.Design{}
	}
	defer run.Close()
	return run.Design()
}
