package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/terms"
)

// DesignError refuses a design that is not the stored one or an extension of it.
type DesignError struct {
	Path string
	// Differences has a line for each, such as "seed: was 1, now 2".
	Differences []string
}

func (e *DesignError) Error() string {
	return fmt.Sprintf("%s holds a different design:\n  %s\nA run can only gain repeats, conditions or scenarios. "+
		"Undo the change, or write to a new file.", e.Path, diff(e.Differences).firstFew())
}

// extend returns the design to store, which keeps the stored order of scenarios and conditions.
func extend(path string, stored, given experiment.Design) (experiment.Design, error) {
	var d diff
	if guest.IsServed(stored.Kind) || guest.IsServed(given.Kind) {
		d.compare("kind", stored.Kind, given.Kind)
	}
	takeUnplayed(&stored, given)
	if !hasReadText(stored) {
		stored.Labeler = given.Labeler
	}
	if err := takeIdleTexts(&stored, given); err != nil {
		return stored, err
	}
	settings := func(d experiment.Design) experiment.Design {
		d.Conditions, d.Scenarios, d.Games, d.Columns, d.Repeats, d.Prices = nil, nil, nil, nil, 0, nil
		d.Primary = experiment.Primary{}
		return d
	}
	d.compare("", settings(stored), settings(given))
	if given.Repeats < stored.Repeats && !guest.IsServed(given.Kind) {
		d.add("repeats: was %d, now %d", stored.Repeats, given.Repeats)
	}
	if len(given.Scenarios) < len(stored.Scenarios) {
		d.add("scenarios: were %d, now %d", len(stored.Scenarios), len(given.Scenarios))
	} else {
		idOf := func(s scenario.Scenario) string { return s.ID }
		added := compareByName(&d, "scenario", stored.Scenarios, given.Scenarios, idOf)
		stored.Scenarios = append(stored.Scenarios, added...)
		d.compareColumns(stored.Columns, given.Columns)
		d.compareGames(stored.Games, given.Games)
	}
	added := compareByName(&d, "condition", stored.Conditions, given.Conditions, func(c experiment.Condition) string {
		return c.Name
	})
	if len(d) > 0 {
		return stored, &DesignError{Path: path, Differences: d}
	}
	stored.Conditions, stored.Repeats = append(stored.Conditions, added...), given.Repeats
	stored.Columns, stored.Games = given.Columns, given.Games
	if stored.Prices == nil {
		stored.Prices = map[string]experiment.TokenPrice{}
	}
	maps.Copy(stored.Prices, given.Prices)
	return stored, nil
}

// hasReadText is false for a run of strategies, which can thus gain a model and a labeler for it.
func hasReadText(d experiment.Design) bool {
	isRead := func(s experiment.Side) bool { return s.Strategy == "" || s.Model != "" }
	speaksFreely := func(c experiment.Condition) bool { return isRead(c.Seller) || isRead(c.Buyer) }
	addsOpening := func(c experiment.Condition) bool { return c.Opening != nil && *c.Opening }
	hasOpening := d.Opening || slices.ContainsFunc(d.Conditions, addsOpening)
	mayReadOpening := hasOpening && d.Labeler != (experiment.Labeler{})
	return mayReadOpening || d.RelabelOf != "" || slices.ContainsFunc(d.Conditions, speaksFreely)
}

// takeUnplayed gives a stored design what is now asked for, where that changes no
// reply. A service tier changes only when one comes and what it costs.
func takeUnplayed(stored *experiment.Design, given experiment.Design) {
	stored.Name, stored.Kind, stored.Tables = given.Name, given.Kind, given.Tables
	if !isSamePrimary(stored.Primary, given.Primary) {
		stored.Primary = given.Primary
		stored.Primary.Late = true
	}
	stored.Labeler.Sampling.ServiceTier = given.Labeler.Sampling.ServiceTier
	takeScoring(stored.Questionnaire, given.Questionnaire)
	byName := make(map[string]*experiment.Condition, len(given.Conditions))
	for i, c := range given.Conditions {
		byName[c.Name] = &given.Conditions[i]
	}
	for i := range stored.Conditions {
		if was, now := &stored.Conditions[i], byName[stored.Conditions[i].Name]; now != nil {
			was.Seller.Sampling.ServiceTier = now.Seller.Sampling.ServiceTier
			was.Buyer.Sampling.ServiceTier = now.Buyer.Sampling.ServiceTier
			was.Critic.Sampling.ServiceTier = now.Critic.Sampling.ServiceTier
			was.Factors, was.Check = now.Factors, now.Check
			takeIdleOwnTexts(was, *now, *stored)
		}
	}
}

