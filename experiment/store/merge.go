package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/plumbing/outfile"
	"github.com/haggle/haggle/internal/plumbing/rundb"
)

// Merged is how a merged run stands.
type Merged struct {
	Planned, Done int
	// Missing and Unfinished list the shards with trials left to play. Only the Unfinished ones were given.
	Missing, Unfinished []experiment.Shard
	// Budget is the sum of the shards' budgets. The merged run keeps it.
	Budget float64
	// Repriced has the files whose prices differ from those that the run keeps, which are the first shard's.
	Repriced []string
}

// Merge makes one run at a new path from the shards of a design, given in any order.
// That run can be resumed to play what they lack. Earlier merges may be among them.
//
// A trial that is there twice counts once. Shards of different designs, and two results
// for one trial, are refused. The shards are not changed, and the run appears whole or not at all.
func Merge(ctx context.Context, path string, shards ...string) (_ Merged, err error) {
	if err := cmp.Or(outfile.CheckNew(path), checkNeighbours(path)); err != nil {
		return Merged{}, err
	}
	unlock, err := lock(path)
	if err != nil {
		return Merged{}, err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	// Under the lock, anything at this name is what a killed merge has left.
	workshop := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".merging")
	if err := errors.Join(os.RemoveAll(workshop), os.Mkdir(workshop, fs.ModePerm)); err != nil {
		return Merged{}, err
	}
	defer os.RemoveAll(workshop)
	m := merger{workshop: workshop}
	if err := m.gather(ctx, shards); err != nil {
		return Merged{}, err
	}
	draft := filepath.Join(workshop, "draft")
	if err := m.write(ctx, draft); err != nil {
		return Merged{}, cmp.Or(context.Cause(ctx), err)
	}
	if err := outfile.CheckNew(path); err != nil {
		return Merged{}, err
	}
	return m.Merged, os.Rename(draft, path)
}

// merger copies rows from file to file inside SQLite, and decodes none but those that are there twice.
type merger struct {
	Merged
	workshop string
	// sources are in the order of their shards, and the first one's design is the run's.
	sources []source
	design  experiment.Design
	index   index
	db      *sql.DB
}

func (m *merger) write(ctx context.Context, draft string) (err error) {
	// A draft is thrown away if anything fails, so it needs no journal.
	const unsafeAndQuick = "_pragma=journal_mode(OFF)&_pragma=synchronous(OFF)&_pragma=cache_size(-65536)"
	m.db, err = rundb.Connect(draft, unsafeAndQuick)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.db.Close()) }()
	if _, err := m.db.Exec(schema + movesSchema + placesSchema); err != nil {
		return explain(draft, err)
	}
	for _, s := range m.sources {
		if err := m.add(ctx, s); err != nil {
			return explain(s.path, err)
		}
	}
	return explain(draft, cmp.Or(m.takeStock(), m.seal()))
}

// seal is what makes the draft a run, and syncs all of it to the disk.
func (m *merger) seal() error {
	data, err := encodeDesign(m.design)
	if err != nil {
		return err
	}
	if _, err := m.db.Exec("PRAGMA synchronous = FULL"); err != nil {
		return err
	}
	return rundb.Transact(m.db, func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT INTO run VALUES (?, ?)", string(data), m.sources[0].version)
		if m.Budget > 0 {
			err = cmp.Or(err, writeBudget(tx, m.Budget))
		}
		_, markErr := tx.Exec(fmt.Sprintf("%s; PRAGMA application_id = %d", rundb.MarkNetworkDisk, applicationID))
		return cmp.Or(err, writeOwnServers(tx, m.ownServers()), upgrade(tx), markErr)
	})
}

// ownServers lists the models that had their own server in any shard, so a resume sends none to its provider unasked.
func (m *merger) ownServers() (all [][]string) {
	placed := map[string]bool{}
	for _, s := range m.sources {
		for _, group := range s.OwnServers {
			group = slices.DeleteFunc(slices.Clone(group), func(model string) bool { return placed[model] })
			if len(group) > 0 {
				all = append(all, group)
			}
			for _, model := range group {
				placed[model] = true
			}
		}
	}
	return all
}

// takeStock finds the shards that have trials left.
func (m *merger) takeStock() error {
	finished := make([]bool, m.index.size())
	err := rundb.Each(m.db, func(rows *sql.Rows) error {
		var p place
		err := rows.Scan(&p.repeat, &p.scenario, &p.condition)
		finished[m.index.ordinal(p)] = true
		m.Done++
		return err
	}, "SELECT repeat, scenario, condition FROM trials WHERE ending != 'fault'")
	m.Planned = len(finished)
	given, of := map[int]bool{}, 0
	for _, s := range m.sources {
		given[s.shard.Index], of = true, max(of, s.shard.Of)
	}
	hasLeft := map[int]bool{}
	for ordinal := 0; of > 0 && ordinal < len(finished); ordinal++ {
		if !finished[ordinal] {
			hasLeft[m.index.key(m.index.at(ordinal)).Shard(of).Index] = true
		}
	}
	for _, i := range slices.Sorted(maps.Keys(hasLeft)) {
		if shard := (experiment.Shard{Index: i, Of: of}); given[i] {
			m.Unfinished = append(m.Unfinished, shard)
		} else {
			m.Missing = append(m.Missing, shard)
		}
	}
	return err
}
