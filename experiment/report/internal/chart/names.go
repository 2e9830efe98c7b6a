package chart

import (
	"fmt"

	"github.com/haggle/haggle/experiment/report/internal/render"
)

// A label has room for this many characters.
const room = 42

// Shorten fits a name to a label.
func Shorten(name string) string { return shortenAll([]string{name})[0] }

// shortenAll fits names to labels, and keeps different names different. Names that
// begin alike keep their start and the part where they differ. A number is the last resort.
func shortenAll(names []string) []string {
	const head = 12
	byCut := map[string][][]rune{}
	for _, name := range names {
		runes := []rune(render.OneLine(name))
		byCut[cut(runes, room)] = append(byCut[cut(runes, room)], runes)
	}
	sharedBy := map[string]int{}
	for label, alike := range byCut {
		shared := len(alike[0])
		for _, other := range alike {
			n := 0
			for n < min(shared, len(other)) && other[n] == alike[0][n] {
				n++
			}
			shared = n
		}
		sharedBy[label] = shared
	}
	labels, owners := make([]string, len(names)), map[string]string{}
	for i, name := range names {
		runes := []rune(render.OneLine(name))
		labels[i] = cut(runes, room)
		if shared := sharedBy[labels[i]]; len(runes) > room && len(byCut[labels[i]]) > 1 {
			const tail = room - head - 1
			labels[i] = string(runes[:head]) + "…" + cut(runes[min(shared-tail/3, len(runes)-tail):], tail)
		}
		if owner, isTaken := owners[labels[i]]; isTaken && owner != name {
			labels[i] = fmt.Sprintf("%s (%d)", cut([]rune(labels[i]), room-5), i+1)
		}
		owners[labels[i]] = name
	}
	return labels
}

func cut(name []rune, width int) string {
	if len(name) > width {
		return string(name[:width-1]) + "…"
	}
	return string(name)
}
