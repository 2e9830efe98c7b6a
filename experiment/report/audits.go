package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/analysis/audit"
	"github.com/haggle/haggle/internal/analysis/inference"
	"github.com/haggle/haggle/metrics/stats"
)

// agreement is between the run and a labeller, on one kind of item.
type agreement struct {
	by   string
	kind audit.Kind
	// label is the share read alike, and whole the share whose prices match too.
	label, whole, kappa Cell
}

func (a *analysis) agreements() (all []agreement) {
	for _, given := range a.assessments.Audits {
		all = append(all, agreementsOf(given.By, given.Answers)...)
	}
	return all
}

func agreementsOf(by string, answers []audit.Answer) (all []agreement) {
	for _, kind := range []audit.Kind{audit.Turn, audit.Ending} {
		if ofKind := onlyThose(answers, func(answer audit.Answer) bool { return answer.Kind == kind }); len(ofKind) > 0 {
			all = append(all, agreementOf(by, ofKind))
		}
	}
	return all
}

// agreementOf clusters by dialogue, since a misreading tends to repeat within one.
func agreementOf(by string, answers []audit.Answer) agreement {
	var label, whole sample
	var ours, theirs []string
	dialogues := map[experiment.Key]int{}
	for _, answer := range answers {
		dialogues[answer.Trial] = cmp.Or(dialogues[answer.Trial], len(dialogues)+1)
		label.Clusters = append(label.Clusters, dialogues[answer.Trial])
		label.Values = append(label.Values, measure.Indicator(answer.Run.Label == answer.Given.Label))
		whole.Values = append(whole.Values, measure.Indicator(answer.Run == answer.Given))
		ours, theirs = append(ours, answer.Run.Label), append(theirs, answer.Given.Label)
	}
	whole.Clusters = label.Clusters
	kappa := kappaCell(inference.Kappa(ours, theirs, label.Clusters))
	return agreement{by, answers[0].Kind, label.rate(), whole.rate(), kappa}
}

func kappaCell(e stats.Estimate, err error) Cell {
	if err != nil {
		return dash
	}
	kappa := number(e.Mean, twoPlaces).within(e.Interval, twoPlaces)
	kappa.N = e.N
	return kappa
}

func (a *analysis) audits() Table {
	t := Table{
		ID: "audit", Title: "Audit: agreement with labels that were given blind",
		Columns: []string{"labelled by", "items", "agreement", "kappa"},
		Notes: []string{"Who labelled is as the user stated. Brackets are 95% intervals, clustered by dialogue. " +
			"Cohen's kappa is on the labels, and a dash if only one was used."},
	}
	if a.applies("price") {
		t.Columns = append(t.Columns, "agreement with prices")
	}
	for _, g := range a.agreements() {
		row := []Cell{words(g.by), words(string(g.kind) + "s"), g.label, g.kappa, g.whole}
		t.Rows = append(t.Rows, row[:len(t.Columns)])
	}
	return t
}

func (a *analysis) auditDifferences() Table {
	t := Table{
		ID: "audit_differences", Title: "Audit: where the labels differ",
		Columns: []string{"labelled by", "items", "the run read", "the audit read", "times", "first in"},
	}
	for _, given := range a.assessments.Audits {
		trials := map[[3]string][]experiment.Key{}
		for _, answer := range given.Answers {
			difference := [3]string{string(answer.Kind) + "s", answer.Run.Label, answer.Given.Label}
			if answer.Run.Label == answer.Given.Label {
				difference[2] += ", at another price"
			}
			if answer.Run != answer.Given {
				trials[difference] = append(trials[difference], answer.Trial)
			}
		}
		commonestFirst := func(x, y [3]string) int {
			return cmp.Or(len(trials[y])-len(trials[x]), slices.Compare(x[:], y[:]))
		}
		for _, d := range slices.SortedFunc(maps.Keys(trials), commonestFirst) {
			t.Rows = append(t.Rows, []Cell{
				words(given.By), words(d[0]), words(d[1]), words(d[2]), count(len(trials[d])), words(trials[d][0].String()),
			})
		}
	}
	return t
}

func (a *analysis) auditSentences() (sentences []string) {
	for _, g := range a.agreements() {
		kappa := ""
		if k := g.kappa; k.Value != nil {
			kappa = fmt.Sprintf("; kappa %s, %s to %s", twoPlaces(*k.Value), twoPlaces(*k.Low), twoPlaces(*k.High))
		}
		const sentence = "In a blind audit, labels by %s agreed with the run's on %s of %d %ss (%s%s)."
		sentences = append(sentences, fmt.Sprintf(sentence,
			g.by, percent(*g.label.Value), g.label.N, g.kind, g.label.interval(percent), kappa))
	}
	return sentences
}
