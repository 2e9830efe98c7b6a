package store

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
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

// sameBuiltin reports whether two texts are one built-in text, in any of its releases.
func sameBuiltin(name, a, b string) bool {
	return slices.ContainsFunc([]string{"en", "ja"}, func(language string) bool {
		return strings.Contains(builtinTexts, builtinLine(language, name, a)) && strings.Contains(builtinTexts, builtinLine(language, name, b))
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
	texts, began := d.Wording.Texts(), stored.Wording.Texts()
	replacements := map[string]string{}
	for name, text := range texts {
		if began[name] != text && !isIdle(stored, name) && sameBuiltin(name, began[name], text) {
			texts[name], replacements[text] = began[name], began[name]
		}
	}
	wording, err := d.Wording.With(texts)
	if err != nil || len(replacements) == 0 {
		return d
	}
	d.Wording, d.Conditions = wording, slices.Clone(d.Conditions)
	for i := range d.Conditions {
		for _, side := range []*experiment.Side{&d.Conditions[i].Seller, &d.Conditions[i].Buyer} {
			side.Instructions = slices.Clone(side.Instructions)
			for j, instruction := range side.Instructions {
				if earlier, changed := replacements[instruction]; changed {
					side.Instructions[j] = earlier
				}
			}
		}
	}
	return d
}
