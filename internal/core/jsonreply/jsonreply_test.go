package jsonreply

import (
	"fmt"
	"strings"
	"testing"
)

var replies = map[string]string{
	`{"warmth":4,"confidence":{"warmth":2}}`:                    "4",
	`{"reason":"says {hi} and \"}\"","warmth":4}`:               "4",
	"Sure {as asked}:\n```json\n{ \"warmth\": 4 }\n```\nDone }": "4",
	`{"note":"first"} {"warmth":4}`:                             "4",
	`{"warmth":4} so {"warmth": 4}`:                             "4",
	`{"warmth":2} or rather {"warmth":4}`:                       "more than one answer",
	`{"warmth":2} or rather {"warmth":`:                         "broken",
	`{"warmth":4,"confidence":{"warmth":2}`:                     "broken",
	`{"scores":{"warmth":2}}`:                                   "",
	`{warmth:4,confidence:{"warmth":2}}`:                        "broken",
	`In the form {"warmth": N}: {"warmth":4}`:                   "4",
	`four {}`: "no JSON object",
}

func TestFind(t *testing.T) {
	for reply, want := range replies {
		object, err := Find(reply, "warmth")
		if got := string(object["warmth"]); err == nil && got != want || err != nil && (len(want) < 2 || !strings.Contains(fmt.Sprint(err), want)) {
			t.Errorf("%s: got %q, %v; want %q", reply, got, err, want)
		}
	}
}
