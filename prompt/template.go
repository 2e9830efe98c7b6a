package prompt

import (
	"fmt"
	"regexp"
	"strings"
)

// Values fills placeholders by name, without the dollar sign.
type Values map[string]string

// A name has three or more capitals so that "$5" and formulas like "$A - B$"
// stay text. Backslashes before "$" and "_" are what copying from Markdown leaves behind.
var placeholder = regexp.MustCompile(`[\\$]?\$[A-Z]{3,}(?:\\?_[A-Z]+)*`)

// nameStart rules placeholders out far sooner, since a search for it can skip to each dollar sign.
var nameStart = regexp.MustCompile(`\$[A-Z]{3}`)

// template is literal text and placeholder names, alternating.
type template struct {
	source string
	parts  []string
}

func parse(source string) template {
	t := template{source: source}
	var literal string
	end := 0
	for _, match := range placeholder.FindAllStringIndex(source, -1) {
		literal += source[end:match[0]]
		end = match[1]
		if found := source[match[0]:end]; strings.HasPrefix(found, "$$") {
			literal += found[1:]
		} else {
			t.parts = append(t.parts, literal, strings.ReplaceAll(strings.TrimLeft(found, `\$`), `\`, ""))
			literal = ""
		}
	}
	t.parts = append(t.parts, literal+source[end:])
	return t
}

func (t template) names() []string {
	var names []string
	for i := 1; i < len(t.parts); i += 2 {
		names = append(names, t.parts[i])
	}
	return names
}

func (t template) render(values Values) (string, error) {
	var out strings.Builder
	out.Grow(len(t.source) + 16)
	for i, part := range t.parts {
		if i%2 == 1 {
			if strings.TrimSpace(values[part]) == "" {
				return "", fmt.Errorf("$%s has no value here; supply one, or take it out of the text", part)
			}
			part = values[part]
		}
		out.WriteString(part)
	}
	return out.String(), nil
}

// Expand fills the placeholders in text. A missing or blank value is an error.
// Values are inserted as they are and never expanded themselves.
func Expand(text string, values Values) (string, error) {
	if !nameStart.MatchString(text) {
		return text, nil
	}
	return parse(text).render(values)
}
