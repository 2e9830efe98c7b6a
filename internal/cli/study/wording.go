package study

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/internal/core/placeholder"
	"github.com/haggle/haggle/prompt"
)

// wordingOver reads a folder's name, a built-in set's, or texts by name, which may start "from" either.
func (r *reader) wordingOver(wording prompt.Wording, n *yaml.Node) (_ prompt.Wording, err error) {
	if n.Kind != yaml.MappingNode {
		return r.namedWording(wording, n)
	}
	if from := valueOf("from", n); from != nil {
		wording, err = r.namedWording(wording, from)
		if err != nil {
			return wording, err
		}
	}
	known := keys{"from": func(*yaml.Node) error { return nil }}
	for name := range wording.Texts() {
		known[name] = func(n *yaml.Node) error {
			var words string
			if err := text(&words)(n); err != nil {
				return err
			}
			if words != "" {
				words = strings.TrimRight(n.Value, "\n") // as from a file
			}
			changed, err := wording.With(map[string]string{name: words})
			wording = changed
			return cmp.Or(errors.Unwrap(err), err, checkForComment(n))
		}
	}
	err = known.read(n)
	return wording, err
}

func (r *reader) namedWording(wording prompt.Wording, n *yaml.Node) (_ prompt.Wording, err error) {
	var dir string
	if err := text(&dir)(n); err != nil || dir == "" {
		return wording, err
	}
	if path, missing := r.existing(dir); missing == nil {
		dir = path
	} else if dir != "en" && dir != "ja" {
		return wording, at(n, missing)
	}
	wording, err = r.files.WordingOver(wording, dir)
	return wording, at(n, err)
}

// instruction is a text, or the name of one in the condition's wording.
type instruction struct{ text, name string }

func (i instruction) in(wording prompt.Wording) string {
	if i.name == "" {
		return i.text
	}
	return wording.Texts()[i.name]
}

// readInstruction reads a text, or {wording: NAME}.
func (r *reader) readInstruction(n *yaml.Node) (i instruction, err error) {
	if n.Kind == yaml.MappingNode && len(n.Content) == 2 && strings.HasPrefix(n.Content[0].Value, "wor") {
		err = keys{"wording": oneOf(&i.name, "text", slices.Sorted(maps.Keys(r.Wording.Texts()))...)}.read(n)
	} else {
		err = text(&i.text)(n)
	}
	if err := cmp.Or(err, checkForComment(n)); err != nil {
		return i, err
	}
	return i, r.checkPlaceholders(i.in(r.Wording))
}

func checkForComment(n *yaml.Node) error {
	if n.Style == 0 && len(n.LineComment) > 1 && n.LineComment[1] != ' ' {
		return fmt.Errorf("YAML takes %q for a comment; put quotes round the text", n.LineComment)
	}
	return nil
}

// checkPlaceholders lets an instruction use the seller's placeholders, $TURNS_LEFT and the listings' columns.
func (r *reader) checkPlaceholders(instruction string) error {
	rest := placeholder.Fill(instruction, func(name string) (string, bool) {
		_, isColumn := r.Columns[name]
		return "value", isColumn || name == "TURNS_LEFT"
	})
	_, err := prompt.Wording{}.With(map[string]string{"seller": rest})
	if err == nil {
		return nil
	}
	problem := cmp.Or(errors.Unwrap(err), err).Error()
	if strings.HasSuffix(problem, "$LIMIT_PRICE") && strings.Contains(problem, "is not one of") {
		problem += ", $" + strings.Join(append([]string{"TURNS_LEFT"}, slices.Sorted(maps.Keys(r.Columns))...), ", $")
	}
	return errors.New("in this instruction, " + problem)
}
