package command

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/cli/inputs"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// This file has the commands that handle recruiters' ids, which no report or export holds.

func readServedRun(path string) (experiment.Design, error) {
	design, _, err := readRun(path)
	if err == nil && design.Kind != guest.Study {
		err = fmt.Errorf(`%s has no participants, since "haggle serve" did not make it`, path)
	}
	return design, err
}

func bonusOf(p roster.Person) string {
	return strconv.FormatFloat(p.Currency.Major(p.Bonus), 'f', 2, 64)
}

// secondsOf returns the time from consent to the last page, or nothing for someone who has not reached it.
func secondsOf(p roster.Person) string {
	if p.Ended.IsZero() {
		return ""
	}
	return strconv.Itoa(int(p.Ended.Sub(p.Began).Seconds()))
}

type peopleCommand struct {
	File string `arg:"" name:"RUN.db" help:"The run, which may still be served."`
}

func (*peopleCommand) Help() string {
	return "The name is the participant's in an export.\n\n" + example("haggle people run.db > people.csv")
}

func (c *peopleCommand) Run() error {
	if _, err := readServedRun(c.File); err != nil {
		return err
	}
	people, err := roster.Read(c.File)
	if err != nil {
		return err
	}
	parameters := map[string]string{}
	for _, p := range people {
		maps.Copy(parameters, p.Parameters)
	}
	kept := slices.Sorted(maps.Keys(parameters))
	rows := [][]string{
		append(strings.Fields("name id condition role page ending check_tries code bonus began seconds consent"), kept...),
	}
	for _, p := range people {
		row := []string{
			p.Name, p.ID, p.Condition, string(p.Role), string(p.Stage), string(p.Ending), strconv.Itoa(p.CheckTries),
			p.Code, bonusOf(p), p.Began.Format(time.RFC3339), secondsOf(p), p.Consent,
		}
		for _, name := range kept {
			row = append(row, p.Parameters[name])
		}
		rows = append(rows, row)
	}
	return toStdout(func(out io.Writer) error { return csv.NewWriter(out).WriteAll(rows) })
}

type bonusCommand struct {
	File string `arg:"" name:"RUN.db" help:"The run, which may still be served."`
	List int    `placeholder:"N" help:"Print an earlier list again, from 1."`
}

func (*bonusCommand) Help() string {
	return "Each line is an id and an amount, as Prolific takes them. The run remembers each list, " +
		"so the next has only those who have finished since.\n\n" + example("haggle bonus run.db > bonus-1.csv")
}

func (c *bonusCommand) Run() error {
	if _, err := readServedRun(c.File); err != nil {
		return err
	}
	people, err := roster.Open(c.File)
	if err != nil {
		return err
	}
	defer people.Close()
	due, err := c.choose(people)
	if err != nil {
		return err
	}
	return toStdout(func(out io.Writer) error {
		for _, p := range due {
			fmt.Fprintf(out, "%s,%s\n", cmp.Or(p.ID, p.Code), bonusOf(p))
		}
		return nil
	})
}

func (c *bonusCommand) choose(people *roster.Roster) ([]roster.Person, error) {
	if c.List != 0 {
		listed, err := people.BonusList(c.List)
		if err == nil && len(listed) == 0 {
			return nil, fmt.Errorf("%s has no bonus list %d", c.File, c.List)
		}
		tell("this is list %d again; sent twice, it may pay twice", c.List)
		return listed, err
	}
	latest, due, err := people.NewBonusList()
	switch {
	case err != nil:
	case len(due) > 0:
		tell("this is list %d, and nobody on it will be listed again; --list %[1]d prints it once more", latest)
	case latest > 0:
		tell("nobody has finished with a bonus since list %d, which --list %[1]d prints again", latest)
	default:
		tell(`nobody has finished with a bonus; a study sets one as "bonus" under "people"`)
	}
	return due, err
}

type eraseCommand struct {
	File string   `arg:"" name:"RUN.db" help:"The run. Stop its server first."`
	IDs  []string `arg:"" optional:"" name:"ID" help:"Recruiters' ids, or participants' names."`
	From string   `placeholder:"FILE" help:"Read the ids from this file, one to a line."`
	inputs.FileFlags
}

func (*eraseCommand) Help() string {
	return "It removes each person and their negotiation, the partner's half too, and cannot be undone. " +
		"Copies and exports are yours to delete.\n\n" + example("haggle erase run.db --from withdrawn.txt")
}

func (c *eraseCommand) Run() error {
	design, err := readServedRun(c.File)
	if err != nil {
		return err
	}
	if c.From != "" {
		text, err := c.Files().Text(c.From, load.SmallText)
		if err != nil {
			return err
		}
		isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'`, r) }
		c.IDs = append(c.IDs, strings.FieldsFunc(text, isSeparator)...)
	}
	ids := slices.Compact(slices.Sorted(slices.Values(c.IDs)))
	if len(ids) == 0 {
		return errors.New("name the ids to erase, or a file of them with --from")
	}
	unknown, err := roster.Erase(design, c.File, ids)
	if err != nil {
		return err
	}
	fmt.Printf("erased %d of %d\n", len(ids)-len(unknown), len(ids))
	if len(unknown) > 0 {
		return fmt.Errorf("%s has nobody with these ids, which may have been erased before: %s",
			c.File, suggest.FirstFew(unknown))
	}
	return nil
}
