package importer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func gameLine(condition, currency string, points, batna int) string {
	return fmt.Sprintf(`{"id":"%s/g/1","condition":%[1]q,"scenario":"g","repeat":1,"currency":%q,"end":"breakdown",`+
		`"seller":{},"buyer":{},"turns":[{"role":"seller","text":"No.","state":"breakdown"}],`+
		`"game":{"name":"g","issues":[{"name":"rent","options":["low","high"]}],"parties":[`+
		`{"name":"landlord","points":[[0,%d]],"batna":1},{"name":"tenant","points":[[5,0]],"batna":%d}]}}`+"\n",
		condition, currency, points, batna)
}

func TestTrialsOfOneGameMayDifferInTheirBATNAsAlone(t *testing.T) {
	for name, c := range map[string]struct {
		second string
		want   []string
	}{
		"another BATNA":                 {gameLine("b", "", 5, 3), []string{"[1 2]", "[1 3]"}},
		"an earlier release's currency": {gameLine("b", "USD", 5, 2), []string{"[1 2]", "[1 2]"}},
		"other points":                  {gameLine("b", "", 6, 2), []string{`trial b/g/1: an earlier trial of scenario "g" has another game`}},
	} {
		t.Run(name, func(t *testing.T) {
			file := strings.NewReader(gameLine("a", "", 5, 2) + c.second)
			_, results, err := Read(t.Context(), file, Options{Name: "export.jsonl"})
			var got []string
			for _, r := range results {
				got = append(got, fmt.Sprint(r.Game.Score(nil)))
			}
			if err != nil {
				got = append(got, err.Error())
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
