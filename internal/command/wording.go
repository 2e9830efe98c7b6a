package command

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/prompt"
)

type wordingCommand struct {
	Dir  string `arg:"" name:"DIR" help:"Folder to write the texts to. No file in it is overwritten."`
	From string `default:"en" placeholder:"en|ja|RUN.db" help:"A built-in set, or the wording that a run used."`
}

func (*wordingCommand) Help() string {
	return "Edit any of the files and delete the rest; a missing one falls back to English.\n\n" +
		example("haggle wording my-words", "haggle run anchoring --wording my-words --model ollama:llama3.2 --dry-run")
}

func (c *wordingCommand) Run() error {
	wording, err := prompt.Builtin(c.From)
	if err != nil {
		run, err := store.OpenReader(c.From)
		if err != nil {
			return fmt.Errorf("--from takes en, ja or a run file: %w", err)
		}
		defer run.Close()
		wording = run.Design().Wording
	}
	texts := wording.Texts()
	path := func(name string) string { return filepath.Join(c.Dir, name+".txt") }
	for name := range texts {
		if _, err := os.Lstat(path(name)); err == nil {
			return fmt.Errorf("%s already holds texts, such as %s.txt; name a new folder", c.Dir, name)
		}
	}
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return err
	}
	for name, text := range texts {
		if err := os.WriteFile(path(name), []byte(text+"\n"), 0o666); err != nil {
			return err
		}
	}
	fmt.Fprintf(os.Stderr, "wrote %d texts to %s; use them with --wording %[2]s\n", len(texts), c.Dir)
	return nil
}
