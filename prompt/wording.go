// Package prompt holds every text that haggle sends to a model, as named
// files that can be replaced one by one.
//
// A text may contain placeholders such as $PRODUCT and $TARGET_PRICE. They are
// filled in one pass, so a listing that itself contains "$TARGET_PRICE" stays
// as written. A missing value is an error, never a blank. Write $$NAME for a
// literal $NAME.
//
// The zero [Wording] is the built-in English one. [Wording.With] replaces texts.
package prompt

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed en/*.txt ja/*.txt
var files embed.FS

var english = sync.OnceValue(func() map[string]template { return builtin("en") })

func builtin(language string) map[string]template {
	texts := make(map[string]template, len(catalog))
	for name := range catalog {
		// A test proves that every file is embedded.
		data, _ := fs.ReadFile(files, language+"/"+name+".txt")
		texts[name] = parse(strings.TrimRight(string(data), "\n"))
	}
	return texts
}

// Wording is a complete, immutable set of texts. In JSON it is an object of
// every text by name.
type Wording struct {
	texts map[string]template
}

func (w Wording) all() map[string]template {
	if w.texts == nil {
		return english()
	}
	return w.texts
}

// Builtin returns a wording that ships with haggle: "en" or "ja".
func Builtin(language string) (Wording, error) {
	if language != "en" && language != "ja" {
		return Wording{}, fmt.Errorf("there is no built-in wording %q; use en or ja", language)
	}
	return Wording{texts: builtin(language)}, nil
}

// With returns the wording with some texts replaced, by name. It checks each
// one's placeholders, so that a slip shows before any model is called.
func (w Wording) With(texts map[string]string) (Wording, error) {
	replaced := maps.Clone(w.all())
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		rule, known := catalog[name]
		if !known {
			return Wording{}, unknown(name)
		}
		if !utf8.ValidString(texts[name]) {
			return Wording{}, fmt.Errorf("wording %s: it is not UTF-8", name)
		}
		replaced[name] = parse(texts[name])
		if err := rule.check(replaced[name]); err != nil {
			return Wording{}, fmt.Errorf("wording %s: %w", name, err)
		}
	}
	return Wording{texts: replaced}, nil
}

func unknown(name string) error {
	names := strings.Join(slices.Sorted(maps.Keys(catalog)), ", ")
	return fmt.Errorf("no wording is named %q; the names are %s", name, names)
}

// Texts returns every text by name, with its placeholders unfilled.
func (w Wording) Texts() map[string]string {
	texts := make(map[string]string, len(catalog))
	for name, t := range w.all() {
		texts[name] = t.source
	}
	return texts
}

// Render returns the named text with its placeholders filled.
func (w Wording) Render(name string, values Values) (string, error) {
	t, known := w.all()[name]
	if !known {
		return "", unknown(name)
	}
	text, err := t.render(values)
	if err != nil {
		return "", fmt.Errorf("wording %s: %w", name, err)
	}
	return text, nil
}

// Lines returns the entries of a text that is a list, such as "survey_items".
func (w Wording) Lines(name string) []string { return splitLines(w.all()[name].source) }

// MarshalJSON implements [json.Marshaler].
func (w Wording) MarshalJSON() ([]byte, error) { return json.Marshal(w.Texts()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (w *Wording) UnmarshalJSON(data []byte) (err error) {
	var texts map[string]string
	if err := json.Unmarshal(data, &texts); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if _, known := catalog[name]; !known {
			return fmt.Errorf("it was written by a newer haggle: %w", unknown(name))
		}
	}
	*w, err = Wording{}.With(texts)
	return err
}
