// Package chats reads a user's file of dialogues, one at a time: JSON with a
// record for each dialogue, or JSON, CSV or a sheet with a row for each turn.
package chats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/plumbing/amount"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// MaxFile is the most bytes that a file may have, unpacked.
const MaxFile = 1 << 30

// Chat is a dialogue as its file has it.
type Chat struct {
	ID, Participant string
	// Transcript has whatever labels the file had that could be read.
	Transcript dialogue.Transcript
	// Deal is the price that the file gives, and HasDeal says whether it had the field at all.
	Deal    dialogue.Price
	HasDeal bool
	// IsDealAtUnsaidPrice is true where that field says only yes. HasDeal is then false.
	IsDealAtUnsaidPrice bool
	Design              Design
}

// States are the labels that a file may have.
var States = []dialogue.State{
	dialogue.Offer, dialogue.Accept, dialogue.Breakdown, dialogue.Pondering, dialogue.Chitchat,
}

func hasState(t dialogue.Turn) bool { return slices.Contains(States, t.State) }

// Options say how a file is read.
type Options struct {
	Encoding, Sheet string
	// Currency is for dialogues that give none. The default is the one that their texts name.
	Currency dialogue.Currency
	Warn     func(message string)
}

// File is a file in which every dialogue can be read.
type File struct {
	Count int
	// HasLabels says that some dialogue has a deal or a state to compare with.
	HasLabels bool
	// LeftOut names the columns, or the first record's keys, that are not read.
	LeftOut []string

	source  io.ReadSeeker
	start   int64
	options Options
	// returns is nil unless the file has a row for each turn.
	returns returns
}

// Open reads all of source, keeping none of it, so that a slip on the last line
// is found before the first is paid for.
func Open(ctx context.Context, source io.ReadSeeker, options Options) (f *File, err error) {
	f = &File{source: source, options: options}
	f.start, err = source.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	currencies, turns, hasWarnedOfDeal := map[dialogue.Currency]bool{}, 0, false
	for d, err := range f.drafts(options.Warn) {
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		// Finding the currency in the texts takes as long as labelling them, and cannot fail.
		if d.isPlain() {
			d.Currency = string(dialogue.USD)
		}
		chat, err := d.chat(options.Currency)
		if err != nil {
			return nil, err
		}
		if code := chat.Transcript.Currency; !currencies[code] {
			currencies[code] = true
			if amount.Slip(code) != nil {
				options.Warn(fmt.Sprintf("%s: %v", d.place, amount.Slip(code)))
			}
		}
		if d.unnamed && len(d.Turns) > 1 {
			options.Warn(fmt.Sprintf("%d rows have no dialogue_id, so they are read as one dialogue", len(d.Turns)))
		}
		if f.Count == 0 {
			f.LeftOut = d.leftOut
		}
		if dealSaid(d.Deal.Cell) == saidOtherWords && !chat.Deal.Valid && !hasWarnedOfDeal {
			hasWarnedOfDeal = true
			options.Warn(fmt.Sprintf(`%s: "deal" is %.40q, which is no price, yes or no; all such count as no deal`,
				d.place, d.Deal.Text))
		}
		labelled := slices.ContainsFunc(chat.Transcript.Turns, hasState)
		f.Count, f.HasLabels, turns = f.Count+1, f.HasLabels || chat.HasDeal || labelled, turns+len(d.Turns)
	}
	if f.Count == 0 {
		return nil, errors.New("the file has no dialogue")
	}
	if f.returns != nil && f.Count > 1 && turns == f.Count {
		options.Warn("every row has an id of its own, so each is read as a whole dialogue; " +
			"give the rows of one the same dialogue_id")
	}
	return f, nil
}

// all yields the dialogues in the order in which they begin. An error ends the sequence.
func (f *File) all() iter.Seq2[Chat, error] {
	return func(yield func(Chat, error) bool) {
		for d, err := range f.drafts(func(string) {}) {
			var chat Chat
			if err == nil {
				chat, err = d.chat(f.options.Currency)
			}
			if !yield(chat, err) || err != nil {
				return
			}
		}
	}
}

// drafts reads the file from its start, and puts each dialogue's rows together.
func (f *File) drafts(warn func(string)) iter.Seq2[*draft, error] {
	return func(yield func(*draft, error) bool) {
		records, byTurn, err := f.records(warn)
		if err == nil && byTurn && f.returns == nil {
			f.returns, err = countReturns(records)
			if err == nil {
				records, _, err = f.records(func(string) {})
			}
		}
		switch {
		case err != nil:
			yield(nil, err)
		case byTurn:
			gather(records, f.returns)(yield)
		default:
			records(yield)
		}
	}
}

// records yields a draft for each record of the file, which with byTurn is one turn.
func (f *File) records(warn func(string)) (_ iter.Seq2[*draft, error], byTurn bool, err error) {
	if _, err := f.source.Seek(f.start, io.SeekStart); err != nil {
		return nil, false, err
	}
	raw, err := textfile.Unpack(f.source, MaxFile)
	switch {
	case err != nil:
		return nil, false, err
	case table.IsWorkbook(raw):
		sheet, err := table.Workbook(raw, f.options.Sheet, newColumns, warn)
		return turnsIn(sheet), true, err
	case f.options.Sheet != "":
		return nil, false, table.ErrNoSheets
	}
	text, err := textfile.Decode(raw, textfile.Options{Encoding: f.options.Encoding, Warn: warn})
	if err != nil {
		return nil, false, err
	}
	if textfile.IsJSON(text) {
		byTurn = startsWithTurn(text)
		return jsonRecords(text, byTurn), byTurn, nil
	}
	rows, err := table.Delimited(text, newColumns)
	return turnsIn(rows), true, err
}
