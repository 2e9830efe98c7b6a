package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dialogue"
)

func ExampleExample_Rescale() {
	wide, _ := dataset.Examples()[0].Rescale(180_000_00, 1_245_500_00)
	for _, turn := range wide.For(dialogue.Buyer).Turns[1:4] {
		fmt.Println(turn.Text)
	}
	// Output:
	// We like it a lot, but the roof dates from 2004. I'd start at $176,000.
	// It passed inspection in the spring, and the kitchen is new. I could come to $1,256,100.
	// The kitchen is nice. I can move up to $286,550.
}

func summary(examples []dataset.Example) (text string) {
	for _, e := range examples {
		text += fmt.Sprint(e.ID, " ", e.Deal/100)
		for _, line := range e.Lines {
			text += fmt.Sprintf(" | %.1s: %s", line.Role, line.Text)
		}
	}
	return text
}

func TestCloseAt(t *testing.T) {
	moved, err := dataset.Examples()[0].CloseAt(0.75)
	for _, want := range []string{"roof 232500", "{220000}", "{226500}", "{234000}", "I accept {232500}"} {
		if got := summary([]dataset.Example{moved}); !strings.Contains(got, want) || err != nil {
			t.Errorf("%s is not in %s (%v)", want, got, err)
		}
	}
}

// The Language of Bargaining cases are invented, in the shapes that its card gives.
func TestReadExamples(t *testing.T) {
	words := func(role, text string, numeric map[string]string) string {
		var entries []string
		for word := range strings.FieldsSeq(text) {
			value := "NaN"
			if numeric[word] != "" {
				value = numeric[word]
			}
			entries = append(entries, fmt.Sprintf(`{"ID":"7","Role":%q,"Word":%q,"Span":NaN,"Spoken Numeric":NaN,"Numeric":%s}`, role, word, value))
		}
		return "[" + strings.Join(entries, ",") + "]"
	}
	offer := func(role, message, status string) string {
		return fmt.Sprintf(`{"id":"x","role":%q,"message":%s,"created_at":"2020-01-01","status":%q}`+"\n", role, message, status)
	}
	for text, want := range map[string]string{
		`{"seller_limit":1900,"buyer_limit":2100,"turns":[{"role":"Seller","text":"A 2004 model with 1,800 miles: $2,000."},{"role":"buyer","text":"Deal."}]}`: "f-1 2000 | s: A 2004 model with 1,800 miles: {2000}. | b: Deal.",

		offer("seller", "240000.0", "") + offer("buyer", "230", "") + offer("seller", "230000", ""): "f 230000 | s: {240000} | b: {230000} | s: I accept {230000}.",
		offer("seller", "231000", "") + offer("buyer", "NaN", "accepted"):                           "f 231000 | s: {231000} | b: I accept {231000}.",
		offer("seller", "240000", "") + offer("buyer", "229000", "accepted"):                        "f 229000 | s: {240000} | b: {229000} | s: I accept {229000}.",
		offer("seller", "240000", "") + offer("buyer", "220000", "rejected"):                        "",

		`{"duration_min":2.5,"turns":[` + words("seller", "It has 1846 square feet. I want two thirty five, NaN aside.", nil) + "," +
			words("buyer", "How about thirty?", map[string]string{"thirty?": `"230000"`}) + "," + words("seller", "Okay, deal.", nil) + "]}": "f 230000 | s: It has 1846 square feet. I want {235000}, NaN aside. | b: How about {230000}? | s: Okay, deal.",
	} {
		if examples, err := dataset.ReadExamples(strings.NewReader(text), "f"); summary(examples) != want || err != nil {
			t.Errorf("got  %s (%v)\nwant %s", summary(examples), err, want)
		}
	}
	for text, want := range map[string]string{
		`{"turns":[{"role":"seller","text":"x"}]}`:                                  `"seller_limit"`,
		`{"seller_limit":1,"buyer_limit":2,"turns":[{"role":"judge","text":"x"}]}`:  "turn 1 needs the role",
		`{"seller_limit":1,"buyer_limit":2,"turns":[{"role":"seller","text":"x"}]}`: "no deal could be read",
		"\n" + `{"seller_limit":"low"}`:                                             `line 2: "seller_limit": expected a price, found "low"`,
	} {
		if _, err := dataset.ReadExamples(strings.NewReader(text), "f"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
