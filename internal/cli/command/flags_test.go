package command

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

var recordFlags = flag.Bool("record", false, "add new flags to testdata/flags.txt")

// promises has a line for each thing that a script may rely on.
func promises(t *testing.T) (lines []string) {
	parser, err := kong.New(&commands{}, kong.Vars{"version": ""})
	if err != nil {
		t.Fatal(err)
	}
	describe := func(name string, v *kong.Value) {
		line := name + " " + strings.TrimPrefix(v.Target.Type().String(), "*")
		if v.Default != "" {
			line += " default=" + v.Default
		}
		if !v.Required {
			lines = append(lines, name+" may be left out")
		}
		lines = append(lines, line)
		for value := range strings.FieldsFuncSeq(v.Enum, func(r rune) bool { return r == ',' }) {
			lines = append(lines, name+" takes "+value)
		}
	}
	for _, command := range append(parser.Model.Children, parser.Model.Node) {
		name, required := strings.TrimSpace("haggle "+command.Path()), 0
		for i, argument := range command.Positional {
			if describe(fmt.Sprintf("%s argument %d", name, i+1), argument); argument.Required {
				required++
			}
		}
		for _, f := range command.Flags {
			if describe(name+" --"+f.Name, f.Value); f.Required {
				required++
			}
		}
		lines = append(lines, fmt.Sprintf("%s requires %d", name, required))
	}
	return slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "--") && strings.HasSuffix(line, "left out") })
}

func TestFlagsAreKept(t *testing.T) {
	const path = "testdata/flags.txt"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	current, recorded := promises(t), strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	for _, line := range recorded {
		if !slices.Contains(current, line) {
			t.Errorf("scripts rely on this, and it no longer holds: %s", line)
		}
	}
	if *recordFlags && !t.Failed() {
		if err := os.WriteFile(path, []byte(strings.Join(current, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if len(current) > len(recorded) {
		t.Error("there are new flags; record them with: go test ./internal/cli/command -run FlagsAreKept -record")
	}
}

func TestEveryHelpHasAnExample(t *testing.T) {
	s := newShell(t)
	s.contains(s.run("--version"), "haggle v0.")
	for _, line := range promises(t) {
		if command, _, found := strings.Cut(strings.TrimPrefix(line, "haggle"), " requires"); found {
			s.contains(s.run(command+" --help"), "Example:\n\n    haggle"+command)
		}
	}
}
