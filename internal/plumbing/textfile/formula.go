package textfile

import "strings"

// EscapeFormula keeps a spreadsheet from running a CSV cell, by a leading quote.
func EscapeFormula(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

// UnescapeFormula undoes [EscapeFormula].
func UnescapeFormula(text string) string {
	if looksLikeFormula(text) {
		return strings.TrimPrefix(text, "'")
	}
	return text
}

// looksLikeFormula sees past quotes, so that a text with its own comes back with it.
func looksLikeFormula(text string) bool {
	start := strings.TrimLeft(strings.TrimLeft(text, "'"), " \n")
	return strings.IndexAny(start[:min(len(start), len("＝"))], "=+-@\t\r＝＋－＠") == 0
}
