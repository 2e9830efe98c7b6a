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
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/prompt"
)

func (a *analysis) labelling() Table {
	if models, _ := a.players(); len(models) == 0 {
		return Table{}
	}
	var flags []agent.Flag
	for _, g := range a.Groups {
		flags = slices.AppendSeq(flags, maps.Keys(g.Flags))
	}
	slices.Sort(flags)
	flags = slices.Compact(flags)
	columns := []string{"declared", "by rules", "by model", "unsure", "unsure deals", "unsure breakdowns"}
	own := a.Design.Labeler.Name
	if own != "" {
		columns = append(columns, "by "+own)
	}
	for _, flag := range flags {
		columns = append(columns, string(flag))
	}
	return a.byCondition("labelling", "How the turns were read", columns, func(g *group) []Cell {
		cells := []Cell{count(g.Labelers["speaker"]), count(g.Labelers["rules"] + g.Labelers["earlier rules"]),
			count(g.Labelers["model"]),
			count(g.Unsure), count(g.Readings.UnsureDeals), count(g.Readings.UnsureBreakdowns)}
		if own != "" {
			cells = append(cells, count(g.Labelers[own]))
		}
		for _, flag := range flags {
			cells = append(cells, count(g.Flags[flag]))
		}
		return cells
	})
}

func (a *analysis) faults() Table {
	causes := map[string]int{}
	for _, g := range a.Groups {
		for fault, n := range g.Faults {
			if rest, numbered := strings.CutPrefix(fault, "turn "); numbered {
				_, fault, _ = strings.Cut(rest, ": ")
			}
			causes[fmt.Sprintf("%.160s", fault)] += n
		}
	}
	t := Table{ID: "faults", Title: "Commonest faults", Columns: []string{"cause", "trials"}}
	for _, cause := range slices.SortedFunc(maps.Keys(causes), func(x, y string) int {
		return cmp.Or(causes[y]-causes[x], cmp.Compare(x, y))
	}) {
		if len(t.Rows) < 10 {
			t.Rows = append(t.Rows, []Cell{words(cause), count(causes[cause])})
		}
	}
	return t
}

func describeSampling(s llm.Sampling) string {
	extra := s.ExtraBody
	s.ExtraBody = ""
	settings, _ := json.Marshal(s) // validated numbers always encode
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
	encoded, _ := json.Marshal(texts) // strings always encode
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

func (a *analysis) method() Table {
	d, t := a.Design, Table{ID: "method", Title: "Method", Columns: []string{"what", "value"}}
	add := func(what, format string, args ...any) {
		row := []Cell{words(what), words(fmt.Sprintf(format, args...))}
		if !slices.ContainsFunc(t.Rows, func(known []Cell) bool { return slices.Equal(known, row) }) {
			t.Rows = append(t.Rows, row)
		}
	}
	add("study", "%s: %d conditions × %d scenarios × %d repeats", d.Name, len(d.Conditions), len(d.Scenarios),
		d.Repeats)
	for side, role := range measure.Roles {
		for _, g := range a.Groups {
			if s := g.Side(side); s.Strategy != "" {
				add(string(role), "scripted, %s", s.Player())
			} else if s.Agent != "" {
				add(string(role), "%s", describeOwn(s.Agent, s.Settings, s.Model, s.Sampling))
			} else {
				add(string(role), "%s (%s)", s.Model, describeSampling(s.Sampling))
			}
		}
	}
	if l := d.Labeler; l.Name != "" {
		add("labeler", "%s", describeOwn(l.Name, l.Settings, l.Model, l.Sampling))
	} else if l.Model != "" {
		add("labeler", "%s, with %s (%s)", d.Labeler.Kind, d.Labeler.Model, describeSampling(d.Labeler.Sampling))
	} else {
		add("labeler", "rules")
	}
	if used, _ := a.rulesUsed(); used != "" {
		add("rules", "%s", used)
	}
	for _, model := range slices.Sorted(maps.Keys(a.Bill)) {
		if tally := a.Bill[model]; len(tally.Reported) > 0 {
			add("server's name", "%s answered as %s", model, strings.Join(tally.Reported, ", "))
		}
		if tally := a.Bill[model]; len(tally.Dropped) > 0 {
			add("refused settings", "%s went without %s", model, strings.Join(tally.Dropped, ", "))
		}
	}
	add("seed", "%d", d.Seed)
	add("cap on turns", "%d utterances", d.MaxTurns)
	add("wording", "%s", describeWording(d.Wording))
	for _, g := range a.Groups {
		if changes := describeGame(g.Condition); changes != "" {
			t.Rows = append(t.Rows, []Cell{words("in " + g.Name), words(changes)})
		}
	}
	add("haggle", "%s", cmp.Or(a.Version, "version not recorded"))
	return t
}
