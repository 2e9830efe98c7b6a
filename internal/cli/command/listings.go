package command

import (
	"io"

	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/play/protocol"

	"github.com/haggle/haggle/internal/plumbing/textfile"
)

type listingsCommand struct {
	File   string `arg:"" name:"FILE" help:"CSV, TSV, .xlsx, JSON, JSON Lines or Parquet, gzipped or not; - for standard input."`
	Sample int    `placeholder:"N" help:"Show only the listings that a run with this --sample would draw."`
	Seed   uint64 `default:"1" help:"Seed for --sample."`
	inputs.TableFlags
	inputs.FileFlags
}

func (*listingsCommand) Help() string {
	return "A file needs a title, a seller_target and a buyer_target for each row. The output is JSON Lines.\n\n" +
		example("haggle listings ads.csv --sample 20")
}

type listingLine struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Description  string   `json:"description"`
	SellerTarget *float64 `json:"seller_target"`
	BuyerTarget  *float64 `json:"buyer_target"`
	Currency     string   `json:"currency"`
	ShortName    string   `json:"short_name,omitempty"`
	SellerLimit  *float64 `json:"seller_limit,omitempty"`
	BuyerLimit   *float64 `json:"buyer_limit,omitempty"`
	Asking       *float64 `json:"asking,omitempty"`
	// Columns has the file's other columns, by the placeholder that each fills.
	Columns map[string]string `json:"columns,omitempty"`
}

func (c *listingsCommand) Run() error {
	file, err := c.ReadListings(c.Files(), c.File)
	scenarios := file.Scenarios
	if err == nil && c.Sample != 0 {
		scenarios, err = c.Files().Sample(scenarios, c.Sample, c.Seed)
	}
	if err != nil {
		return err
	}
	return toStdout(func(out io.Writer) error {
		lines := textfile.NewEncoder(out)
		for _, s := range scenarios {
			columns := map[string]string{}
			for name, values := range file.Columns {
				columns["$"+name] = values[s.ID]
			}
			line := listingLine{ID: s.ID, Title: s.Title, Description: s.Description,
				Currency: s.Currency.String(), ShortName: s.Name, Columns: columns,
				SellerTarget: protocol.Major(s.Currency, s.SellerTarget), BuyerTarget: protocol.Major(s.Currency, s.BuyerTarget),
				SellerLimit: protocol.Major(s.Currency, s.SellerLimit), BuyerLimit: protocol.Major(s.Currency, s.BuyerLimit),
				Asking: protocol.Major(s.Currency, s.Asking)}
			if err := lines.Encode(line); err != nil {
				return err
			}
		}
		return nil
	})
}
