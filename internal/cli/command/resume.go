package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/cli/launch"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/models"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/llm"
)

type resumeCommand struct {
	File string `arg:"" name:"RUN.db" help:"The run to go on with."`
	models.ServerFlags
	Server      map[string]string `group:"Model" placeholder:"MODEL=URL" help:"Server for one of several models. It gets a key only by --server-key."`
	ServiceTier string            `group:"Model" placeholder:"flex|default" help:"Move the run to this tier."`
	launch.PaceFlags
}

func (*resumeCommand) Help() string {
	return "The design and the budget come from the file. It holds no key and no model's address, " +
		"so give again any server that the run had.\n\n" +
		example("haggle resume run.db --budget 20", "haggle resume run.db --base-url http://localhost:8080/v1")
}

func (c *resumeCommand) Run(ctx context.Context) error {
	design, last, err := readRun(c.File)
	if err != nil {
		return err
	}
	if err := checkResumable(design); err != nil {
		return fmt.Errorf("%s %w", c.File, err)
	}
	flags := launch.RunFlags{Out: c.File, PaceFlags: c.PaceFlags}
	flags.ServerFlags, flags.ServiceTier = c.ServerFlags, c.ServiceTier
	models.ChangeSampling(&design, func(_ string, s *llm.Sampling) { *s = flags.Sampling(*s) })
	flags.Model, flags.Servers, err = c.servers(design.Models(), last.OwnServers)
	if err != nil {
		return err
	}
	if flags.Budget == nil && last.Budget > 0 {
		flags.Budget = &last.Budget
		tell("%s keeps its budget of $%g", c.File, last.Budget)
	}
	c.tellWhereItSends(design, flags.Servers)
	return recordRun(ctx, &flags, design)
}

func readRun(path string) (experiment.Design, store.Sitting, error) {
	run, err := store.OpenReader(path)
	if err != nil {
		return experiment.Design{}, store.Sitting{}, err
	}
	defer run.Close()
	last, err := run.Sitting()
	return run.Design(), last, err
}

func checkResumable(d experiment.Design) error {
	if d.RelabelOf != "" {
		return fmt.Errorf(`is a relabelling of %s; its "haggle relabel" command resumes it`, d.RelabelOf)
	}
	if d.ImportOf != "" {
		return fmt.Errorf("was imported from %s, so it has nothing left to play", d.ImportOf)
	}
	if guest.IsServed(d.Kind) {
		return errors.New("was made by a server; the command that served it goes on with it")
	}
	own := d.Labeler.Name
	for _, c := range d.Conditions {
		for _, side := range []experiment.Side{c.Seller, c.Buyer} {
			if !protocol.IsURL(side.Agent) && d.Kind != bench.Kind {
				own = cmp.Or(own, side.Agent)
			}
			if side.Strategy == "" {
				continue
			}
			if load.CheckStrategy(side.Strategy, d) != nil {
				own = cmp.Or(own, side.Strategy)
			}
		}
	}
	if own != "" {
		return fmt.Errorf("is played by %q, which is in the Go program that made it; that program resumes it", own)
	}
	return nil
}

// servers says where each model is, and which one --base-url, --header and --price
// speak of. A model that had a server of its own never goes to its provider unasked.
func (c *resumeCommand) servers(names []string, own [][]string) (main string, _ map[string]models.Server, _ error) {
	for _, name := range slices.Sorted(maps.Keys(c.Server)) {
		if !slices.Contains(names, name) {
			known := cmp.Or(strings.Join(names, ", "), "none")
			return "", nil, fmt.Errorf("--server: the run has no model %q; it has %s", name, known)
		}
	}
	isPlaced := func(name string) bool { _, placed := c.Server[name]; return placed }
	var unplaced [][]string
	for _, group := range own {
		group = slices.DeleteFunc(slices.Clone(group), isPlaced)
		if len(group) > 0 {
			unplaced = append(unplaced, group)
		}
	}
	rest := slices.DeleteFunc(slices.Clone(names), isPlaced)
	var atBaseURL []string
	switch {
	case c.BaseURL == "" && len(unplaced) > 0:
		return "", nil, fmt.Errorf("%s was played on a server of its own, whose address is not stored; give --base-url URL, "+
			"or --server %[1]s=default for its provider's", unplaced[0][0])
	case c.BaseURL == "":
	case len(unplaced) == 1:
		atBaseURL = unplaced[0]
	case len(rest) == 1:
		atBaseURL = rest
	case len(rest) == 0:
		return "", nil, errors.New("--base-url would not be used: the run has no model left to send there")
	default:
		candidates := suggest.FirstFew(rest)
		return "", nil, fmt.Errorf("--base-url could be for any of %s; place them with --server MODEL=URL", candidates)
	}
	servers := map[string]models.Server{}
	for _, name := range names {
		server := models.Server{Model: models.Unnumbered(name)}
		if slices.Contains(atBaseURL, name) {
			server.BaseURL = c.BaseURL
		} else if c.Server[name] != "default" {
			server.BaseURL = c.Server[name]
		}
		servers[name] = server
	}
	return cmp.Or(slices.Concat(atBaseURL, names)...), servers, nil
}

// tellWhereItSends says where the prompts will go, since the file may be a stranger's.
func (c *resumeCommand) tellWhereItSends(d experiment.Design, servers map[string]models.Server) {
	for _, name := range d.Models() {
		if servers[name].BaseURL == "" {
			tell("%s sends the prompts for %s to its provider", c.File, name)
		}
	}
	told := map[string]bool{}
	for _, condition := range d.Conditions {
		for _, url := range []string{condition.Seller.Agent, condition.Buyer.Agent} {
			if protocol.IsURL(url) && !told[url] {
				told[url] = true
				tell("%s sends an agent's turns to %s", c.File, url)
			}
		}
	}
}
