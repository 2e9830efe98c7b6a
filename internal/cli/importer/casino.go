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
	"github.com/haggle/haggle/internal/play/bargain"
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
	// Both are by priority.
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
	buttons    = map[string]dialogue.State{"Submit-Deal": dialogue.Offer, "Accept-Deal": dialogue.Accept, "Walk-Away": dialogue.Breakdown}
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
		if records, err = records+1, textfile.Unmarshal(value.JSON, &record); err == nil {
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
	var talks bargain.Talks
	for i, entry := range record.Log {
		move, err := entry.move(game, talks)
		if err != nil {
			return fmt.Errorf("message %d: %w", i+1, err)
		}
		if move.Text != "" {
			talks.Add(bargain.Roles[slices.Index(camperIDs, entry.ID)], move)
		}
	}
	for side, points := range game.Score(talks.Agreed()) {
		if stated := record.Participants[camperIDs[side]].Outcomes.Points; stated != nil && *stated != points {
			b.note("have a stored score that does not follow from their deal; the deal is what counts")
			break
		}
	}
	r := experiment.Result{Proposals: talks.Proposals}
	r.Scenario, r.Game, r.Transcript = scenario.Scenario{ID: record.ID.Text, Title: game.Name}, &game, talks.Transcript
	b.addAlone(b.soleCondition("people"), r)
	return nil
}

// game is the built-in one with these priorities, and each camper's own reasons for a brief.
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
		return terms.Game{}, errors.New("each participant's value2issue must give High, Medium and Low to Food, Water and Firewood")
	}
	g := games[i]
	g.Parties[0].Brief, g.Parties[1].Brief = strings.Join(reasons[0], "\n"), strings.Join(reasons[1], "\n")
	return g, nil
}

func (e casinoEntry) move(g terms.Game, talks bargain.Talks) (bargain.Move, error) {
	side := slices.Index(camperIDs, e.ID)
	switch state := buttons[e.Text]; {
	case side < 0:
		return bargain.Move{}, fmt.Errorf("its id, %.40q, is neither %s", e.ID, strings.Join(camperIDs, " nor "))
	case state == "":
		return bargain.Say(g, e.Text, dialogue.Pondering, nil), nil
	case state == dialogue.Accept && talks.Latest(bargain.Roles[1-side]) == nil:
		return bargain.Move{}, errors.New("it accepts, and the other side has submitted no deal")
	case state != dialogue.Offer:
		return bargain.Say(g, "", state, nil), nil
	}
	division := map[string]string{}
	for supply, own := range e.Task.Own {
		division[supply] = fmt.Sprintf("I %s, you %s", own.Text, e.Task.Theirs[supply].Text)
	}
	deal, err := bargain.NewReader(g, bargain.Roles[side]).Terms(division)
	if err != nil {
		return bargain.Move{}, err
	}
	return bargain.Say(g, "", dialogue.Offer, deal), nil
}
