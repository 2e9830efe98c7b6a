package terminal

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/haggle/haggle/experiment"
)

// Meter shows progress on standard error: a bar on a terminal, and elsewhere a
// plain line now and then.
type Meter struct {
	prices   map[string]experiment.TokenPrice
	terminal bool
	finish   chan struct{}
	ticking  sync.WaitGroup

	mu      sync.Mutex
	latest  experiment.Progress
	started time.Time
	before  int // trials done before the run was resumed
	drawn   bool
}

// StartMeter starts a meter. The caller must stop it.
func StartMeter(ctx context.Context, prices map[string]experiment.TokenPrice) *Meter {
	isTerminal := term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"
	m := &Meter{prices: prices, terminal: isTerminal, finish: make(chan struct{})}
	every := 15 * time.Second
	if m.terminal {
		every = 200 * time.Millisecond
	}
	m.ticking.Go(func() {
		for tick, interrupted := time.Tick(every), ctx.Done(); ; {
			select {
			case <-tick:
				m.draw()
			case <-interrupted:
				interrupted = nil
				m.say("stopping: keeping the replies in flight (Ctrl-C again to quit now)")
			case <-m.finish:
				return
			}
		}
	})
	return m
}

// Update records the latest progress. It suits [experiment.Runner.OnProgress].
func (m *Meter) Update(p experiment.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if isSent := p.InBatches > m.latest.InBatches; isSent && !m.terminal {
		fmt.Fprintf(os.Stderr, "round %d: a batch of %d\n", p.Round, p.InBatches-m.latest.InBatches)
	}
	m.latest = p
	if m.started.IsZero() {
		m.started, m.before = time.Now(), p.Done
		if p.Done > 0 {
			fmt.Fprintf(os.Stderr, "resuming: %d of %d trials are already done\n", p.Done, p.Planned)
		}
	}
}

// Warn prints a warning on a line of its own. It suits [experiment.Runner.OnWarning].
func (m *Meter) Warn(message string) { m.say("warning: " + Printable(message)) }

func (m *Meter) say(line string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.drawn {
		line, m.drawn = "\r\x1b[K"+line, false
	}
	fmt.Fprintln(os.Stderr, line)
}

func (m *Meter) draw() {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.latest
	if isLongWait := p.InBatches > 0 && !m.terminal; p.Planned == 0 || isLongWait {
		return
	}
	line, ended := m.status(), p.Done+p.Faults
	if n := ended - m.before; n > 0 && p.Round == 0 {
		left := time.Since(m.started) / time.Duration(n) * time.Duration(p.Planned-ended)
		line += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	if !m.terminal {
		fmt.Fprintln(os.Stderr, line)
		return
	}
	const barWidth = 20
	filled := barWidth * ended / p.Planned
	line = "[" + strings.Repeat("#", filled) + strings.Repeat(".", barWidth-filled) + "] " + line
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 && len(line) >= width {
		line = line[:width-1]
	}
	m.drawn = true
	fmt.Fprint(os.Stderr, "\r\x1b[K", line)
}

func (m *Meter) status() string {
	p := m.latest
	line := fmt.Sprintf("%d/%d done, %d deals, %d faults", p.Done, p.Planned, p.Deals, p.Faults)
	if p.InBatches > 0 {
		line = fmt.Sprintf("round %d, %d waiting; %s", p.Round, p.InBatches, line)
	}
	if cost, known := p.Bill.Cost(m.prices); known && len(p.Bill) > 0 {
		line += ", " + Dollars(cost) + " spent"
	}
	return line
}

// Stop prints the totals of a run that called a model, and returns the last progress.
func (m *Meter) Stop() experiment.Progress {
	close(m.finish)
	m.ticking.Wait()
	total := m.latest.Bill.Total()
	if total.Calls > 0 {
		m.say(fmt.Sprintf("%s; %d calls, %d tokens in (%d cached), %d out (%d reasoning)",
			m.status(), total.Calls, total.Input, total.Cached, total.Output, total.Reasoning))
	} else if m.drawn {
		m.say(m.status())
	}
	if doubtful := m.latest.Bill.Unaccounted(m.prices); doubtful > 0 && m.latest.InBatches == 0 {
		m.say(fmt.Sprintf("%d calls gave no usage, and may have been billed up to %s besides", total.Uncounted,
			Dollars(doubtful)))
	}
	return m.latest
}

// Dollars writes a cost, to four places if it is under one.
func Dollars(amount float64) string {
	if amount < 1 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}
