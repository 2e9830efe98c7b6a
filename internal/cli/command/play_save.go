package command

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/internal/cli/practice"
	"github.com/haggle/haggle/internal/plumbing/outfile"
)

var savedPractice = outfile.Kind{Name: "a file of saved negotiations",
	Start: regexp.MustCompile(`^\x{feff}?\{"id": ?"[^"]*", ?"currency":[^[{]*"turns": ?\[`)}

// checkSave finds out now, and not after the negotiation, whether it can be saved.
func (c *playCommand) checkSave() (outfile.Target, error) {
	read := []string{c.Listings}
	texts, _ := os.ReadDir(c.Wording) // there may be no such folder
	for _, text := range texts {
		if strings.EqualFold(filepath.Ext(text.Name()), ".txt") {
			read = append(read, filepath.Join(c.Wording, text.Name()))
		}
	}
	target, err := outfile.Rules{Force: c.Force, Inputs: read}.Check(c.Save, savedPractice)
	if err != nil {
		return target, err
	}
	return target, target.Append(nil)
}

func (c *playCommand) trial(
	p *practice.Practice, answers *[dialogue.SurveyItems]int, bill experiment.Bill,
) (export.Trial, error) {
	result := p.Result()
	person, opponent := experiment.Side{Strategy: "person"}, experiment.Side{Strategy: c.Strategy, Model: c.Model}
	condition := experiment.Condition{Name: "play", Seller: opponent, Buyer: person}
	result.Key = experiment.Key{Condition: "play", ScenarioID: result.Scenario.ID, Repeat: 1}
	result.Bill, result.BuyerSurvey = bill, answers
	if p.Role == dialogue.Seller {
		condition.Seller, condition.Buyer = person, opponent
		result.SellerSurvey, result.BuyerSurvey = answers, nil
	}
	var trial export.Trial
	only := func(yield func(experiment.Result, error) bool) { yield(result, nil) }
	for converted, err := range export.Trials(experiment.Design{Conditions: []experiment.Condition{condition}}, only) {
		if err != nil {
			return trial, err
		}
		trial = converted
	}
	trial.ID = fmt.Sprintf("play/%s/%s", result.Scenario.ID, time.Now().UTC().Format("20060102T150405Z"))
	return trial, nil
}
