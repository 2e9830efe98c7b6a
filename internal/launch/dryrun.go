package launch

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
)

func (f *RunFlags) printEstimate(runner experiment.Runner, d experiment.Design) error {
	estimate, err := runner.Estimate(d)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	fmt.Fprintf(out, "Dry run of %s: nothing is called or written.\n\n", Printable(d.Name))
	fmt.Fprintf(out, "trials  %d = %d conditions × %d scenarios × %d repeats, seed %d\n", d.Planned(), len(d.Conditions), len(d.Scenarios), d.Repeats, d.Seed)
	low, high := estimate.Low.Total(), estimate.High.Total()
	fmt.Fprintf(out, "calls   %d to %d\n", low.Calls, high.Calls)
	if high.Calls == 0 {
		fmt.Fprintln(out, "cost    none: the agents are scripted")
		return out.Flush()
	}
	fmt.Fprintf(out, "tokens  %d to %d in, %d to %d out\n", low.Input, high.Input, low.Output, high.Output)
	least, _ := estimate.Low.Cost(d.Prices)
	if most, known := estimate.High.Cost(d.Prices); known {
		fmt.Fprintf(out, "cost    %s to %s\n", dollars(least), dollars(most))
	} else {
		fmt.Fprintln(out, "cost    unknown; give --price IN,OUT")
	}
	fmt.Fprint(out, "\nThe low end is three short replies a trial, and the high end long ones up to the cap on turns.\n",
		"Both are for the whole run, and leave out retries, caching and hidden reasoning tokens.\n")
	if f.Budget != nil {
		fmt.Fprintln(out, "Under --budget, a call with no token limit is sent with one of 4096.")
	}
	fmt.Fprintf(out, "Below is each condition's first request of each kind. %s stands for words not yet said.\n", experiment.StandInReply)
	labelerShown := false
	for _, p := range estimate.Prompts {
		// The labeler is told nothing of the condition.
		if p.Purpose != "labeler" || !labelerShown {
			fmt.Fprint(out, Printable(fmt.Sprintf("\n==== %s: %s, %s\n", p.Key, p.Purpose, p.Model)))
			printRequest(out, p.Request)
		}
		labelerShown = labelerShown || p.Purpose == "labeler"
	}
	return out.Flush()
}

func printRequest(out io.Writer, req llm.Request) {
	settings, _ := json.Marshal(req.Sampling) // validated numbers always encode
	fmt.Fprintf(out, "---- settings\n%s\n", settings)
	if req.Schema != "" {
		fmt.Fprintf(out, "---- schema\n%s\n", req.Schema)
	}
	fmt.Fprintf(out, "---- system\n%s\n", Printable(req.System))
	for _, message := range req.Messages {
		fmt.Fprintf(out, "---- %s\n%s\n", message.Role, Printable(message.Text))
	}
}
