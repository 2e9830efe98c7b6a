package bench_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

// input is a file of a head, n lines and a tail. A line's %d is its number.
type input struct {
	head, line, tail string
	n                int
	// size, if set, makes the file that long, with a hole.
	size int64
}

func (in input) write(b *testing.B) string {
	file, err := os.Create(filepath.Join(b.TempDir(), "input"))
	check(b, err)
	out := bufio.NewWriter(file)
	fmt.Fprint(out, in.head)
	for i := range in.n {
		fmt.Fprint(out, strings.ReplaceAll(in.line, "%d", fmt.Sprint(i)))
	}
	fmt.Fprint(out, in.tail)
	if check(b, out.Flush()); in.size > 0 {
		check(b, file.Truncate(in.size))
	}
	check(b, file.Close())
	return file.Name()
}

func oneDialogue(turns int) input {
	return input{head: `{"turns":[`, line: `{"role":"buyer","text":"Is it still for sale?"},`, n: turns - 1, tail: `{"role":"seller","text":"$90."}]}`}
}

// BenchmarkGrowth times the built command on large inputs. Run it with -benchtime 1x.
func BenchmarkGrowth(b *testing.B) {
	const (
		offer = "It is in very good condition and has hardly been used. I could let you have it for $470."
		reply = "Thank you for telling me. That is more than I had in mind; would you take $420?"
	)
	haggle := build(b)
	huge := fakeserver.Canned(b, fakeserver.Reply{Body: `{"choices":[{"message":{"content":"` + strings.Repeat("word ", 2<<20) + `"}}]}`})
	for _, c := range []struct {
		name, command, refusal string
		input
	}{
		{name: "label/7000 turns", command: "label FILE", input: oneDialogue(7_000)},
		{name: "label/70000 turns", command: "label FILE", input: oneDialogue(70_000)},
		{name: "label/100 MB of JSON", command: "label FILE",
			input: input{line: `{"id":"%d","turns":[{"role":"seller","text":"` + offer + `"},{"role":"buyer","text":"` + reply + `"}]}` + "\n", n: 400_000}},
		{name: "label/100 MB of CSV", command: "label FILE",
			input: input{head: "id,role,text\n", line: "%d,seller," + offer + "\n%d,buyer," + reply + "\n", n: 510_000}},
		{name: "label/2 GiB", command: "label FILE", input: input{head: "{", size: 2 << 30}, refusal: "over the limit"},
		{name: "listings/100000", command: "listings FILE",
			input: input{head: "id,title,description,seller_target,buyer_target\r\n", line: "%d,Sofa %d," + offer + ",\"$1,250.50\",900\r\n", n: 100_000}},
		{name: "run/replies of 10 MB", command: "run anchoring --out FILE --model compat:m --base-url " + huge.URL, refusal: "reply too large"},
		{name: "dry run/10000 conditions", command: "run FILE --model ollama:m --dry-run",
			input: input{head: "conditions:\n", line: "- {name: c%d, seller: {instructions: Follow rule %d.}}\n", n: 10_000}},
	} {
		b.Run(c.name, func(b *testing.B) {
			arguments := strings.Fields(strings.ReplaceAll(c.command, "FILE", c.write(b)))
			for b.Loop() {
				b.ReportMetric(peakMegabytes(b, exec.Command(haggle, arguments...), c.refusal), "peak-MB")
			}
		})
	}
}
