package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment/report/internal/render"
)

// A label has room for this many characters.
const room = 42

// Shorten fits a name to a label.
func Shorten(name string) string { return shortenAll([]string{name})[0] }

// shortenAll fits names to labels, and keeps different names different. Names that
// begin alike lose the words that they all have. A number is the last resort.
func shortenAll(names []string) []string {
	alike, uses := map[string]int{}, map[[2]string]int{}
	startOf := func(name string) string { return cut([]rune(render.OneLine(name)), room) }
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		alike[startOf(name)]++
		for _, word := range slices.Compact(slices.Sorted(slices.Values(wordsOf(name)))) {
			uses[[2]string{startOf(name), word}]++
		}
	}
	labels, owners := make([]string, len(names)), map[string]string{}
	for i, name := range names {
		start := startOf(name)
		labels[i] = start
		if alike[start] > 1 {
			isShared := func(word string) bool { return uses[[2]string{start, word}] == alike[start] }
			own := slices.DeleteFunc(wordsOf(name), isShared)
			labels[i] = cut([]rune(cut([]rune(start), 10)+" "+strings.Join(own, ", ")), room)
		}
		if owner, isTaken := owners[labels[i]]; isTaken && owner != name {
			labels[i] = fmt.Sprintf("%s (%d)", cut([]rune(labels[i]), room-5), i+1)
		}
		owners[labels[i]] = name
	}
	return labels
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(render.OneLine(name), func(r rune) bool { return strings.ContainsRune(" ,;/_=", r) })
}

func cut(name []rune, width int) string {
	if len(name) > width {
		return string(name[:width-1]) + "…"
	}
	return string(name)
}
