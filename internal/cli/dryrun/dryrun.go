// Package dryrun prints what a run would play, send and cost.
package dryrun

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/models"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/llm"
)

// Options are the flags that change what is printed.
type Options struct {
	// Show is the one condition whose prompts are printed, if any.
	Show      string
	HasBudget bool
}

// Print writes the dry run to standard output. It calls no model.
func (o Options) Print(runner experiment.Runner, d experiment.Design, listings map[string]models.Listing) error {
	shown, err := o.shownCondition(d)
	if err != nil {
		return err
	}
	estimate, err := runner.Estimate(d)
	if err != nil {
		return err
	}
	// The prompts are shown as they are sent, but billed at the effort that each model will use.
	usual, reasons := d, false
	models.ChangeSampling(&usual, func(model string, s *llm.Sampling) {
		if effort := listings[model].UsualEffort(); s.ReasoningEffort == "" && effort != "none" {
			s.ReasoningEffort, reasons = effort, true
		}
	})
	if reasons {
		reasoned, err := runner.Estimate(usual)
		if err != nil {
			return err
		}
		estimate.Low, estimate.High = reasoned.Low, reasoned.High
	}
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintf(out, "Dry run of %s: nothing is called or written.\n\n", terminal.Printable(d.Name))
	trials, scope := strconv.Itoa(len(d.Conditions)*len(d.Scenarios)*d.Repeats), "the whole run"
	if d.Shard.Of > 0 {
		trials, scope = fmt.Sprintf("%d in shard %s, of %s", d.Planned(), d.Shard, trials), "this shard alone"
	}
	fmt.Fprintf(out, "trials  %s = %d conditions × %d scenarios × %d repeats, seed %d\n",
		trials, len(d.Conditions), len(d.Scenarios), d.Repeats, d.Seed)
	low, high := estimate.Low.Total(), estimate.High.Total()
	fmt.Fprintf(out, "calls   %d to %d\n", low.Calls, high.Calls)
	if high.Calls == 0 {
		fmt.Fprintln(out, "cost    none:", whyFree(d))
		return out.Flush()
	}
	if runner.Batch {
		fmt.Fprintf(out, "rounds  %d to %d, each of which can take a day\n", estimate.Rounds[0], estimate.Rounds[1])
	}
	fmt.Fprintf(out, "tokens  %d to %d in, %d to %d out\n", low.Input, high.Input, low.Output, high.Output)
	if high.Reasoning > 0 {
		fmt.Fprintf(out, "        of those out, %d to %d are a guess at reasoning\n", low.Reasoning, high.Reasoning)
	}
	least, _ := estimate.Low.Cost(d.Prices)
	if most, known := estimate.High.Cost(d.Prices); known {
		fmt.Fprintf(out, "cost    %s to %s\n", terminal.Dollars(least), terminal.Dollars(most))
	} else {
		fmt.Fprintln(out, "cost    unknown; give --price IN,OUT or --prices FILE")
	}
	for _, name := range d.Models() {
		printListing(out, name, listings[name], d.Prices[name], estimate.High[name])
	}
	fmt.Fprint(out, "\nThe low end is three short replies a trial, "+
		"and the high end long ones up to the cap on turns.\n",
		"Both are for "+scope+", and leave out retries and caching.\n")
	if o.HasBudget {
		fmt.Fprintln(out, "Under --budget, a call with no token limit is sent with one, "+
			"and made again with more room if that cuts its reply.")
	}
	printPrompts(out, withParties(d, estimate.Prompts), shown, len(d.Conditions))
	return out.Flush()
}

func whyFree(d experiment.Design) string {
	if d.Planned() == 0 {
		return "no trial falls to this shard"
	}
	if slices.ContainsFunc(d.Conditions, func(c experiment.Condition) bool {
		return strings.ReplaceAll(c.Seller.Agent+c.Buyer.Agent, bench.Opponent, "") != ""
	}) {
		return "the run calls no model, and what your own agents spend is not counted"
	}
	return "the agents are scripted"
}

