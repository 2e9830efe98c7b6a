package export_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/terms"
)

func playedGame(t *testing.T) (trials []export.Trial) {
	trader := experiment.Side{Strategy: "trader"}
	d := experiment.Design{
		Conditions: []experiment.Condition{{Name: "a", Seller: trader, Buyer: trader}}, Repeats: 1, MaxTurns: 20,
	}.WithGames(terms.Rental()[1:2])
	played, err := experiment.Runner{}.Run(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	results := func(yield func(experiment.Result, error) bool) { yield(played[0], nil) }
	own := experiment.Measure{Name: "own", Of: func(experiment.Result) (float64, bool) { return 1, true }}
	for trial, err := range export.Trials(d, results, own) {
		if err != nil {
			t.Fatal(err)
		}
		trials = append(trials, trial)
	}
	return trials
}

func TestAGameHasPartiesAndNoCurrency(t *testing.T) {
	trial := playedGame(t)[0]
	got := []string{trial.Currency, trial.Seller.Party, trial.Buyer.Party, trial.Turns[0].Party, trial.Turns[1].Party}
	if diff := cmp.Diff([]string{"", "landlord", "tenant", "landlord", "tenant"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestGamesReadBackWithAndWithoutParties(t *testing.T) {
	earlier := playedGame(t)
	earlier[0].Currency, earlier[0].Seller.Party, earlier[0].Buyer.Party = "USD", "", ""
	for i := range earlier[0].Turns {
		earlier[0].Turns[i].Party = ""
	}
	for format, added := range map[export.Format]string{
		{}: "", {ByTurn: true}: "",
		{CSV: true}: ",seller_party,buyer_party", {CSV: true, ByTurn: true}: ",seller_party,buyer_party,party",
	} {
		t.Run(fmt.Sprintf("%+v", format), func(t *testing.T) {
			var headers []string
			for _, trials := range [][]export.Trial{earlier, playedGame(t)} {
				file := write(t, format, trials)
				read, err := export.Read(strings.NewReader(file))
				if err != nil {
					t.Fatal(err)
				}
				if format == (export.Format{CSV: true}) {
					read[0].Turns = trials[0].Turns
				}
				if diff := cmp.Diff(file, write(t, format, read)); diff != "" {
					t.Error(diff)
				}
				headers = append(headers, strings.Split(file, "\n")[0])
			}
			if format.CSV && headers[1] != headers[0]+added {
				t.Errorf("a column has moved:\n%s\n%s", headers[0], headers[1])
			}
		})
	}
}
