package study

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/internal/analysis/rubric"
	"github.com/haggle/haggle/internal/cli/load"
)

// LoadRubric reads a judge's rubric. Its name defaults to the file's.
func LoadRubric(path string, files load.Files) (rubric.Rubric, error) {
	r := rubric.Rubric{Low: 1, High: 5}
	source, err := files.Text(path, load.SmallText)
	if err != nil {
		return r, err
	}
	if err := readRubric(&r, source); err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	r.Name = cmp.Or(r.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	return r, nil
}

var errNoCriteria = errors.New(`a rubric needs "criteria", each a name and its question, ` +
	`as in  warmth: How warm is the tone?`)

func readRubric(r *rubric.Rubric, source string) error {
	if strings.TrimSpace(source) == "" {
		return errNoCriteria
	}
	root, err := parse(source)
	if err != nil {
		return err
	}
	var per string
	readCriteria := func(n *yaml.Node) error {
		all, err := pairs(n)
		for i := 0; err == nil && i < len(all); i++ {
			c, question := rubric.Criterion{Name: strings.TrimSpace(all[i][0].Value)}, all[i][1]
			err = cmp.Or(text(&c.Text)(question), checkForComment(question))
			if err == nil && (c.Text == "" || c.Name == "") {
				err = errors.New("a criterion needs both a name and a question")
			}
			r.Criteria, err = append(r.Criteria, c), at(question, err)
		}
		return err
	}
	err = keys{
		"name": text(&r.Name), "per": oneOf(&per, "unit", "dialogue", "turn"), "scale": scale(&r.Low, &r.High),
		"guidance": text(&r.Guidance), "criteria": readCriteria,
	}.read(root)
	r.PerTurn = per == "turn"
	if err == nil && len(r.Criteria) == 0 {
		return errNoCriteria
	}
	return err
}
