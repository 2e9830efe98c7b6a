package render

import (
	"strings"
	"testing"
)

func TestEscapeCodesDoNotReachTheTerminal(t *testing.T) {
	texts := []string{"Fair?\x1b[2J\u009b"}
	table := Table{Heading: texts[0], Columns: texts, Rows: [][]Cell{{{Text: texts[0]}}}, Notes: texts}
	var out strings.Builder
	err := Document{Notices: texts, Findings: texts, Methods: texts, Tables: []Table{table}}.WriteText(&out)
	if err != nil || strings.ContainsAny(out.String(), "\x1b\u009b") || strings.Count(out.String(), "Fair?") != 7 {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
