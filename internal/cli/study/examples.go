package study

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/internal/cli/load"
)

// exampleSource is a file or a folder, a list in the study itself, or else the built-in examples.
type exampleSource struct {
	path, closedAt string
	inline         *yaml.Node
}

func (r *reader) readExampleSource(source *exampleSource, n *yaml.Node) (err error) {
	source.path, source.inline = "", nil
	if n.Kind == yaml.SequenceNode {
		source.inline = n
		return nil
	}
	if err := text(&source.path)(n); err != nil || source.path == "" {
		return err
	}
	source.path, err = r.existing(source.path)
	return err
}

func (r *reader) loadExamples(source exampleSource) (examples []dataset.Example, err error) {
	if source.inline == nil {
		return r.files.Examples(source.path, source.closedAt)
	}
	if source.closedAt != "" {
		return nil, errors.New(`"closed_at" picks examples from a file; take the others out of this list instead`)
	}
	for i, n := range source.inline.Content {
		var record map[string]any
		if n.Kind != yaml.MappingNode {
			return nil, wrongType(n, "a dialogue with its limits and turns")
		} else if err := n.Decode(&record); err != nil {
			return nil, at(n, err)
		}
		data, err := json.Marshal(record)
		if err != nil {
			return nil, at(n, err)
		}
		read, err := dataset.ReadExamples(bytes.NewReader(data), fmt.Sprint("example", i+1))
		if err != nil {
			return nil, at(n, cmp.Or(errors.Unwrap(err), err))
		}
		examples = append(examples, read...)
	}
	return examples, nil
}

const maxDesignText = 64 << 20

func (r *reader) examplesFor(s side) (examples []dataset.Example, err error) {
	r.shapesExamples = r.shapesExamples || s.source != exampleSource{} || s.sellerShare != 0 || s.setting != ""
	if s.shots > 0 {
		if r.examples[s.source] == nil {
			r.examples[s.source], err = r.loadExamples(s.source)
			if err != nil {
				return nil, err
			}
		}
		examples, err = load.Shape(r.examples[s.source], s.shots, s.setting, s.sellerShare)
		if err != nil {
			return nil, err
		}
	}
	for _, instruction := range s.instructions {
		r.textSize += len(instruction.text)
	}
	for _, example := range examples {
		for _, line := range example.Lines {
			r.textSize += len(line.Text)
		}
	}
	if r.textSize > maxDesignText {
		const mib = maxDesignText >> 20
		return nil, fmt.Errorf("the conditions' instructions, wording and examples pass the limit of %d MiB in all", mib)
	}
	return examples, nil
}
