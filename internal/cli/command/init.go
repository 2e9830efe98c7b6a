package command

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/examples/studies"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/study"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

type initCommand struct {
	Study string `arg:"" name:"STUDY" help:"anchoring, zopa, campsite or rental; a follow-up: buyer-anchors, buyer-warned, thought-only, off-midpoint, no-zone, deadline, first-mover, disclosure, fork, critic, factorial; people; or a RUN.db."`
}

func (*initCommand) Help() string {
	return example("haggle init anchoring > study.yaml", "haggle run study.yaml --out run.db",
		"haggle init run.db > again.yaml")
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
		if _, missing := os.Stat(c.Study); missing != nil && filepath.Ext(c.Study) == "" {
			return suggest.Unknown("study", c.Study, studyNames())
		}
		text, err = studyOf(c.Study)
		if err != nil {
			return err
		}
	}
	_, err = os.Stdout.Write(text)
	return err
}

func studyOf(path string) ([]byte, error) {
	design, last, err := readRun(path)
	if err != nil {
		return nil, err
	}
	heading := fmt.Sprintf("The study that made %q.\n\n  haggle run study.yaml --out again.db", filepath.Base(path))
	if own := slices.Concat(last.OwnServers...); len(own) > 0 {
		heading += fmt.Sprintf("\n\nA run stores no address. Give a base_url to each of these models: %q", own)
	}
	text, err := study.Write(design, heading)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(text) > load.SmallText {
		terminal.Warn("this study is over the limit of %d MiB on a study file; move its scenarios to a listings file",
			load.SmallText>>20)
	}
	return text, nil
}
