package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/haggle/haggle/internal/cli/hosting"
	"github.com/haggle/haggle/internal/cli/people"
	"github.com/haggle/haggle/internal/play/guest"
)

type serveCommand struct {
	Study   string `arg:"" optional:"" name:"STUDY" help:"A YAML study in which a side is \"person: true\" (default: the one that \"haggle init people\" prints)."`
	Out     string `placeholder:"RUN.db" help:"Keep the run in this file. The same command then goes on with it."`
	Addr    string `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen (default ${default})."`
	Preview bool   `help:"Try the study, and store nothing. Its models are called."`
	Class   bool   `help:"Pair students who type a join code. Any study will do, such as campsite."`
	servedFlags
}

func (*serveCommand) Help() string {
	return "It prints the address for participants, and then the secret link to your own page.\n\n" +
		example("haggle serve", "haggle serve campsite --class --addr :8080 --out class.db",
			"haggle serve study.yaml --model openai:gpt-6-luna --budget 20 --out run.db")
}

func (c *serveCommand) out() (string, error) {
	switch {
	case c.Preview && c.Out != "":
		return "", errors.New("--preview stores nothing, so it takes no --out")
	case c.Preview || c.DryRun || c.Out != "":
		return c.Out, nil
	case c.Study != "":
		return "", errors.New("name the file to keep the run in, such as --out run.db, or try the study with --preview")
	case c.Class:
		return "class.db", nil
	}
	return "people.db", nil
}

func (c *serveCommand) Run(ctx context.Context) error {
	out, err := c.out()
	if err != nil {
		return err
	}
	run := c.asRun(cmp.Or(c.Study, "people"), out)
	design, err := run.design()
	if err != nil {
		return err
	}
	settings := run.file.People
	if hasNoFile := settings.Texts.Language == ""; hasNoFile {
		settings = people.Defaults(design.Wording)
	}
	if c.Class {
		design, settings = people.ForClass(design, settings)
	} else if design.Kind != guest.Study {
		return fmt.Errorf(`%s has no person in it; give a side "person: true", or pair students with --class`, c.Study)
	}
	listener, err := c.listen(c.Addr)
	if err != nil {
		return err
	}
	return run.file.Locate(run.Host(ctx, settings.Prepare(design), func(ctx context.Context, run hosting.Run) error {
		return servePeople(ctx, listener, run, settings)
	}))
}

func servePeople(ctx context.Context, listener net.Listener, run hosting.Run, settings people.Settings) error {
	server, err := people.Open(ctx, run, settings)
	if err != nil {
		return err
	}
	announce(listener, "it speaks plain HTTP; put it behind HTTPS before a real study")
	fmt.Println("Your own page, which is secret:", hosting.URL(listener)+server.ResearcherPath())
	if settings.IsClass {
		fmt.Println("Join code:", server.JoinCode())
	}
	if settings.ID != "" && run.Path != "" {
		tell("each participant's link must have their id, as in %s/?%s=…", hosting.URL(listener), settings.ID)
	}
	if run.Path != "" {
		tell("keeping the run in %s; Ctrl-C stops, and the same command goes on", run.Path)
	}
	err = hosting.Serve(server.Context(), listener, server.Handler())
	return cmp.Or(err, server.Close())
}
