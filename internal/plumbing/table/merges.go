package table

import (
	"cmp"
	"slices"

	"github.com/xuri/excelize/v2"
)

// position counts from 1, as a sheet does.
type position struct{ column, row int }

func (p position) name() string {
	name, _ := excelize.CoordinatesToCellName(p.column, p.row) // it came from the sheet
	return name
}

type block struct{ first, last position }

// merges follows a sheet's merged blocks down its rows. Only a block's first cell holds its value.
type merges struct {
	// ahead is sorted by first row, and latest has the last block that began in each column.
	ahead  []block
	latest map[int]block
	err    error
}

// firstOfBlock must be asked in the order of the rows. It loads the whole sheet, so it is asked only of empty cells.
func (m *merges) firstOfBlock(s *sheet, at position) (_ position, isMerged bool) {
	if m.latest == nil {
		m.load(s)
	}
	for ; len(m.ahead) > 0 && m.ahead[0].first.row <= at.row; m.ahead = m.ahead[1:] {
		b := m.ahead[0]
		for column := b.first.column; column <= min(b.last.column, len(s.header)); column++ {
			m.latest[column] = b
		}
	}
	b := m.latest[at.column]
	return b.first, at.row <= b.last.row
}

func (m *merges) load(s *sheet) {
	const withoutValues = true
	all, err := s.book.GetMergeCells(s.name, withoutValues)
	m.latest, m.err = map[int]block{}, err
	read := func(name string) position {
		column, row, err := excelize.CellNameToCoordinates(name)
		m.err = cmp.Or(m.err, err)
		return position{column, row}
	}
	for _, merged := range all {
		m.ahead = append(m.ahead, block{read(merged.GetStartAxis()), read(merged.GetEndAxis())})
	}
	slices.SortFunc(m.ahead, func(a, b block) int { return a.first.row - b.first.row })
}

// valueAt returns what a cell shows and what it holds. The sheet has been read this far without an error.
func (s *sheet) valueAt(at position) (shown, held string) {
	shown, _ = s.book.GetCellValue(s.name, at.name())
	held, _ = s.book.GetCellValue(s.name, at.name(), excelize.Options{RawCellValue: true})
	return shown, held
}
