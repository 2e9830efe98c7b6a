package launch

import (
	"context"
	"errors"
	"iter"

	"github.com/haggle/haggle/internal/cli/terminal"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
)

// Results yields a run's readable results, cut short by Ctrl-C, and warns of the others.
func Results(ctx context.Context, run *store.Reader) iter.Seq2[experiment.Result, error] {
	return func(yield func(experiment.Result, error) bool) {
		const mostNamed = 10
		damaged := 0
		for result, err := range run.Results() {
			if _, isDamage := errors.AsType[*store.DamageError](err); isDamage {
				damaged++
				if damaged <= mostNamed {
					terminal.Warn("%v", err)
				}
			} else if !yield(result, errors.Join(err, context.Cause(ctx))) {
				return
			}
		}
		if damaged > mostNamed {
			terminal.Warn("%d trials in all are damaged", damaged)
		}
	}
}

// storedResults returns a run's results, or nil if its file cannot be read, which the run has already reported.
func storedResults(path string) (results []experiment.Result) {
	run, err := store.OpenReader(path)
	if err != nil {
		return nil
	}
	defer run.Close()
	for result, err := range Results(context.Background(), run) {
		if err != nil {
			terminal.Warn("%v", err)
			return nil
		}
		results = append(results, result)
	}
	return results
}
