package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/plumbing/rundb"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/persona"
	"github.com/haggle/haggle/terms"
)

// resultRow is the JSON in trials.result.
type resultRow struct {
	SellerPersona persona.Persona `json:"seller_persona,omitzero"`
	BuyerPersona  persona.Persona `json:"buyer_persona,omitzero"`
	agent.Record
	SellerSurvey *[dialogue.SurveyItems]int `json:"seller_survey,omitempty"`
	BuyerSurvey  *[dialogue.SurveyItems]int `json:"buyer_survey,omitempty"`
	Fault        string                     `json:"fault,omitempty"`
	Bill         experiment.Bill            `json:"bill,omitempty"`
	// RulesVersion is absent for version 1.
	RulesVersion int `json:"rules_version,omitempty"`

	// Scenario is there only if the condition has moved its prices.
	Scenario        *scenario.Scenario `json:"scenario,omitempty"`
	Advice          []string           `json:"advice,omitempty"`
	SellerDelayCost dialogue.Money     `json:"seller_delay_cost_minor,omitempty"`
	BuyerDelayCost  dialogue.Money     `json:"buyer_delay_cost_minor,omitempty"`
	Unforked        bool               `json:"unforked,omitempty"`

	SellerAnswers []*int         `json:"seller_answers,omitempty"`
	BuyerAnswers  []*int         `json:"buyer_answers,omitempty"`
	StatedEnd     dialogue.End   `json:"stated_end,omitempty"`
	StatedDeal    dialogue.Price `json:"stated_deal_minor,omitzero"`
	Participant   string         `json:"participant,omitempty"`

	// BATNAs is set only if the condition has moved the game's BATNAs.
	BATNAs *[2]float64 `json:"batnas,omitempty"`
	// Proposals are in format 2 alone, whose turns have no terms.
	Proposals map[int]terms.Deal `json:"proposals,omitempty"`
}

func rowOf(r experiment.Result, x index, p place) resultRow {
	listing, game := x.design.Scenarios[p.scenario], x.design.Games[r.ScenarioID]
	r.Transcript = issues.WithProposals(r.Transcript, r.Proposals)
	row := resultRow{
		SellerPersona: r.SellerPersona, BuyerPersona: r.BuyerPersona, Record: r.Record,
		SellerSurvey: r.SellerSurvey, BuyerSurvey: r.BuyerSurvey,
		Fault: r.Fault, Bill: r.Bill, RulesVersion: r.RulesVersion,
		Advice: r.Advice, SellerDelayCost: r.SellerDelayCost, BuyerDelayCost: r.BuyerDelayCost, Unforked: r.Unforked,
		SellerAnswers: r.SellerAnswers, BuyerAnswers: r.BuyerAnswers, StatedEnd: r.Stated.End, StatedDeal: r.Stated.Deal,
		Participant: r.Participant,
	}
	if isMoved := r.Scenario != listing && r.Scenario.ID == listing.ID; isMoved {
		row.Scenario = &r.Scenario
	}
	if game != nil && r.Game != nil && r.Game.Score(nil) != game.Score(nil) {
		row.BATNAs = new(r.Game.Score(nil))
	}
	return row
}

func (row resultRow) result(x index, p place) experiment.Result {
	key, listing := x.key(p), &x.design.Scenarios[p.scenario]
	game := x.design.Games[key.ScenarioID]
	if game != nil && row.BATNAs != nil {
		game = new(*game)
		game.Parties[0].BATNA, game.Parties[1].BATNA = row.BATNAs[0], row.BATNAs[1]
	}
	row.Transcript = issues.WithProposals(row.Transcript, row.Proposals)
	return experiment.Result{
		Trial: experiment.Trial{
			Key: key, Scenario: *cmp.Or(row.Scenario, listing), Game: game,
			SellerPersona: row.SellerPersona, BuyerPersona: row.BuyerPersona,
		},
		Record: row.Record, SellerSurvey: row.SellerSurvey, BuyerSurvey: row.BuyerSurvey,
		Fault: row.Fault, Bill: row.Bill, RulesVersion: cmp.Or(row.RulesVersion, 1),
		Advice: row.Advice, SellerDelayCost: row.SellerDelayCost, BuyerDelayCost: row.BuyerDelayCost,
		Unforked: row.Unforked, SellerAnswers: row.SellerAnswers, BuyerAnswers: row.BuyerAnswers,
		Stated: dialogue.Outcome{End: row.StatedEnd, Deal: row.StatedDeal}, Proposals: issues.Proposals(row.Transcript),
		Participant: row.Participant,
	}
}

