package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

func describeSampling(s llm.Sampling) string {
	extra := s.ExtraBody
	s.ExtraBody = ""
	settings, _ := json.Marshal(s) // Validated numbers always encode.
	text := strings.NewReplacer("{", "", "}", "", `"`, "", ":", " ", ",", ", ").Replace(string(settings))
	if extra != "" {
		text = strings.TrimPrefix(text+", extra_body "+extra, ", ")
	}
	return cmp.Or(text, "default sampling")
}

func describeOwn(name, settings, model string, sampling llm.Sampling) string {
	if settings != "" {
		name += ", set to " + settings
	}
	if model != "" {
		name += fmt.Sprintf(", with %s (%s)", model, describeSampling(sampling))
	}
	return name
}

func describeWording(w prompt.Wording) string {
	texts := w.Texts()
	encoded, _ := json.Marshal(texts) // Strings always encode.
	digest := fmt.Sprintf(" (SHA-256 %.6x)", sha256.Sum256(encoded))
	if japanese, _ := prompt.Builtin("ja"); maps.Equal(texts, japanese.Texts()) {
		return "built-in Japanese" + digest
	}
	english := prompt.Wording{}.Texts()
	maps.DeleteFunc(texts, func(name, text string) bool { return english[name] == text })
	if len(texts) == 0 {
		return "built-in English" + digest
	}
	return "differs from the built-in English in " + strings.Join(slices.Sorted(maps.Keys(texts)), ", ") + digest
}

func describePlayer(s experiment.Side) string {
	switch {
	case s.Strategy != "":
		return "scripted, " + s.Player()
	case s.Agent != "":
		return describeOwn(s.Agent, s.Settings, s.Model, s.Sampling)
	}
	text := fmt.Sprintf("%s (%s)", s.Model, describeSampling(s.Sampling))
	if s.ChainOfThought {
		text += " with a chain of thought"
	}
	if s.Moves == agent.Declared {
		text += ", declaring its moves"
	}
	return text
}

// playersOf describes each different player of a side. An import does not know their settings.
func (a *analysis) playersOf(side int) (all []string) {
	isListed := map[string]bool{}
	for _, g := range a.Groups {
		text := describePlayer(g.Side(side))
		if a.isImport() {
			text = cmp.Or(g.Side(side).Player(), "unknown")
		}
		if !isListed[text] {
			all, isListed[text] = append(all, text), true
		}
	}
	return all
}

func (a *analysis) modelsDeclaredEveryTurn() bool {
	declares := func(g *group) bool { return g.Seller.Moves == agent.Declared || g.Buyer.Moves == agent.Declared }
	return slices.ContainsFunc(a.Groups, declares) && !slices.ContainsFunc(a.Groups, hasReadTurns)
}

func (a *analysis) describeLabeler() string {
	switch l := a.Design.Labeler; {
	case a.noLabeler != "":
		return a.noLabeler
	case a.modelsDeclaredEveryTurn():
		return "none: every move was declared"
	case l.Name != "":
		return describeOwn(l.Name, l.Settings, l.Model, l.Sampling)
	case l.Model != "":
		return fmt.Sprintf("%s, with %s (%s)", l.Kind, l.Model, describeSampling(l.Sampling))
	case a.isImport():
		return "the file's own labels and outcomes, and rules for the rest"
	}
	return "rules"
}

// dates is empty where none were recorded.
func (a *analysis) dates() string {
	switch {
	case a.lastDay == "":
		return ""
	case a.firstDay == "":
		return "up to " + a.lastDay
	case a.firstDay == a.lastDay:
		return "on " + a.lastDay
	}
	return "from " + a.firstDay + " to " + a.lastDay
}

func (a *analysis) method() Table {
	d, t := a.Design, Table{ID: "method", Title: "Method", Columns: []string{"what", "value"}}
	add := func(what string, values ...string) {
		for _, value := range values {
			if value != "" {
				t.Rows = append(t.Rows, []Cell{words(what), words(value)})
			}
		}
	}
	if a.isImport() {
		add("study", "imported from "+d.ImportOf)
	} else {
		add("study", fmt.Sprintf("%s: %s × %s × %s", d.Name,
			counted(len(d.Conditions), "condition"), counted(len(d.Scenarios), a.scenario), counted(d.Repeats, "repeat")))
	}
	for side, seat := range a.seats {
		add(seat, a.playersOf(side)...)
	}
	used, _ := a.rulesUsed()
	add("labeler", a.describeLabeler())
	add("rules", used)
	for _, j := range a.assessments.Judges {
		add("judge", fmt.Sprintf("%s, by %s (%s)", j.Rubric.Name, j.Model, describeSampling(j.Sampling)))
	}
	for _, model := range slices.Sorted(maps.Keys(a.Bill)) {
		if tally := a.Bill[model]; len(tally.Reported) > 0 {
			add("server's name", model+" answered as "+strings.Join(tally.Reported, ", "))
		}
		if tally := a.Bill[model]; len(tally.Dropped) > 0 {
			add("refused settings", model+" went without "+strings.Join(tally.Dropped, ", "))
		}
	}
	if !a.isImport() {
		add("played", a.dates())
		add("seed", fmt.Sprint(d.Seed))
		add("cap on turns", fmt.Sprintf("%d utterances", d.MaxTurns))
		add("wording", describeWording(d.Wording))
		common := a.commonFacts()
		for _, g := range a.Groups {
			if a.kind == experiment.Tournament {
				add("in "+g.Name, a.describeSetup(g.Condition))
			} else {
				add("in "+g.Name, a.describeTreatment(g, common))
			}
		}
	}
	add("haggle", cmp.Or(a.Version, "version not recorded"))
	return t
}
