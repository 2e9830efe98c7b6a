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
	// above has the cells of the last row read, which was row aboveAt.
	above   []Cell
	aboveAt int
}

// withMergedValues repeats a merged value down its column. It is not spread sideways, since the
// next column holds another field. Nor is it repeated where a whole record is merged over several rows.
func (s *sheet) withMergedValues(row int, own []Cell) ([]Cell, error) {
	m, cells, mergedHeadings := &s.merges, slices.Clone(own), make([]string, len(own))
	for i, above := range m.above {
		if own[i] == (Cell{}) && above != (Cell{}) && m.continuesAbove(s, position{i + 1, row}) {
			cells[i], mergedHeadings[i] = Cell{Text: above.Text, Number: above.Number, IsRepeated: true}, s.header[i]
		}
	}
	m.above, m.aboveAt = cells, row
	if slices.ContainsFunc(mergedHeadings, filled) && s.isWhole(mergedHeadings) {
		return own, m.err
	}
	return cells, m.err
}

// continuesAbove must be asked in the order of the rows. It loads the whole sheet, so it is asked last.
func (m *merges) continuesAbove(s *sheet, at position) bool {
	if m.latest == nil {
		m.load(s)
	}
	for ; len(m.ahead) > 0 && m.ahead[0].first.row <= m.aboveAt; m.ahead = m.ahead[1:] {
		m.latest[m.ahead[0].first.column] = m.ahead[0]
	}
	return at.row <= m.latest[at.column].last.row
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
