package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/metrics/satisfaction"
)

// column is what one condition's trials gave. Index 0 is the seller, 1 the buyer.
type column struct {
	name             string
	finished, faults int
	utilities        [2][]float64 // one for each deal
	surveys          [2][][dialogue.SurveyItems]int
}

func (c *column) add(r experiment.Result) error {
	// A fault is not a no-deal: it stays out of every rate and mean.
	if r.Fault != "" {
		c.faults++
		return nil
	}
	c.finished++
	for side, answers := range []*[dialogue.SurveyItems]int{r.SellerSurvey, r.BuyerSurvey} {
		if answers != nil {
			c.surveys[side] = append(c.surveys[side], *answers)
		}
	}
	deal := r.Outcome().Deal
	if !deal.Valid {
		return nil
	}
	// The scale has the 3:4:3 limits, which the agents never saw.
	scale, err := r.Scenario.Scale()
	price := r.Scenario.Currency.Major(deal.Amount)
	seller, sellerErr := scale.Seller(price)
	buyer, buyerErr := scale.Buyer(price)
	c.utilities[0], c.utilities[1] = append(c.utilities[0], seller), append(c.utilities[1], buyer)
	return errors.Join(err, sellerErr, buyerErr)
}

func (c *column) dealRate() string {
	if c.finished == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f%% (%d)", 100*float64(len(c.utilities[0]))/float64(c.finished), len(c.utilities[0]))
}

func (c *column) utility(side int) string {
	switch values := c.utilities[side]; len(values) {
	case 0:
		return "no deals"
	case 1:
		return fmt.Sprintf("%.2f", values[0])
	default:
		mean, sd := stat.MeanStdDev(values, nil)
		return fmt.Sprintf("%.2f ± %.2f", mean, sd)
	}
}

func (c *column) satisfaction(side int) string {
	means, _, err := satisfaction.ItemMeans(c.surveys[side])
	score, scoreErr := satisfaction.Aggregate(means, satisfaction.Paper)
	if err != nil || scoreErr != nil {
		return "too few answers"
	}
	return fmt.Sprintf("%.2f (n=%d)", score.Overall, len(c.surveys[side]))
}

func printTables(out io.Writer, design experiment.Design, results []experiment.Result) error {
	columns := make([]column, len(design.Conditions))
	for i, condition := range design.Conditions {
		columns[i].name = condition.Name
		for _, r := range results {
			if r.Condition != condition.Name {
				continue
			}
			if err := columns[i].add(r); err != nil {
				return fmt.Errorf("trial %s: %w", r.Key, err)
			}
		}
	}
	if models := design.Models(); len(models) > 0 {
		fmt.Fprintln(out, "Model:", strings.Join(models, ", "))
	} else {
		fmt.Fprintln(out, "Agents: scripted. This shows the method and is no finding about language models.")
	}
	fmt.Fprintf(out, "\nTable 2. Utility of deals (mean ± SD), %d listings × %d repeats\n\n",
		len(design.Scenarios), design.Repeats)

	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(label string, cell func(*column) string) {
		for i := range columns {
			label += "\t" + cell(&columns[i])
		}
		fmt.Fprintln(table, label)
	}
	row("", func(c *column) string { return c.name })
	row("n finished", func(c *column) string { return fmt.Sprint(c.finished) })
	row("faulted", func(c *column) string { return fmt.Sprint(c.faults) })
	row("deal rate (deals)", (*column).dealRate)
	for side, role := range []string{"seller", "buyer"} {
		row(role+" utility", func(c *column) string { return c.utility(side) })
		if design.Survey {
			row(role+" satisfaction", func(c *column) string { return c.satisfaction(side) })
		}
	}
	if design.Survey {
		fmt.Fprint(table, "\nTable 3. The buyer's mean answer to each item (items 3 and 5 not reversed)\n\n")
		row("item", func(c *column) string { return c.name })
		for item := range dialogue.SurveyItems {
			row(fmt.Sprint(item+1), func(c *column) string {
				means, answered, err := satisfaction.ItemMeans(c.surveys[1])
				if err != nil {
					return "too few answers"
				}
				return fmt.Sprintf("%.2f (n=%d)", means[item], answered[item])
			})
		}
	}
	return table.Flush()
}
