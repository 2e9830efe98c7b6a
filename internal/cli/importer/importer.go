// Package importer makes a run's design and results from transcripts made elsewhere.
// What a file does not say stays unknown.
package importer

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/chats"
	"github.com/haggle/haggle/internal/plumbing/parquetfile"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// MaxFile is the most bytes that a file may have, unpacked. All of it is held in memory.
const MaxFile = 256 << 20

// Options say how a file is read, and what it is.
type Options struct {
	chats.Options
	// Name is the name of the file.
	Name string
	// Players, if set, says who negotiated, wherever the file does not.
	Players string
}

// Read takes CraigslistBargain, CaSiNo, an export of haggle's, or whatever "haggle label" reads.
func Read(ctx context.Context, source io.ReadSeeker, options Options) (experiment.Design, []experiment.Result, error) {
	b := newBuilder(options)
	read, err := readerFor(source, options)
	if err == nil {
		_, err = source.Seek(0, io.SeekStart)
	}
	if err == nil {
		err = read(b, ctx, source)
	}
	if err != nil {
		return experiment.Design{}, nil, err
	}
	return b.finish()
}

type reader func(b *builder, ctx context.Context, source io.ReadSeeker) error

// readerFor chooses a reader by the file's format and the keys of its first record.
func readerFor(source io.Reader, options Options) (reader, error) {
	raw, err := textfile.Unpack(source, MaxFile)
	switch {
	case err != nil:
		return nil, err
	case textfile.StartsWith(raw, parquetfile.Signature):
		return (*builder).readParquet, nil
	case table.IsWorkbook(raw):
		return (*builder).readChats, nil
	}
	text, err := textfile.Decode(raw, textfile.Options{Encoding: options.Encoding, Warn: func(string) {}})
	if err != nil {
		return nil, err
	}
	keys := firstKeys(text)
	has := func(wanted ...string) bool {
		return !slices.ContainsFunc(wanted, func(key string) bool { return !slices.Contains(keys, key) })
	}
	switch {
	case has("scenario", "events"), has("agent_info", "utterance"):
		return (*builder).readCraigslist, nil
	case has("chat_logs", "participant_info"):
		return (*builder).readCaSiNo, nil
	case has("condition", "scenario", "repeat", "end", "seller_target") && !has("text"):
		return nil, errors.New("an export's CSV has the turns only with --by turn; export it again so, or as JSON Lines")
	case has("condition", "scenario", "repeat", "end") && (has("seller") || has("seller_target")):
		return (*builder).readExport, nil
	}
	return (*builder).readChats, nil
}

// firstKeys returns the first record's keys, or nil if it cannot read them. The file's reader then says why.
func firstKeys(text *bufio.Reader) (keys []string) {
	if !textfile.IsJSON(text) {
		keys, _ = csv.NewReader(text).Read()
		return keys
	}
	for value, err := range textfile.Values(text, textfile.MaxRow) {
		var record map[string]json.RawMessage
		if err == nil && json.Unmarshal(value.JSON, &record) == nil {
			keys = slices.Collect(maps.Keys(record))
		}
		break
	}
	return keys
}
