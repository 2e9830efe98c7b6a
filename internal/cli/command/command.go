// Package command is the haggle command, one subcommand a file.
package command

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/haggle/haggle/internal/cli/terminal"

	"github.com/alecthomas/kong"

	"github.com/haggle/haggle/internal/plumbing/version"
)

type commands struct {
	Run        runCommand        `cmd:"" help:"Play a study into a run file, or resume it."`
	Resume     resumeCommand     `cmd:"" help:"Go on with a run, from its file alone."`
	Merge      mergeCommand      `cmd:"" help:"Join the shards of a study into one run."`
	Report     reportCommand     `cmd:"" help:"Print a run's results, with intervals and tests."`
	Export     exportCommand     `cmd:"" help:"Write a run's trials as JSON Lines or CSV, or as training data."`
	Tournament tournamentCommand `cmd:"" help:"Play strategies and models against each other, and rank them."`
	Bench      benchCommand      `cmd:"" help:"Score players against the best possible play, and test their loyalty."`
	Play       playCommand       `cmd:"" help:"Practise a negotiation yourself, and get a debrief."`
	Serve      serveCommand      `cmd:"" help:"Put people in a study, or pair a class, in their browsers."`
	People     peopleCommand     `cmd:"" help:"List a served study's participants, with their ids and codes."`
	Bonus      bonusCommand      `cmd:"" help:"Write the bonuses that have not been listed yet."`
	Erase      eraseCommand      `cmd:"" help:"Remove participants and their words from a run."`
	Env        envCommand        `cmd:"" help:"Serve games to a trainer, over OpenEnv."`
	Label      labelCommand      `cmd:"" help:"Read the states and prices of your own transcripts."`
	Relabel    relabelCommand    `cmd:"" help:"Read a run again with another labeler, and count what changes."`
	Judge      judgeCommand      `cmd:"" help:"Have a model score a run's dialogues or turns by your rubric."`
	Audit      auditCommand      `cmd:"" help:"Draw a blind sample of a run to label, and read it back for agreement."`
	Import     importCommand     `cmd:"" help:"Make a run from transcripts that were made elsewhere."`
	Power      powerCommand      `cmd:"" help:"Say from a pilot how large a run must be, and what it would cost."`
	Init       initCommand       `cmd:"" help:"Print a study file to edit: a built-in one, or the one that made a run."`
	Listings   listingsCommand   `cmd:"" help:"Show what is read from a listings file."`
	Examples   examplesCommand   `cmd:"" help:"Preview example dialogues, picked and rescaled."`
	Wording    wordingCommand    `cmd:"" help:"Write the prompts out to edit."`

	Version kong.VersionFlag `help:"Print the version."`
}

// Main runs the command and exits.
func Main() {
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "help")
	}
	if os.Args[1] == "help" {
		os.Args = append(slices.Delete(os.Args, 1, 2), "--help")
	}
	terminal.Main(&commands{}, kong.Name("haggle"), kong.Vars{"version": "haggle " + version.String()},
		kong.Description("Negotiation between language-model agents, over a price or several issues.\n\n"+
			example("haggle run anchoring --out run.db", "haggle report run.db --html run.html")))
}

func example(lines ...string) string {
	text := "Example:\n"
	for _, line := range lines {
		text += "\n    " + line
	}
	return text
}

// tell prints a line on standard error, which may hold a stranger's text.
func tell(format string, args ...any) {
	fmt.Fprintln(os.Stderr, terminal.Printable(fmt.Sprintf(format, args...)))
}

// toStdout buffers write's output, and reports a failure to deliver it.
func toStdout(write func(io.Writer) error) error {
	out := bufio.NewWriterSize(os.Stdout, 64<<10)
	if err := write(out); err != nil {
		_ = out.Flush() // err may be this very failure
		return err
	}
	return out.Flush()
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:=,+@%-]+$`)

// shellWord quotes a name in a command that is printed to be pasted.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
