package command

import (
	"fmt"
	"io"

	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/terminal"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/prompt"
)

type examplesCommand struct {
	Path        string  `arg:"" optional:"" name:"PATH" help:"A file or folder of dialogues, yours or Language of Bargaining's (default: the five built-in ones)."`
	ClosedAt    string  `placeholder:"PRICE" help:"Only those that closed at this price."`
	Shots       int     `placeholder:"N" help:"Only the first N."`
	Setting     string  `placeholder:"NAME" help:"Rescale to one of the midpoint study's price settings, such as varied_ratio_varied_zopa."`
	SellerShare float64 `placeholder:"SHARE" help:"Move each deal so that the seller gets this share of the zone, such as 0.75."`
	inputs.FileFlags
}

func (*examplesCommand) Help() string {
	return example("haggle examples language-of-bargaining/nl --closed-at 230000 --shots 5 " +
		"--setting same_ratio_varied_zopa")
}

func (c *examplesCommand) Run() error {
	examples, err := c.Files().Examples(c.Path, c.ClosedAt)
	if err == nil {
		examples, err = load.Shape(examples, c.Shots, c.Setting, c.SellerShare)
	}
	if err != nil {
		return err
	}
	return toStdout(func(out io.Writer) error {
		for _, e := range examples {
			format, script := e.Currency.Format, prompt.Wording{}.Script(e.For(dialogue.Seller).Turns)
			fmt.Fprint(out, terminal.Printable(fmt.Sprintf("%s: limits %s and %s, closed at %s\n%s\n\n", e.ID,
				format(e.SellerLimit), format(e.BuyerLimit), format(e.Deal), script)))
		}
		return nil
	})
}
