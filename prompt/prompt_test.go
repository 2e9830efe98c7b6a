package prompt

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func ExampleWording_With() {
	wording, _ := Wording{}.With(map[string]string{"seller": "Sell the $PRODUCT for $TARGET_PRICE or more."})
	fmt.Println(wording.Render("seller", Values{"PRODUCT": "canoe", "TARGET_PRICE": "$400"}))
	fmt.Println(wording.Render("seller", Values{"PRODUCT": "canoe"}))
	// Output:
	// Sell the canoe for $400 or more. <nil>
	//  wording seller: $TARGET_PRICE has no value here; supply one, or take it out of the text
}

func TestBuiltinFilesMatchTheCatalog(t *testing.T) {
	languages, _ := fs.ReadDir(files, ".")
	for _, language := range languages {
		if entries, _ := fs.ReadDir(files, language.Name()); len(entries) != len(catalog) {
			t.Errorf("%s has %d files for %d names", language.Name(), len(entries), len(catalog))
		}
		for name, text := range builtin(language.Name()) {
			if err := catalog[name].check(text); err != nil || text.source == "" {
				t.Errorf("%s/%s is empty or invalid: %v", language.Name(), name, err)
			}
		}
	}
}

func TestExpand(t *testing.T) {
	values := Values{"PRODUCT": "{{.X}} $TARGET_PRICE", "TARGET_PRICE": "$5"}
	for text, want := range map[string]string{
		"$PRODUCT at $TARGET_PRICE.": "{{.X}} $TARGET_PRICE at $5.",
		`pay \$TARGET_PRICE`:         "pay $5",
		"$$PRODUCT $$ $5 $A - B$":    "$PRODUCT $$ $5 $A - B$",
		"$TARGET_PRICEで、_$PRODUCT_":  "$5で、_{{.X}} $TARGET_PRICE_",
	} {
		if got, err := Expand(text, values); got != want || err != nil {
			t.Errorf("Expand(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
	if _, err := Expand("$PRODUCT", Values{"PRODUCT": " "}); err == nil {
		t.Error("a blank value was accepted")
	}
}

func TestWithRefuses(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"seler", "x", `no wording is named "seler"`},
		{"seller", "$TARGET", "$TARGET is not one of"},
		{"seller", " ", "empty"},
		{"seller", "Sell ${PRODUCT}", "write $PRODUCT"},
		{"seller", "\xff", "UTF-8"},
		{"opening_seller", "$TARGET_PRICE", "not one of"},
		{"say_offer", "Take it.", "must contain $PRICE"},
		{"survey_items", "one\ntwo", "exactly 16"},
	} {
		if _, err := (Wording{}).With(map[string]string{c.name: c.text}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("With(%s: %q) = %v, want an error with %q", c.name, c.text, err, c.want)
		}
	}
}

func TestWordingSurvivesJSON(t *testing.T) {
	want, _ := Wording{}.With(map[string]string{"conduct": "", "start": "Go."})
	data, _ := json.Marshal(want)
	var got Wording
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Texts(), got.Texts()); diff != "" {
		t.Error(diff)
	}
}
