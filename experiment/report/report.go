// Package report turns played runs, finished or not, into a results section.
//
// [New] reads each run once and calls no model. The [Report] is a list of
// tables, which can be written as text, JSON, Markdown or LaTeX, or as one HTML
// page that adds plots and a transcript browser. Every calculation is a plain
// function in one of the metrics packages.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/chart"
	"github.com/haggle/haggle/experiment/store"
	"github.com/haggle/haggle/internal/analysis/assessment"
	"github.com/haggle/haggle/internal/analysis/roster"
	"github.com/haggle/haggle/internal/plumbing/version"
)

// Run is one experiment to report on. [InMemory] and [FromFile] make one.
type Run struct {
	// Name tells runs of one model apart, such as by their files.
	Name   string
	Design experiment.Design
	// Results must come in the order of the design's trials.
	Results iter.Seq2[experiment.Result, error]
	// Bill, if set, covers unfinished trials too, and replaces the sum over the results.
	Bill experiment.Bill
	// Version is that of the haggle that played it.
	Version string
	// Damaged names the trials that could not be read, and are not among the results.
	Damaged []experiment.Key
	// Measures each get a column in the table "measures", and rows in "effects".
	Measures []experiment.Measure

	// Only a run from a file has these.
	assessments       assessment.Set
	people            []roster.Person
	firstDay, lastDay string
	isFromFile        bool
}

// InMemory returns the run for the results of [experiment.Runner.Run].
func InMemory(d experiment.Design, results []experiment.Result) Run {
	return Run{Name: d.Name, Design: d, Version: version.String(),
		Results: func(yield func(experiment.Result, error) bool) {
			for _, result := range results {
				if !yield(result, nil) {
					return
				}
			}
		}}
}

// FromFile returns the run in a file, which must stay open until [New] has returned.
func FromFile(name string, file *store.Reader) (Run, error) {
	progress, err := file.Progress()
	played, playedErr := file.Sitting()
	added, assessmentErr := assessment.Read(file)
	people, peopleErr := roster.Read(file.Path())
	readable := func(yield func(experiment.Result, error) bool) {
		for result, err := range file.Results() {
			if _, damaged := errors.AsType[*store.DamageError](err); !damaged && !yield(result, err) {
				return
			}
		}
	}
	return Run{
		Name: name, Design: file.Design(), Results: readable,
		Bill: progress.Bill, Version: file.Version(), Damaged: progress.Damaged,
		assessments: added, people: people, firstDay: played.FirstDay, lastDay: played.LastDay, isFromFile: true,
	}, cmp.Or(err, playedErr, assessmentErr, peopleErr)
}

// Options adjusts the comparisons.
type Options struct {
	// Baseline is the condition that the others are compared with. The default is the first.
	Baseline string
	// NoDealUtility is what a no-deal is worth in the rows that count them.
	NoDealUtility float64
	// Measure, if set, leads the findings in place of the primary one. Its tests are still corrected as secondary.
	Measure string
}

// Report is the tables of one or more runs.
type Report struct {
	Title string `json:"title"`
	// Notices must be read first: that the agents are scripted, or a run unfinished.
	Notices []string `json:"notices"`
	// Findings are the main results in plain sentences, with what qualifies them.
	Findings []string `json:"findings,omitempty"`
	Tables   []Table  `json:"tables"`
	// Methods has a paragraph on each run, for a paper.
	Methods []string `json:"methods,omitempty"`

	runs []*analysis
	// charts are those of all the runs together.
	charts []*chart.Chart
}

// Table is one table, with its caption and notes.
type Table struct {
	// ID is a stable name, such as "counts" or "effects".
	ID string `json:"id"`
	// Run is the run's label, in a report on several.
	Run     string   `json:"run,omitempty"`
	Title   string   `json:"title"`
	Columns []string `json:"columns"`
	Rows    [][]Cell `json:"rows"`
	Notes   []string `json:"notes,omitempty"`
}

// Cell is what a table shows, and the unrounded numbers behind it.
type Cell struct {
	Text  string   `json:"text"`
	Value *float64 `json:"value,omitempty"`
	// Low and High bound a 95% interval.
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
	SD   *float64 `json:"sd,omitempty"`
	N    int      `json:"n,omitempty"`
	// Published marks a figure from a paper, not from the run.
	Published bool `json:"published,omitempty"`
}

// New analyses the runs. With several, it begins with them side by side.
func New(options Options, runs ...Run) (*Report, error) {
	if len(runs) == 0 {
		return nil, errors.New("there is no run to report on")
	}
	if math.IsNaN(options.NoDealUtility) || math.Abs(options.NoDealUtility) > 1e6 {
		return nil, fmt.Errorf("the utility of a no-deal is %v; use a number such as 0", options.NoDealUtility)
	}
	if slices.ContainsFunc(runs, isBench) {
		return newBenchReport(options, runs)
	}
	r := &Report{Title: runs[0].Design.Name, Notices: []string{}}
	for _, run := range runs {
		a, err := analyse(run, options, len(runs))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", run.Name, err)
		}
		r.runs = append(r.runs, a)
	}
	var betweenFindings []string
	if len(runs) > 1 {
		labelRuns(r.runs)
		r.Title, r.Tables = fmt.Sprintf("%d runs side by side", len(runs)), []Table{sideBySide(r.runs)}
		var between Table
		between, betweenFindings = betweenRuns(r.runs)
		if len(between.Rows) > 0 {
			r.Tables = append(r.Tables, between)
		}
	}
	for _, a := range r.runs {
		r.Notices = append(r.Notices, a.notices()...)
		for _, finding := range a.findings() {
			r.Findings = append(r.Findings, prefixed(a.label, finding))
		}
		if a.wants("method") {
			r.Methods = append(r.Methods, prefixed(a.label, a.methodsParagraph()))
		}
		for _, t := range a.tables() {
			t.Run = a.label
			r.Tables = append(r.Tables, t)
		}
	}
	r.Findings = append(r.Findings, betweenFindings...)
	return r, nil
}

// Heading returns the title, after the run's label if it has one.
func (t Table) Heading() string { return prefixed(t.Run, t.Title) }

func prefixed(label, text string) string {
	if label == "" {
		return text
	}
	return label + ": " + text
}