// callRow is the JSON in calls.call.
type callRow struct {
	Seq       int          `json:"-"`
	Purpose   string       `json:"purpose"`
	Model     string       `json:"model"`
	Request   string       `json:"request"`
	Response  llm.Response `json:"response"`
	Error     string       `json:"error,omitempty"`
	Bound     llm.Usage    `json:"bound,omitzero"`
	Discarded bool         `json:"discarded,omitempty"`
	Batch     string       `json:"batch,omitempty"`
}

// place is a trial's key in the tables.
type place struct{ repeat, scenario, condition int }

// index turns keys into places and back.
type index struct {
	design                *experiment.Design
	scenarios, conditions map[string]int
}

func newIndex(d *experiment.Design) index {
	x := index{d, make(map[string]int, len(d.Scenarios)), map[string]int{}}
	for i, s := range d.Scenarios {
		x.scenarios[s.ID] = i
	}
	for i, c := range d.Conditions {
		x.conditions[c.Name] = i
	}
	return x
}

func (x index) place(key experiment.Key) (place, error) {
	scenario, knownScenario := x.scenarios[key.ScenarioID]
	condition, knownCondition := x.conditions[key.Condition]
	if p := (place{key.Repeat, scenario, condition}); knownScenario && knownCondition && x.holds(p) {
		return p, nil
	}
	return place{}, fmt.Errorf("trial %s is not in the run's design", key)
}

func (x index) holds(p place) bool {
	lastRepeat := x.design.Repeats
	if guest.IsServed(x.design.Kind) {
		lastRepeat = math.MaxInt32
	}
	return p.repeat >= 1 && p.repeat <= lastRepeat &&
		p.scenario >= 0 && p.scenario < len(x.design.Scenarios) &&
		p.condition >= 0 && p.condition < len(x.design.Conditions)
}

// size counts the trials of the whole design, even in a shard.
func (x index) size() int {
	return x.design.Repeats * len(x.design.Scenarios) * len(x.design.Conditions)
}

// ordinal numbers the design's trials from 0.
func (x index) ordinal(p place) int {
	return ((p.repeat-1)*len(x.design.Scenarios)+p.scenario)*len(x.design.Conditions) + p.condition
}

func (x index) at(ordinal int) place {
	conditions, scenarios := len(x.design.Conditions), len(x.design.Scenarios)
	return place{ordinal/conditions/scenarios + 1, ordinal / conditions % scenarios, ordinal % conditions}
}

func (x index) key(p place) experiment.Key {
	condition, scenario := &x.design.Conditions[p.condition], &x.design.Scenarios[p.scenario]
	return experiment.Key{Condition: condition.Name, ScenarioID: scenario.ID, Repeat: p.repeat}
}

func readDesign(db rundb.Querier) (d experiment.Design, version string, err error) {
	var data []byte
	if err := db.QueryRow("SELECT design, version FROM run").Scan(&data, &version); err != nil {
		return d, "", err
	}
	d, err = decodeDesign(data)
	return d, version, err
}

const atPlace = "repeat = ? AND scenario = ? AND condition = ?"

// readCalls passes over a call that cannot be read, which a resume then makes again.
func readCalls(db rundb.Querier, p place) (calls []experiment.Call, err error) {
	err = rundb.Each(db, func(rows *sql.Rows) error {
		var row callRow
		var data []byte
		if rows.Scan(&row.Seq, &data) == nil && json.Unmarshal(data, &row) == nil {
			calls = append(calls, experiment.Call(row))
		}
		return nil
	}, "SELECT seq, call FROM calls WHERE "+atPlace+" ORDER BY seq", p.repeat, p.scenario, p.condition)
	return calls, err
}
