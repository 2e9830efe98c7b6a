package command

import (
	"fmt"
	"net"

	"github.com/haggle/haggle/internal/cli/hosting"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/terminal"
)

// servedFlags are those of a run that mean something to a server.
type servedFlags struct {
	launch.ModelFlags
	inputs.FileFlags
	inputs.WordingFlag
	inputs.ListingFlags
	Budget      *float64 `group:"Run" placeholder:"USD" help:"Hard cap on the whole run's cost, restarts included."`
	Price       string   `group:"Run" placeholder:"IN,OUT" help:"Dollars per million input and output tokens, and optionally cached ones."`
	Prices      string   `group:"Run" placeholder:"FILE" help:"Models' prices in litellm's JSON format, to use before the built-in ones."`
	Concurrency int      `group:"Run" default:"64" help:"Calls to each model at once."`
	DryRun      bool     `group:"Run" help:"Print the likely cost and the prompts. Serve nothing."`
}

// asRun returns the run command that reads the same study.
func (f *servedFlags) asRun(study, out string) *runCommand {
	run := &runCommand{Study: study, ListingFlags: f.ListingFlags}
	run.ModelFlags, run.FileFlags, run.WordingFlag, run.Out = f.ModelFlags, f.FileFlags, f.WordingFlag, out
	run.PaceFlags = launch.PaceFlags{
		Budget: f.Budget, Price: f.Price, Prices: f.Prices, Concurrency: f.Concurrency, DryRun: f.DryRun,
	}
	return run
}

// listen takes an address before a run's file is touched. It gives nil for a dry run.
func (f *servedFlags) listen(address string) (net.Listener, error) {
	if f.DryRun {
		return nil, nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--addr takes HOST:PORT, and port 0 is any free one: %w", err)
	}
	return listener, nil
}

// announce prints a server's address as its first line.
func announce(listener net.Listener, ifPublic string) {
	fmt.Println(hosting.URL(listener))
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		terminal.Warn("other machines can reach this server, and %s", ifPublic)
	}
}
