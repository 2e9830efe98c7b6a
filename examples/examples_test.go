package examples_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/haggle/haggle/internal/testkit/fakeserver"
)

func TestPrograms(t *testing.T) {
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, "./...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	model := " --model compat:m --base-url " + fakeserver.Start(t, fakeserver.Haggling).URL
	for line, want := range map[string]string{
		"anchoring": `(?s)^Agents: scripted.*Table 2.*n finished 80 80 80.*deal rate.*seller utility.*buyer utility [-0-9. ±]+$`,
		// The fake buyer always pays the seller's target.
		"anchoring --sample 2 --out " + filepath.Join(dir, "run.db") + model: `(?s)^Model: compat:m.*seller utility 1.00 ± 0.00.*buyer utility -0.43 ± 0.00.*buyer satisfaction 4.*Table 3.* 3 2.00 \(n=4\)`,
		"langchain" + strings.Replace(model, "compat:", "", 1):               `^seller: "I can do \$500\." buyer: "Thanks for that.* (agreed at \$\d+|no deal: \w+)$`,
		"strategy":                 `(?s)^Agents: scripted.*Ranking.* patient 0\.\d\d \[.*Head to head`,
		"zopa":                     `(?s)^Agents: scripted.*linear vs linear 2 0 2 100% \$0 \$0`,
		"zopa --repeats 2" + model: `^Model: compat:m.*ordinary\)( \S+ 2 0 2 0% \$10000 \$10000){51}$`,
		"zopa --repeats 1 --setting same_band --shots 2 --method few_shot_cot" + model: `ordinary\) same_band/few_shot_cot/2 1 0 1 0% - \$10000$`,
	} {
		words := strings.Fields(line)
		out, err := exec.Command(filepath.Join(dir, words[0]), words[1:]...).Output()
		if text := strings.Join(strings.Fields(string(out)), " "); err != nil || !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
}

func TestTheStudiesCanBeCopied(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{.Imports}}`, "./anchoring", "./zopa", "./strategy", "./langchain").CombinedOutput()
	if err != nil || strings.Contains(string(out), "/internal") {
		t.Errorf("another module could not build these: %v\n%s", err, out)
	}
}
