// Zopa reproduces Sonoda, Utsuro and Suzuki: do examples and a chain of thought
// bring two agents to the midpoint of the zone of possible agreement?
//
//	go run ./examples/zopa
//	go run ./examples/zopa --model openai:gpt-6-luna --reasoning-effort none --setting same_band --shots 1,5 --out run.db
package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/cli"
	"github.com/haggle/haggle/experiment/midpoint"
	"github.com/haggle/haggle/metrics/zopa"
)

func main() {
	cli.Program{
		Name: "zopa",
		Description: "Play the midpoint study and print its table. With no --model, " +
			"scripted strategies are compared.\n\n" +
			"Example:\n\n  go run ./examples/zopa --model openai:gpt-6-luna --reasoning-effort none --setting " +
			"same_band --shots 1,5 --out run.db",
		ChoosesCells: true,
		// Each of the paper's 51 cells is a condition on one scenario, the house.
		Design: func(chosen cli.Choices) (experiment.Design, error) {
			if chosen.Model == "" {
				return midpoint.Scripted(chosen.Wording), nil
			}
			return midpoint.Design(chosen.Model, chosen.Cells, chosen.Examples, chosen.Wording)
		},
		// Scoring needs no model.
		Show: func(design experiment.Design, results []experiment.Result) error {
			return printTable(os.Stdout, design, results)
		},
	}.Main()
}

func printTable(out io.Writer, design experiment.Design, results []experiment.Result) error {
	house := design.Scenarios[0]
	dollars := house.Currency.Major
	zone := zopa.Zone{SellerLimit: dollars(house.SellerLimit.Amount), BuyerLimit: dollars(house.BuyerLimit.Amount)}

	deals, finished, faults := map[string][]float64{}, map[string]int{}, map[string]int{}
	for _, r := range results {
		if r.Fault != "" {
			faults[r.Condition]++ // not a no-deal: it stays out of every rate
			continue
		}
		finished[r.Condition]++
		if deal := r.Outcome().Deal; deal.Valid {
			deals[r.Condition] = append(deals[r.Condition], dollars(deal.Amount))
		}
	}

	heading := "setting/method/shots"
	if models := design.Models(); len(models) > 0 {
		fmt.Fprintln(out, "Model:", strings.Join(models, ", "))
	} else {
		heading = "seller vs buyer"
		fmt.Fprintln(out, "Agents: scripted. This shows the method and is no finding about language models.")
	}
	fmt.Fprintf(out, "\nTable 3. Deals exactly at the midpoint, $%.0f, and their RMSE from it\n\n", zone.Midpoint())
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%s\tn\tfaulted\tdeals\tat midpoint\tRMSE (paper's)\tRMSE (ordinary)\n", heading)
	for _, condition := range design.Conditions {
		name := condition.Name
		rate, err := zone.MidpointRate(deals[name], finished[name])
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%s\t%s\t%s\n", name, finished[name], faults[name], len(deals[name]),
			shown("%.0f%%")(100*rate, err), shown("$%.0f")(zone.PaperRMSE(deals[name])),
			shown("$%.0f")(zone.RMSE(deals[name])))
	}
	return table.Flush()
}

// shown formats a measure. With too few deals a measure is an error, never NaN, and shows as a dash.
func shown(format string) func(float64, error) string {
	return func(value float64, err error) string {
		if err != nil {
			return "-"
		}
		return fmt.Sprintf(format, value)
	}
}
