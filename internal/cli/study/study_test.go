package study

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/haggle/haggle/internal/cli/models"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/anchoring"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/prompt"
)

const shipped = "../../../examples/studies/"

var quiet = load.Files{Warn: func(string, ...any) {}}

func loadText(t *testing.T, text string) (Study, error) {
	dir := t.TempDir()
	for name, content := range map[string]string{"study.yaml": text, "ads.csv": "title,seller_target,buyer_target\nLamp,80,60\nSofa,300,200\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(filepath.Join(dir, "study.yaml"), Overrides{}, quiet)
}

func TestInitFilesAreTheBuiltInStudies(t *testing.T) {
	const model = "openai:m"
	zopa, _ := midpoint.Design(model, midpoint.Cells(), dataset.Examples(), prompt.Wording{})
	for key, want := range map[[2]string]experiment.Design{
		{"anchoring", ""}: anchoring.Design("", prompt.Wording{}), {"anchoring", model}: anchoring.Design(model, prompt.Wording{}),
		{"zopa", ""}: midpoint.Scripted(prompt.Wording{}), {"zopa", model}: zopa,
	} {
		got, err := Load(shipped+key[0]+".yaml", Overrides{Model: key[1]}, quiet)
		a, _ := json.MarshalIndent(want, "", " ")
		b, _ := json.MarshalIndent(got.Design, "", " ")
		if diff := cmp.Diff(string(a), string(b)); diff != "" || err != nil {
			t.Errorf("%v: %v\n%s", key, err, diff)
		}
	}
}

func TestEveryShippedStudyPlays(t *testing.T) {
	paths, _ := filepath.Glob(shipped + "*.yaml")
	for _, path := range paths {
		for _, model := range []string{"", "ollama:m"} {
			s, err := Load(path, Overrides{Model: model}, quiet)
			if err == nil {
				s.Conditions = s.Conditions[max(0, len(s.Conditions)-6):]
				_, err = experiment.Runner{}.Estimate(s.Design)
			}
			if err != nil || len(paths) != 16 {
				t.Errorf("%s with model %q: %v", path, model, err)
			}
		}
	}
}

func TestSidesServersAndSweeps(t *testing.T) {
	s, err := loadText(t, `
scenarios:
  - {title: Kimono, seller_limit: 3万円, buyer_limit: "25,000", currency: jpy}
both: &shared {model: "compat:m", base_url: "http://localhost:1/v1", temperature: 0.5, price: [1, 2], instructions: Be brief.}
labeler: {kind: model, model: "openai:small", temperature: null}
conditions:
  - name: mixed
    seller: {instructions: [Sell the $PRODUCT.], base_url: "http://localhost:2/v1", max_tokens: 010}
    buyer: {<<: *shared, strategy: boulware}
    sweep: {seller.persona: [AGR-3, none]}
`)
	if err != nil {
		t.Fatal(err)
	}
	seller := experiment.Side{Model: "compat:m", Persona: "AGR-3", Instructions: []string{"Be brief.", "Sell the $PRODUCT."}}
	seller.Sampling.Temperature, seller.Sampling.MaxTokens = new(0.5), 10
	for _, diff := range []string{
		cmp.Diff(experiment.Condition{Name: "mixed/AGR-3", Seller: seller, Buyer: experiment.Side{Strategy: "boulware"},
			Factors: map[string]string{"seller.persona": "AGR-3"}}, s.Conditions[0]),
		cmp.Diff("mixed/none  30000 25000", fmt.Sprint(s.Conditions[1].Name, " ", s.Conditions[1].Seller.Persona, " ", s.Scenarios[0].SellerLimit.Amount, s.Scenarios[0].BuyerLimit.Amount)),
		cmp.Diff(experiment.Labeler{Kind: "model", Model: "openai:small"}, s.Labeler),
		cmp.Diff(map[string]models.Server{"compat:m": {Model: "compat:m", BaseURL: "http://localhost:2/v1"}, "openai:small": {Model: "openai:small"}}, s.Servers),
		cmp.Diff(map[string]experiment.TokenPrice{"compat:m": {Input: 1, Output: 2}}, s.Prices),
	} {
		if diff != "" {
			t.Error(diff)
		}
	}
}

func TestMistakesAreReportedWithTheirLine(t *testing.T) {
	const one = "conditions:\n  - name: a\n"
	bomb := "a: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("k%d: &a%d [*a%d, *a%d]\n", i, i+1, i, i)
	}
	for text, want := range map[string]string{
		"repeat: 2":                                                             `line 1: unknown key "repeat"; did you mean "repeats"?`,
		one + "    buyer:\n      temprature: 1":                                 `line 4: unknown key "temprature"; did you mean "temperature"?`,
		one + "repeats: two":                                                    `line 3: repeats: expected a whole number from 1`,
		one + "survey: [yes]":                                                   `line 3: expected true or false, found a list`,
		one + "seed: 1\nseed: 2":                                                `line 4: "seed" was already given on line 3`,
		one + "  - name: a":                                                     `line 3: the condition on line 2 is already named "a"`,
		one + "scenarios: {file: adds.csv}":                                     `did you mean "ads.csv"?`,
		one + "scenarios: {file: ads.csv, sample: 3}":                           `line 3: cannot sample 3 of 2`,
		one + "wording: words":                                                  `line 3: there is no`,
		one + "both: {strategy: bulware}":                                       `did you mean "boulware"?`,
		one + "both: {persona: AGR+0}":                                          `line 3: persona: AGR is at level 0`,
		one + "both: {model: gpt-4o}":                                           `line 3: model "gpt-4o": unknown provider`,
		one + "both: {api_key: x}":                                              `line 3: unknown key "api_key"`,
		one + "both: {shots: 6}":                                                `line 2: 6 shots were asked for, and the examples number 5`,
		one + "both: {instructions: Pay $PRICE.}":                               `line 3: instructions: in this instruction, $PRICE is not one of`,
		one + "both:\n instructions:\n - Note this: x":                          `line 5: expected text, found keys and values (put quotes`,
		one + "both: {instructions: [wording: anchor]}":                         `did you mean "seller_anchor"?`,
		one + "    sweep: {seler.shots: [1]}":                                   `line 3: unknown key "seler"; did you mean "seller"?`,
		one + "both: {reasoning_effort: hgih}":                                  `line 3: reasoning_effort: the reasoning effort "hgih" is none of`,
		one + "both: {extra_body: {model: x}}":                                  `line 3: the extra body cannot set "model"`,
		one + "both: {extra_body: top_k}":                                       `line 3: extra_body: expected keys and values`,
		one + "labeler: rule":                                                   `did you mean "rules"?`,
		one + "scenarios:\n- {title: x, seller_target: 1.250, buyer_target: 1}": `line 4: "1.250" could be 1250 or 1 point 250`,
		one + "scenarios:\n- {title: x, seller_target: €9, buyer_target: 1}":    `add "currency: EUR"`,
		one + "scenarios:\n- {title: x, seller_target: 5, buyer_target: 9}":     `line 4: scenario 1: the buyer's target is at or above`,
		one + "    sweep: {shots: &n [" + strings.Repeat("1,", 30) + "], seller.shots: *n, buyer.shots: *n}": "limit of 10000 conditions",
		one + "both:\n instructions:\n - Note: x":                                                            "put quotes",
		one + "both:\n instructions:\n - Be the #1 seller":                                                   `takes "#1 seller" for a comment`,
		"name: x":                    `needs "conditions"`,
		"":                           "the file is empty",
		"a: [":                       "line 1",
		"both:\n\tshots: 1":          "has tabs",
		"a: &a [*a]":                 "contains itself",
		one + "---\nname: b":         "second document",
		bomb:                         "aliases expand the file past the limit",
		strings.Repeat("#", 1<<20+1): "over the limit of 1 MiB",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestAnotherModelKeepsTheServerOfItsProvider(t *testing.T) {
	const url = "http://127.0.0.1:2/v1"
	for side, want := range map[string]models.Server{
		"{model: ollama:b}":                 {Model: "ollama:b", BaseURL: url},
		"{model: compat:b}":                 {Model: "compat:b", BaseURL: url},
		"{model: ollama:b, base_url: null}": {Model: "ollama:b"},
		"{model: openai:b}":                 {Model: "openai:b"},
	} {
		path := filepath.Join(t.TempDir(), "study.yaml")
		text := "both: {model: ollama:a, base_url: '" + url + "', extra_body: {b: [1], a: x}}\nconditions: [{name: c, buyer: " + side + "}]"
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		warned := false
		s, err := Load(path, Overrides{}, load.Files{Warn: func(string, ...any) { warned = true }})
		if err != nil {
			t.Fatal(err)
		}
		buyer, otherProvider := s.Conditions[0].Buyer, want.Model == "openai:b"
		if s.Servers[buyer.Model] != want || warned != otherProvider || (buyer.Sampling.ExtraBody == "") != otherProvider {
			t.Errorf("%s: %+v, %+v, warned %v", side, s.Servers, buyer, warned)
		}
		if got := s.Labeler.Sampling.ExtraBody; got != `{"a":"x","b":[1]}` {
			t.Errorf("the labeler's extra body is %s", got)
		}
	}
}

// A study that can be read can be written, and then read again.
func FuzzStudy(f *testing.F) {
	f.Add("conditions: [{name: a, max_turns: 4, seller: {strategy: linear}}, {name: b, fork: {from: a, at: 2}}]")
	f.Add("repeats: 2\nconditions:\n  - &a {name: a, buyer: {instructions: [Pay $TARGET_PRICE.]}}\n  - {<<: *a, name: b}")
	f.Add("conditions: [{name: a}]\ngames: {name: g, parties: [x, y], issues: [{name: i, units: 3, points: [1, 2]}]}")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.ContainsAny(text, `/\`) || strings.Contains(text, "..") {
			t.Skip("it may name a file outside the test's folder")
		}
		path := filepath.Join(t.TempDir(), "study.yaml")
		s, err := Read(path, text, Overrides{}, quiet)
		if err != nil {
			return
		}
		written, err := Write(s.Design, "")
		if err == nil {
			_, err = Read(path, string(written), Overrides{}, quiet)
		}
		if err != nil {
			t.Fatalf("%v in:\n%s", err, written)
		}
	})
}