// The midpoint study has 51 conditions. Far more than that are a sweep, whose prompts nobody reads one by one.
const mostConditionsShown = 60

// shownCondition returns the one condition whose prompts are printed, or "" for all.
func (o Options) shownCondition(d experiment.Design) (string, error) {
	names := make([]string, len(d.Conditions))
	for i, c := range d.Conditions {
		names[i] = c.Name
	}
	switch {
	case o.Show != "" && !slices.Contains(names, o.Show):
		return "", suggest.Unknown("condition", o.Show, names)
	case o.Show == "" && d.Kind == bench.Kind: // its prompts differ only in their role
		hasModel := func(c experiment.Condition) bool { return c.Seller.Model != "" }
		return names[max(0, slices.IndexFunc(d.Conditions, hasModel))], nil
	case o.Show == "" && len(names) > mostConditionsShown:
		return names[0], nil
	}
	return o.Show, nil
}

// withParties names a game's party, and not its role, in each prompt's purpose.
func withParties(d experiment.Design, prompts []experiment.Prompt) []experiment.Prompt {
	for i, p := range prompts {
		if g := d.Games[p.ScenarioID]; g != nil {
			prompts[i].Purpose = strings.NewReplacer("seller", g.Parties[0].Name, "buyer", g.Parties[1].Name).Replace(p.Purpose)
		}
	}
	return prompts
}

func printPrompts(out io.Writer, prompts []experiment.Prompt, condition string, conditions int) {
	if condition == "" {
		fmt.Fprint(out, "Below is each condition's first request of each kind.")
	} else {
		fmt.Fprintf(out, "Below is the first request of each kind in one of the %d conditions; "+
			"--show CONDITION picks another.", conditions)
	}
	fmt.Fprintf(out, " %s stands for words not yet said.\n", experiment.StandInReply)
	labelerShown := false
	for _, p := range prompts {
		// The labeler is told nothing of the condition.
		if condition != "" && p.Condition != condition || p.Purpose == "labeler" && labelerShown {
			continue
		}
		fmt.Fprint(out, terminal.Printable(fmt.Sprintf("\n==== %s: %s, %s\n", p.Key, p.Purpose, p.Model)))
		printRequest(out, p.Request)
		labelerShown = labelerShown || p.Purpose == "labeler"
	}
}

func printListing(out io.Writer, name string, l models.Listing, price experiment.TokenPrice, use experiment.Tally) {
	note := func(format string, args ...any) {
		fmt.Fprintln(out, "       ", terminal.Printable(fmt.Sprintf(format, args...)))
	}
	fmt.Fprintln(out, "model  ", terminal.Printable(name))
	if l.Source != "" {
		note("$%g in and $%g out a million tokens, from %s", price.Input, price.Output, l.Source)
	}
	switch inFlex := use.Flex.Input > 0 && l.Source != ""; {
	case use.Batch.Input > 0:
		note("half of that in batches")
	case inFlex && price.Flex == experiment.TierPrice{}:
		note("no flex price is known, so the standard one is used")
	case inFlex:
		note("$%g and $%g in the flex tier", price.Flex.Input, price.Flex.Output)
	}
	if effort := l.UsualEffort(); effort != "none" {
		note("reasons unless its effort is set to none; an unset effort is taken as %s", effort)
	} else if l.Input == nil && use.Reasoning == 0 {
		note("is in no catalogue, so reasoning is allowed for only where an effort is set")
	}
	if retirement := l.Retirement("it"); retirement != "" {
		note("%s", retirement)
	}
}

func printRequest(out io.Writer, req llm.Request) {
	settings, _ := json.Marshal(req.Sampling) // validated numbers always encode
	fmt.Fprintf(out, "---- settings\n%s\n", settings)
	if req.Schema != "" {
		fmt.Fprintf(out, "---- schema\n%s\n", req.Schema)
	}
	fmt.Fprintf(out, "---- system\n%s\n", terminal.Printable(req.System))
	for _, message := range req.Messages {
		fmt.Fprintf(out, "---- %s\n%s\n", message.Role, terminal.Printable(message.Text))
	}
}
