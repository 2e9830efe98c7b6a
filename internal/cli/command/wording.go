package command

import (
	"fmt"
	"os"

	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/plumbing/outfile"
	"github.com/haggle/haggle/prompt"
)

type wordingCommand struct {
	Dir   string `arg:"" name:"DIR" help:"Folder to write the texts to."`
	From  string `default:"en" placeholder:"en|ja|RUN.db" help:"A built-in set, or the wording that a run used."`
	Force bool   `help:"Write over texts that are already there."`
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
	texts := map[string][]byte{}
	for name, text := range wording.Texts() {
		texts[name+".txt"] = []byte(text + "\n")
	}
	rules := outfile.Rules{Force: c.Force, Inputs: []string{c.From}}
	// These files are there to be edited, so even an empty one is the user's.
	if err := rules.WriteFolder(c.Dir, outfile.Kind{}, texts); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "wrote %d texts to %s; use them with --wording %[2]s\n", len(texts), c.Dir)
	return nil
}
