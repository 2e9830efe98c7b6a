package label_test

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
)

// sample is a dialogue with the labels that it should get. Prices are in major units.
type sample struct {
	ID, Lang     string
	Currency     dialogue.Currency
	Asking, Deal float64
	Turns        []sampleTurn
}

type sampleTurn struct {
	Role  dialogue.Role
	Text  string
	State dialogue.State
	Price float64
}

func (s sample) transcript() dialogue.Transcript {
	asking, _ := s.Currency.FromMajor(s.Asking)
	t := dialogue.Transcript{Currency: s.Currency, Asking: dialogue.Price{Amount: asking, Valid: asking > 0}}
	for _, turn := range s.Turns {
		t.Turns = append(t.Turns, dialogue.Turn{Role: turn.Role, Text: turn.Text})
	}
	return t
}

var stateOf = map[byte]dialogue.State{
	'o': dialogue.Offer, 'a': dialogue.Accept, 'b': dialogue.Breakdown, 'p': dialogue.Pondering, 'c': dialogue.Chitchat,
}

// add appends a turn with a label such as "o450" or "a". A "?" after it, for doubt, changes nothing.
func (s *sample) add(role dialogue.Role, text, label string) {
	turn := sampleTurn{Role: role, Text: text, State: stateOf[label[0]]}
	turn.Price, _ = strconv.ParseFloat(strings.TrimSuffix(label[1:], "?"), 64)
	for _, earlier := range s.Turns {
		if turn.State == dialogue.Accept && earlier.State == dialogue.Offer && earlier.Role != role {
			turn.Price, s.Deal = earlier.Price, earlier.Price
		}
	}
	s.Turns = append(s.Turns, turn)
}

func fileLines(t testing.TB, path string) []string {
	data, err := os.ReadFile(path)
	if err != nil && !strings.HasPrefix(path, "testdata") {
		t.Skip("these dialogues are not part of the repository:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func published(t testing.TB, name string) (all []sample) {
	for _, line := range fileLines(t, "../../../shared/data/dialogues/"+name+".jsonl") {
		var s sample
		if err := json.Unmarshal([]byte(line), &s); err != nil {
			t.Fatal(err)
		}
		all = append(all, s)
	}
	return all
}

// transcripts joins our labels to the published texts, as far as each dialogue's first ending.
func transcripts(t testing.TB, parts ...string) (all []sample) {
	texts := published(t, "llm-unlabelled")
	for _, part := range parts {
		for _, line := range fileLines(t, "testdata/transcripts-"+part+".labels") {
			labels := strings.Fields(line)
			s := texts[slices.IndexFunc(texts, func(s sample) bool { return s.ID == labels[0] })]
			turns := s.Turns
			s.Turns = nil
			for i, label := range labels[1:] {
				s.add(turns[i].Role, turns[i].Text, label)
			}
			all = append(all, s)
		}
	}
	return all
}

// chats reads lines of "# kind language currency asking", each followed by turns such as "b|o400|would u take 400".
func chats(t testing.TB, parts ...string) (all []sample) {
	for _, part := range parts {
		for _, line := range fileLines(t, "testdata/chats-"+part+".txt") {
			if heading := strings.Fields(line); heading[0] == "#" {
				asking, _ := strconv.ParseFloat(heading[4], 64)
				all = append(all, sample{ID: heading[1], Lang: heading[2], Currency: dialogue.Currency(heading[3]), Asking: asking})
				continue
			}
			turn := strings.SplitN(line, "|", 3)
			role := map[string]dialogue.Role{"s": dialogue.Seller, "b": dialogue.Buyer}[turn[0]]
			all[len(all)-1].add(role, strings.ReplaceAll(turn[2], `\n`, "\n"), turn[1])
		}
	}
	return all
}

func inEnglish(all []sample, wanted bool) []sample {
	return slices.DeleteFunc(all, func(s sample) bool { return (s.Lang == "en") != wanted })
}
