// Package terminal is a command's dealings with its terminal: arguments, Ctrl-C,
// warnings and progress.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/alecthomas/kong"
)

var errInterrupted = errors.New("interrupted")

const timeToStop = 20 * time.Second

// Main parses the command line into program, calls its Run(context.Context)
// error method or that of the chosen subcommand, and exits.
func Main(program any, options ...kong.Option) {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel(errInterrupted)
		// A second Ctrl-C kills at once. A scheduler and its job's script may each send SIGTERM, so that waits.
		signal.Reset(os.Interrupt)
		time.Sleep(timeToStop)
		signal.Stop(signals)
	}()
	parsed := kong.Parse(program, append(options, kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))...)
	if err := parsed.Run(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", parsed.Model.Name, Printable(err.Error()))
		if errors.Is(err, errInterrupted) {
			os.Exit(130)
		}
		os.Exit(1)
	}
}

// Warn writes one line to standard error.
func Warn(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "warning:", Printable(fmt.Sprintf(format, args...)))
}

// Printable drops the characters with which text from a model or a file could
// take over a terminal. Line breaks and tabs stay.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(text, "\uFFFD"))
}
