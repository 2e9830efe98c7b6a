package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/play/guest"
)

// source is a file to merge.
type source struct {
	// readable is the path to read: the file itself, or a copy that has been recovered from a crash.
	path, readable string
	shard          experiment.Shard
	version        string
	Sitting
}

// gather finds every fault in the shards' designs before a row is copied. It holds two designs at a time.
func (m *merger) gather(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name the shards to merge")
	}
	for i, path := range paths {
		s, err := openSource(path, filepath.Join(m.workshop, strconv.Itoa(i)))
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		m.sources = append(m.sources, s)
	}
	slices.SortFunc(m.sources, func(a, b source) int {
		return cmp.Or(a.shard.Index-b.shard.Index, cmp.Compare(a.path, b.path))
	})
	last, budgets := m.sources[len(m.sources)-1], map[int]float64{}
	for i, s := range m.sources {
		design, err := s.design()
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		if i == 0 {
			m.design = design
		}
		if s.shard.Of != last.shard.Of && s.shard.Of > 0 {
			return fmt.Errorf("%s is shard %s and %s is shard %s, so they are of different splits",
				s.path, s.shard, last.path, last.shard)
		}
		if differences := designDifferences(m.design, design); len(differences) > 0 {
			return fmt.Errorf("%s and %s hold different designs; from the first to the second:\n  %s",
				m.sources[0].path, s.path, differences.firstFew())
		}
		if design.Primary.Late || !isSamePrimary(m.design.Primary, design.Primary) {
			m.design.Primary.Late = true
		}
		if !reflect.DeepEqual(m.design.Prices, design.Prices) {
			m.Repriced = append(m.Repriced, s.path)
		}
		budgets[s.shard.Index] = max(budgets[s.shard.Index], s.Budget)
	}
	m.index, m.Budget = newIndex(&m.design), totalBudget(budgets)
	return nil
}

// totalBudget sums the budgets by shard. An earlier merge's budget, at index 0, already covers its shards.
func totalBudget(byShard map[int]float64) (sum float64) {
	for _, shard := range slices.Sorted(maps.Keys(byShard)) {
		if shard > 0 {
			sum += byShard[shard]
		}
	}
	return max(sum, byShard[0])
}

func openSource(path, spare string) (s source, err error) {
	s = source{path: path, readable: path}
	if exists, err := inspect(path); err != nil {
		return s, err
	} else if !exists {
		return s, fmt.Errorf("there is no run at %s", path)
	}
	if isBeingWritten(path) {
		return s, fmt.Errorf("%s is being written; wait for its run, or leave it out", path)
	}
	if err := s.copyIfCrashed(spare); err != nil {
		return s, err
	}
	run, err := s.open()
	if err != nil {
		return s, err
	}
	defer run.Close()
	if guest.IsServed(run.Design().Kind) {
		return s, fmt.Errorf("%s was made by a server, and has no shards; a report can set it beside another run", path)
	}
	s.shard, s.version = run.Design().Shard, run.Version()
	s.Sitting, err = run.Sitting()
	return s, err
}

func isBeingWritten(path string) bool {
	file := flock.New(resolved(path)+".lock", flock.SetFlag(os.O_RDONLY))
	defer file.Close()
	isFree, err := file.TryRLock()
	return err == nil && !isFree
}

// copyIfCrashed copies a file that has a log left beside it, since reading such a file writes to it.
func (s *source) copyIfCrashed(spare string) error {
	name := resolved(s.path)
	if !hasLog(name) {
		return nil
	}
	s.readable = spare
	for _, suffix := range []string{"", "-wal", "-journal"} {
		if err := copyFile(spare+suffix, name+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

func copyFile(to, from string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	duplicate, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(duplicate, original)
	return errors.Join(err, duplicate.Close())
}

func (s source) open() (*Reader, error) {
	run, err := OpenReader(s.readable)
	if err != nil && s.readable != s.path {
		err = fmt.Errorf("%s, as recovered from its crash: %w", s.path, err)
	}
	return run, err
}

// design returns the design of the whole study, with no shard set.
func (s source) design() (experiment.Design, error) {
	run, err := s.open()
	if err != nil {
		return experiment.Design{}, err
	}
	d := run.Design()
	d.Shard = experiment.Shard{}
	return d, run.Close()
}

// designDifferences allows what a resume may change, and another order, as of a shard that grew from a pilot.
func designDifferences(first, other experiment.Design) (d diff) {
	before, _ := encodeDesign(first) // both were decoded
	if after, _ := encodeDesign(other); bytes.Equal(before, after) {
		return nil
	}
	scratch, _ := decodeDesign(before) // extend changes what it is given
	if _, err := extend("", scratch, other); err != nil {
		if refusal, ok := errors.AsType[*DesignError](err); ok {
			return refusal.Differences
		}
		return diff{err.Error()}
	}
	d.compare("repeats", first.Repeats, other.Repeats)
	d.compare("scenarios", len(first.Scenarios), len(other.Scenarios))
	d.compare("conditions", len(first.Conditions), len(other.Conditions))
	return d
}