func isSamePrimary(a, b experiment.Primary) bool {
	return a.Measure == b.Measure && slices.Equal(a.Compare, b.Compare)
}

func takeScoring(stored, given *agent.Questionnaire) {
	if stored == nil || given == nil {
		return
	}
	for i := range min(len(stored.Items), len(given.Items)) {
		stored.Items[i].Reversed, stored.Items[i].Subscale = given.Items[i].Reversed, given.Items[i].Subscale
	}
}

type diff []string

func (d *diff) add(format string, args ...any) { *d = append(*d, fmt.Sprintf(format, args...)) }

func (d diff) firstFew() string {
	const most = 8
	if len(d) > most {
		d = append(slices.Clip(d[:most]), fmt.Sprintf("and %d more", len(d)-most))
	}
	return strings.Join(d, "\n  ")
}

// compareByName reports stored items that are gone or changed, and returns the new ones.
func compareByName[T any](d *diff, kind string, stored, given []T, name func(T) string) (added []T) {
	unmatched := make(map[string]int, len(given))
	for i, item := range given {
		unmatched[name(item)] = i
	}
	for _, was := range stored {
		if i, kept := unmatched[name(was)]; kept {
			d.compare(kind+" "+name(was), was, given[i])
		} else {
			d.add("%s %s: was there, now missing", kind, name(was))
		}
		delete(unmatched, name(was))
	}
	for _, i := range slices.Sorted(maps.Values(unmatched)) {
		added = append(added, given[i])
	}
	return added
}

func (d *diff) compareColumns(stored, given scenario.Columns) {
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		for _, id := range slices.Sorted(maps.Keys(stored[name])) {
			d.compare(fmt.Sprintf("$%s of scenario %s", name, id), stored[name][id], given[name][id])
		}
	}
}

func (d *diff) compareGames(stored, given map[string]*terms.Game) {
	for _, id := range slices.Sorted(maps.Keys(stored)) {
		if now := given[id]; now != nil {
			d.compare("game "+id, stored[id], now)
		}
	}
	if (len(stored) == 0) != (len(given) == 0) {
		d.add("games: were %d, now %d", len(stored), len(given))
	}
}

// compare goes by JSON, so that no field can be forgotten.
func (d *diff) compare(where string, was, now any) {
	before, _ := json.Marshal(was) // a valid design always encodes
	after, _ := json.Marshal(now)
	d.compareJSON(where, before, after)
}

func (d *diff) compareJSON(where string, was, now json.RawMessage) {
	if bytes.Equal(was, now) {
		return
	}
	var before, after map[string]json.RawMessage
	if json.Unmarshal(orEmpty(was), &before) != nil || json.Unmarshal(orEmpty(now), &after) != nil {
		common := 0
		for common < min(len(was), len(now)) && was[common] == now[common] {
			common++
		}
		d.add("%s: was %s, now %s", where, excerpt(was, common), excerpt(now, common))
		return
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		d.compareJSON(strings.TrimSpace(where+" "+key), before[key], after[key])
	}
}

func orEmpty(value json.RawMessage) json.RawMessage {
	if value == nil {
		return json.RawMessage("{}")
	}
	return value
}

// excerpt shows a value from just before the place where it starts to differ.
func excerpt(value json.RawMessage, at int) string {
	const width = 60
	switch from := max(0, at-width/3); {
	case value == nil:
		return "unset"
	case len(value) <= width:
		return string(value)
	default:
		return "…" + strings.ToValidUTF8(string(value[from:min(len(value), from+width)]), "") + "…"
	}
}
