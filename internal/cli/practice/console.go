package practice

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/cli/terminal"
	"github.com/haggle/haggle/prompt"
)

// Console is the person's end of a negotiation.
type Console struct {
	Wording prompt.Wording
	Out     io.Writer

	lines <-chan string
}

func (c *Console) listen(in io.Reader) {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for reader := bufio.NewReader(in); ; {
			line, err := reader.ReadString('\n')
			if line != "" {
				lines <- strings.TrimSpace(line)
			}
			if err != nil {
				return
			}
		}
	}()
	c.lines = lines
}

// say is the only way to the terminal, so no control code from a model or a listing gets there.
func (c *Console) say(format string, args ...any) {
	fmt.Fprint(c.Out, terminal.Printable(fmt.Sprintf(format, args...)))
}

func (c *Console) ask(ctx context.Context, format string, args ...any) (string, error) {
	c.say(format, args...)
	select {
	case line, open := <-c.lines:
		if open {
			return line, nil
		}
	case <-ctx.Done():
	}
	c.say("\n")
	return "", errLeft
}

func (c *Console) confirm(ctx context.Context, question string) (bool, error) {
	for {
		answer, err := c.ask(ctx, "%s [y/n] ", question)
		switch strings.ToLower(strings.Trim(answer, ".! ")) {
		case "y", "yes":
			return true, nil
		case "n", "no":
			return false, nil
		}
		if err != nil {
			return false, err
		}
		question = "Please answer y or n first."
	}
}

func (c *Console) wantsAnotherTry(ctx context.Context, cause error) bool {
	again, _ := c.confirm(ctx, fmt.Sprintf("\nNo answer came: %v\nTry again?", cause))
	return again
}

// oneLine keeps a model from forging the terminal's own lines.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Survey offers the satisfaction survey, and returns nil if the person declines.
func (c *Console) Survey(ctx context.Context) *[dialogue.SurveyItems]int {
	question := fmt.Sprintf("\nAnswer %d short questions on how it felt, before the debrief?", dialogue.SurveyItems)
	if wanted, _ := c.confirm(ctx, question); !wanted {
		return nil
	}
	c.say("Rate each from 1 (not at all true) to 7 (very true), or press Enter to skip it.\n")
	var answers [dialogue.SurveyItems]int
	for i, item := range c.Wording.Lines("survey_items") {
		for {
			line, err := c.ask(ctx, "%2d. %s ", i+1, item)
			if err != nil {
				return &answers
			}
			if rating, _ := strconv.Atoi(line); line == "" || rating >= 1 && rating <= 7 {
				answers[i] = rating
				break
			}
			c.say("    Give a whole number from 1 to 7.\n")
		}
	}
	return &answers
}
