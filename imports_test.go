package haggle_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/haggle/haggle/"

// core packages import only the standard library and each other.
var core = []string{
	"agent", "agent/strategy", "agent/agenttest", "agent/internal/screen", "agent/internal/typed",
	"dialogue", "dialogue/label", "persona", "prompt", "llm",
	"metrics/utility", "metrics/satisfaction", "metrics/zopa", "terms", "metrics/pareto",
	"internal/core/declared", "internal/core/engine", "internal/core/frontier", "internal/core/issues", "internal/core/jsonreply",
	"internal/core/placeholder",
}

// layers runs from the bottom up. A package may import its own layer and those below.
var layers = [][]string{
	{"internal/core/frontier", "internal/core/jsonreply", "internal/core/placeholder"},
	{"dialogue", "persona", "terms"},
	{"llm", "internal/plumbing/wire"},
	{"prompt"},
	{"dialogue/label"},
	{"internal/core", "internal/plumbing"},
	{"agent"},
	{"metrics"},
	{"dataset"},
	{"internal/play", "agent/remote"},
	{"experiment"},
	{"internal/analysis"},
	{"experiment/export", "experiment/report"},
	{"examples/studies"},
	{"internal/cli", "experiment/cli"},
	{"", "cmd", "examples", "internal/testkit"},
}

// layerOf goes by the nearest folder that is listed.
func layerOf(t *testing.T, pkg string) int {
	for name := pkg; name != "."; name = path.Dir(name) {
		if i := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) }); i >= 0 {
			return i
		}
	}
	t.Errorf("%s is in no layer", pkg)
	return 0
}

func TestImportRule(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(string(out)) {
		deps := strings.Fields(line)
		pkg := strings.TrimPrefix(deps[0]+"/", module)
		pkg = strings.TrimSuffix(pkg, "/")
		if slices.Contains(core, pkg) {
			checked++
		}
		for _, dep := range deps[1:] {
			own, ours := strings.CutPrefix(dep, module)
			standard := !strings.Contains(strings.Split(dep, "/")[0], ".")
			if slices.Contains(core, pkg) && !standard && !slices.Contains(core, own) {
				t.Errorf("the core package %s imports %s", pkg, dep)
			}
			if ours && layerOf(t, own) > layerOf(t, pkg) {
				t.Errorf("%s imports %s, which is above it", pkg, own)
			}
			if strings.Contains(dep, "go-cmp") {
				t.Errorf("%s imports go-cmp, which is for tests", pkg)
			}
		}
	}
	if checked != len(core) {
		t.Errorf("found %d of the %d core packages", checked, len(core))
	}
}

func TestHeavyDependenciesStayInTheirLeaves(t *testing.T) {
	for pkg, unwanted := range map[string][]string{
		"./experiment":    {"parquet", "excelize", "sqlite", "gonum", "kong", "openai-go", "anthropic-sdk-go"},
		"./cmd/haggle":    {"langchaingo", "modelcontextprotocol"},
		"./llm/openai":    {"anthropic-sdk-go", "langchaingo"},
		"./llm/langchain": {"anthropic-sdk-go", "openai-go"},
		"./agent/remote":  {"golang.org/x/text/encoding", "gonum", "openai-go"},
	} {
		deps, err := exec.Command("go", "list", "-deps", pkg).Output()
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range unwanted {
			if strings.Contains(string(deps), name) {
				t.Errorf("%s links %s", pkg, name)
			}
		}
	}
}
