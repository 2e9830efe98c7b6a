package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/plumbing/table"
	"github.com/haggle/haggle/internal/plumbing/textfile"
	"github.com/haggle/haggle/terms"
)

// casinoRecord is a dialogue of CaSiNo (Chawla et al. 2021), whose people played the campsite game.
type casinoRecord struct {
	ID           table.Cell        `json:"dialogue_id"`
	Log          []casinoEntry     `json:"chat_logs"`
	Participants map[string]camper `json:"participant_info"`
}

type camper struct {
	// Supplies and Reasons are keyed by priority.
	Supplies map[string]string `json:"value2issue"`
	Reasons  map[string]string `json:"value2reason"`
	Outcomes struct {
		Points *float64 `json:"points_scored"`
	}
}

type casinoEntry struct {
	ID, Text string
	// "You" is whoever submits.
	Task struct {
		Own    map[string]table.Cell `json:"issue2youget"`
		Theirs map[string]table.Cell `json:"issue2theyget"`
	} `json:"task_data"`
}

var (
	camperIDs  = []string{"mturk_agent_1", "mturk_agent_2"}
	priorities = []string{"High", "Medium", "Low"}
	buttons    = map[string]dialogue.State{
		"Submit-Deal": dialogue.Offer, "Accept-Deal": dialogue.Accept, "Walk-Away": dialogue.Breakdown,
	}
)

func (b *builder) readCaSiNo(ctx context.Context, source io.ReadSeeker) error {
	text, err := textfile.Open(source, textfile.Options{Limit: MaxFile, Encoding: b.Encoding, Warn: b.Warn})
	if err != nil {
		return err
	}
	games, records := terms.Campsite(), 0
	for value, err := range textfile.Values(text, textfile.MaxRow) {
		if err != nil {
			return err
		}
		var record casinoRecord
		records++
		err = textfile.Unmarshal(value.JSON, &record)
		if err == nil {
			err = b.addCampers(record, games)
		}
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return fmt.Errorf("record %d: %w", records, err)
		}
	}
	return nil
}

func (b *builder) addCampers(record casinoRecord, games []terms.Game) error {
	game, err := record.game(games)
	if err != nil {
		return err
	}
	var talks dialogue.Transcript
	for i, entry := range record.Log {
		turn, err := entry.turn(game, talks)
		if err != nil {
			return fmt.Errorf("message %d: %w", i+1, err)
		}
		if turn.Text != "" {
			talks.Turns = append(talks.Turns, turn) // a camper may speak twice running
		}
	}
	for side, points := range game.Score(talks.AgreedTerms()) {
		if stated := record.Participants[camperIDs[side]].Outcomes.Points; stated != nil && *stated != points {
			b.note("have a stored score that does not follow from their deal; the deal is what counts")
			break
		}
	}
	r := experiment.Result{Proposals: issues.Proposals(talks)}
	r.Scenario, r.Game, r.Transcript = scenario.Scenario{ID: record.ID.Text, Title: game.Name}, &game, talks
	b.addAlone(b.soleCondition("people"), r)
	return nil
}

// game returns the built-in game with these priorities, and with each camper's own reasons as a brief.
func (r casinoRecord) game(games []terms.Game) (terms.Game, error) {
	var orders, reasons [2][]string
	for side, id := range camperIDs {
		for _, priority := range priorities {
			supply := strings.ToLower(r.Participants[id].Supplies[priority])
			orders[side] = append(orders[side], supply)
			if reason := strings.TrimSpace(r.Participants[id].Reasons[priority]); reason != "" {
				reasons[side] = append(reasons[side], supply+": "+reason)
			}
		}
	}
	name := strings.Join(orders[0], "-") + " vs " + strings.Join(orders[1], "-")
	i := slices.IndexFunc(games, func(g terms.Game) bool { return g.Name == name })
	if i < 0 {
		return terms.Game{}, errors.New("each participant's value2issue must give High, Medium and Low " +
			"to Food, Water and Firewood")
	}
	g := games[i]
	g.Parties[0].Brief, g.Parties[1].Brief = strings.Join(reasons[0], "\n"), strings.Join(reasons[1], "\n")
	return g, nil
}

func (e casinoEntry) turn(g terms.Game, talks dialogue.Transcript) (dialogue.Turn, error) {
	side := slices.Index(camperIDs, e.ID)
	if side < 0 {
		return dialogue.Turn{}, fmt.Errorf("its id, %.40q, is neither %s", e.ID, strings.Join(camperIDs, " nor "))
	}
	role := issues.Roles[side]
	switch state := buttons[e.Text]; {
	case state == "":
		return issues.Say(g, role, e.Text, dialogue.Act{State: dialogue.Pondering}), nil
	case state == dialogue.Accept && talks.LatestProposal(role.Other()) == nil:
		return dialogue.Turn{}, errors.New("it accepts, and the other side has submitted no deal")
	case state != dialogue.Offer:
		return issues.Say(g, role, "", dialogue.Act{State: state}), nil
	}
	division := map[string]string{}
	for supply, own := range e.Task.Own {
		division[supply] = fmt.Sprintf("I %s, you %s", own.Text, e.Task.Theirs[supply].Text)
	}
	deal, err := issues.NewReader(g, role).Terms(division)
	return issues.Say(g, role, "", dialogue.ProposalOf(deal)), err
}
