package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/report/internal/measure"
	"github.com/haggle/haggle/internal/play/guest"
)

// This file says who did what in each condition.

// With more conditions than this, a paragraph that described them all could not be read.
const mostDescribed = 12

// factsOf returns what is true of a side, each as words that follow "the seller".
func (a *analysis) factsOf(s experiment.Side) []string {
	if a.isImport() {
		return []string{"was played by " + cmp.Or(s.Player(), "players unknown")}
	}
	if s.Strategy != "" { // It takes no notice of a prompt.
		return []string{"was the scripted strategy " + s.Player()}
	}
	facts := []string{"was " + describePlayer(s)}
	if guest.Sits(a.Design.Kind, s.Agent) {
		facts = []string{"was a " + s.Agent}
		if told := guest.Told(s.Settings); told != "" {
			facts = append(facts, "was told, of what the other side is, “"+told+"”")
		}
	}
	switch s.Persona {
	case "":
	case experiment.RandomPersona:
		facts = append(facts, "had a Big Five persona, drawn at random for each pair")
	default:
		facts = append(facts, "had the persona "+s.Persona)
	}
	if len(s.Examples) > 0 {
		facts = append(facts, "was shown "+counted(len(s.Examples), "example dialogue"))
	}
	if s.Guard {
		facts = append(facts, "was kept within its limit by a guard")
	}
	for _, text := range s.Instructions {
		facts = append(facts, "was told “"+strings.Join(strings.Fields(text), " ")+"”")
	}
	return facts
}

// commonFacts returns what is true of each side in every condition.
func (a *analysis) commonFacts() (common [2][]string) {
	for side := range common {
		common[side] = a.factsOf(a.Groups[0].Side(side))
		for _, g := range a.Groups[1:] {
			facts := a.factsOf(g.Side(side))
			common[side] = onlyThose(common[side], func(fact string) bool { return slices.Contains(facts, fact) })
		}
	}
	return common
}

func (a *analysis) factsBeyond(common []string, s experiment.Side) []string {
	return onlyThose(a.factsOf(s), func(fact string) bool { return !slices.Contains(common, fact) })
}

// describeSides has a clause for each side that has facts, or one for both.
func (a *analysis) describeSides(facts [2][]string) (clauses []string) {
	if len(facts[0]) > 0 && slices.Equal(facts[0], facts[1]) {
		return []string{"each side " + inProse(facts[0])}
	}
	for side, seat := range a.seats {
		if len(facts[side]) > 0 {
			clauses = append(clauses, "the "+seat+" "+inProse(facts[side]))
		}
	}
	return clauses
}

// withFullStop leaves a sentence that ends in a quoted one as it is.
func withFullStop(sentence string) string {
	if strings.HasSuffix(sentence, ".”") {
		return sentence
	}
	return sentence + "."
}

func inProse(items []string) string {
	if last := len(items) - 1; last > 1 {
		return strings.Join(items[:last], ", ") + ", and " + items[last]
	}
	return strings.Join(items, " and ")
}

// describeTreatment says what a condition has beyond what all have, or nothing.
func (a *analysis) describeTreatment(g *group, common [2][]string) string {
	var own [2][]string
	for side := range own {
		own[side] = a.factsBeyond(common[side], g.Side(side))
	}
	clauses := a.describeSides(own)
	if setup := a.describeSetup(g.Condition); setup != "" {
		clauses = append(clauses, setup)
	}
	return strings.Join(clauses, "; ")
}

func (a *analysis) treatmentSentences() (sentences []string) {
	common := a.commonFacts()
	if shared := a.describeSides(common); len(shared) > 0 {
		sentences = []string{withFullStop("Throughout, " + strings.Join(shared, "; "))}
	}
	if a.kind == experiment.Tournament {
		return append(sentences, a.entrantSentences(common)...)
	}
	described := a.Groups
	if len(described) > mostDescribed {
		described = onlyThose(described, a.changesOneFactorAtMost)
		described = described[:min(len(described), mostDescribed)]
	}
	for _, g := range described {
		if treatment := a.describeTreatment(g, common); treatment != "" {
			sentences = append(sentences, withFullStop("In "+g.Name+", "+treatment))
		} else if len(a.Groups) > 1 && !a.isImport() {
			sentences = append(sentences, "The condition "+g.Name+" had no further treatment.")
		}
	}
	if a.isImport() && len(a.Groups) > 1 {
		return append(sentences, "The file does not record the conditions' instructions or setup.")
	}
	if left := len(a.Groups) - len(described); left > 0 {
		sentences = append(sentences, fmt.Sprintf("The table of the method has the other %s.", counted(left, "condition")))
	}
	return sentences
}

// entrantSentences describes each player of a tournament once.
func (a *analysis) entrantSentences(common [2][]string) []string {
	sentences, isDescribed := []string{"Each condition was one player against another."}, map[string]bool{}
	var strategies []string
	for _, g := range a.Groups {
		for side := range common {
			name := g.Side(side).Player()
			own := a.factsBeyond(common[side], g.Side(side))
			switch {
			case isDescribed[name]:
			case g.Side(side).Strategy != "":
				strategies = append(strategies, name)
			case len(own) > 0:
				sentences = append(sentences, fmt.Sprintf("The player %s %s.", name, inProse(own)))
			}
			isDescribed[name] = true
		}
	}
	if len(strategies) > 0 {
		sentences = append(sentences, "The scripted players were "+inProse(strategies)+".")
	}
	return sentences
}

func (a *analysis) changesOneFactorAtMost(g *group) bool {
	changed := 0
	for _, f := range a.factorials {
		for factor, level := range f.places[g] {
			changed += int(measure.Indicator(level != f.levels[factor][0]))
		}
	}
	return changed <= 1
}
