package store

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
)

// builtinTexts has a line for every text that has ever been built in: its
// language, its name and a digest. A test fails until a changed text is added.
//
//go:embed builtin_texts.txt
var builtinTexts string

func builtinLine(language, name, text string) string {
	return fmt.Sprintf("%s %s %.8x\n", language, name, sha256.Sum256([]byte(text)))
}

var languages = []string{"en", "ja"}

func isBuiltin(language, name, text string) bool {
	return strings.Contains(builtinTexts, builtinLine(language, name, text))
}

// sameBuiltin reports whether two texts are one built-in text, in any of its releases.
func sameBuiltin(name, a, b string) bool {
	return slices.ContainsFunc(languages, func(language string) bool {
		return isBuiltin(language, name, a) && isBuiltin(language, name, b)
	})
}

// Inherit returns d with the built-in texts that the stored run began with, in
// place of those that another release has changed, in its instructions too. A
// runner calls it before Begin, so that an upgrade is no change of design. Texts
// of the user's own are left to differ.
func (w *Writer) Inherit(d experiment.Design) experiment.Design {
	// Begin reports a file that cannot be read.
	if holdsRun, err := checkFormat(w.db, w.path); err != nil || !holdsRun {
		return d
	}
	stored, _, err := readDesign(w.db)
	if err != nil {
		return d
	}
	texts, began, replacements := d.Wording.Texts(), stored.Wording.Texts(), replacements{}
	maps.DeleteFunc(began, func(name, _ string) bool { return isIdle(stored, name) })
	replacements.inherit(texts, began)
	wording, err := d.Wording.With(texts)
	if err != nil {
		return d
	}
	ownTexts := map[string]map[string]string{}
	for _, c := range stored.Conditions {
		ownTexts[c.Name] = c.Wording
	}
	d.Wording, d.Conditions = wording, slices.Clone(d.Conditions)
	for i := range d.Conditions {
		c := &d.Conditions[i]
		if theirs := ownTexts[c.Name]; len(theirs) > 0 {
			c.Wording = maps.Clone(c.Wording)
			replacements.inherit(c.Wording, theirs)
		}
		c.Seller.Instructions = replacements.in(c.Seller.Instructions)
		c.Buyer.Instructions = replacements.in(c.Buyer.Instructions)
	}
	return d
}

// replacements maps each current built-in text to the text that a run began with.
type replacements map[string]string

// inherit changes texts, and remembers how.
func (r replacements) inherit(texts, began map[string]string) {
	for name, text := range texts {
		if earlier, was := began[name]; was && earlier != text && sameBuiltin(name, earlier, text) {
			texts[name], r[text] = earlier, earlier
		}
	}
}

func (r replacements) in(instructions []string) []string {
	instructions = slices.Clone(instructions)
	for i, instruction := range instructions {
		if earlier, changed := r[instruction]; changed {
			instructions[i] = earlier
		}
	}
	return instructions
}
