package command

import (
	"io/fs"
	"os"
	"strings"

	"github.com/haggle/haggle/examples/studies"
	"github.com/haggle/haggle/internal/suggest"
)

type initCommand struct {
	Study string `arg:"" name:"STUDY" help:"anchoring or zopa, or a follow-up: buyer-anchors, buyer-warned, thought-only, off-midpoint, no-zone."`
}

func (*initCommand) Help() string {
	return example("haggle init anchoring > study.yaml", "haggle run study.yaml --out run.db")
}

func studyNames() []string {
	names, _ := fs.Glob(studies.Files, "*.yaml") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

func (c *initCommand) Run() error {
	text, err := studies.Files.ReadFile(c.Study + ".yaml")
	if err != nil {
		return suggest.Unknown("study", c.Study, studyNames())
	}
	_, err = os.Stdout.Write(text)
	return err
}
