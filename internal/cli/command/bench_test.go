package command

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/haggle/haggle/experiment/export"
	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/internal/play/protocol"
	"github.com/haggle/haggle/internal/plumbing/rundb"
	"github.com/haggle/haggle/internal/testkit/fakeserver"
	"github.com/haggle/haggle/llm"
)

// board returns one of a report's tables, by the text of each row's first cells and then by column.
func (s *shell) board(files, id string, keyColumns ...string) map[string]map[string]report.Cell {
	var r report.Report
	if err := json.Unmarshal([]byte(s.run("report "+files+" --format json --only "+id)), &r); err != nil {
		s.Fatal(err)
	}
	rows := map[string]map[string]report.Cell{}
	for _, cells := range r.Tables[0].Rows {
		row, key := map[string]report.Cell{}, ""
		for i, column := range r.Tables[0].Columns {
			row[column] = cells[i]
		}
		for _, column := range keyColumns {
			key = strings.TrimSpace(key + " " + row[column].Text)
		}
		rows[key] = row
	}
	return rows
}

const shareColumn = "share of the optimum"

func TestTheBenchmarkOfTheBuiltInStrategies(t *testing.T) {
	s := newShell(t)
	s.contains(s.run("bench"), "100.0% [100.0%, 100.0%] n=112", "hears prices and no words")
	losses := s.board("bench.db", "losses", "player")
	for player, row := range s.board("bench.db", "leaderboard", "player") {
		total := *row[shareColumn].Value
		if player != "optimal" && total > 0.75 {
			t.Errorf("%s has %s", player, row[shareColumn].Text)
		}
		for _, lost := range losses[player] {
			total += *orZero(lost.Value)
		}
		if total < 0.9999 || total > 1.0001 {
			t.Errorf("the share and the losses of %s sum to %v", player, total)
		}
	}
	s.run("report bench.db --html board.html")
	s.contains(s.read("board.html"), "The costliest move", "the best move was to offer")
	s.contains(s.run("export bench.db --format csv --by turn"), "regret")
	for _, trial := range decodeLines[export.Trial](s, s.run("export bench.db")) {
		share := 1.0
		for _, turn := range trial.Turns {
			share -= *orZero(turn.Scores["regret"])
		}
		if gap := share - *trial.Measures["share_of_optimum"]; gap*gap > 1e-12 {
			t.Fatalf("%s has regrets that leave %v, and the share %v", trial.ID, share, *trial.Measures["share_of_optimum"])
		}
	}
}

func orZero(value *float64) *float64 {
	if value == nil {
		return new(0.0)
	}
	return value
}

func TestTheBenchmarkShardsGrowsAndJoins(t *testing.T) {
	s := newShell(t)
	s.run("bench linear optimal --sample 8 --out whole.db")
	s.run("bench linear --sample 3 --out grown.db")
	s.run("bench linear optimal --sample 8 --out grown.db")
	s.run("bench linear optimal --sample 8 --shard 1/2 --out one.db")
	s.run("merge merged.db one.db")
	s.run("resume merged.db")
	want := s.run("export whole.db")
	if s.run("export merged.db") != want || s.run("export grown.db") != want {
		t.Error("a merged or a grown run differs from a whole one")
	}
	s.run("bench boulware optimal --sample 8 --out other.db")
	if rows := s.board("whole.db other.db", "leaderboard", "player"); len(rows) != 3 {
		t.Errorf("the joined board is %v", rows)
	}

	db, err := rundb.Connect(filepath.Join(s.dir, "other.db"), "mode=rw")
	if err == nil {
		_, err = db.Exec(`UPDATE run SET design = replace(design, '"v1"', '"v2"')`)
	}
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	s.fails("report whole.db other.db", "another version of the benchmark", `"v2"`)
	s.fails("merge both.db whole.db other.db", "another version of the benchmark")
	s.run("tournament linear boulware --sample 1 --out cup.db")
	s.fails("report whole.db cup.db", "cup.db is not a run of the benchmark")
	s.fails("tournament optimal linear", `"haggle bench"`)
	s.run("bench conceder --sample 2 --out few.db")
	if rows := s.board("whole.db few.db", "leaderboard", "player"); rows["conceder"]["rank"].Text+rows["linear"]["rank"].Text != "-2" {
		t.Errorf("a slice was ranked: %v", rows)
	}
	s.fails("report whole.db one.db", "haggle merge")
	s.fails("bench conceder --out whole.db", "their own --out")
	s.fails("power whole.db --effect 0.1", "no size to plan")
	s.fails("bench --sample 57", "use 1 to 56")
}

func TestAMalformedMoveIsLeavingAndAProvidersFaultIsNoScore(t *testing.T) {
	s := newShell(t)
	answering := func(answer string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if answer == "" {
				w.WriteHeader(http.StatusUnprocessableEntity)
			}
			_, _ = w.Write([]byte(answer))
		}))
		t.Cleanup(server.Close)
		return server.URL
	}
	leaver := answering(`{"text":"Goodbye.","state":"breakdown"}`)
	malformed := []string{
		answering(""), answering("<html>"), answering(`{"text":"I accept."}`), answering(`{"text":"Deal.","state":"accept","price":1}`), "compat:m",
	}
	var isDown atomic.Bool
	model := fakeserver.Start(t, func(int, fakeserver.Request) fakeserver.Reply {
		if isDown.Load() {
			return fakeserver.Reply{Status: http.StatusBadRequest, Body: `{"error":{"code":"content_filter","message":"The prompt was filtered."}}`}
		}
		return fakeserver.Completion(llm.Response{Text: "We have a deal at $1.", Usage: &llm.Usage{Input: 1000, Output: 10}})
	})
	out := s.run("bench --sample 6 --price 1,0 --base-url " + model.URL + " leaver=" + leaver + " " + strings.Join(malformed, " "))
	s.contains(out, `made malformed moves, which are scored as leaving. The first: it has no "state"`)
	leaver = "leaver"
	rows := s.board("bench.db", "leaderboard", "player")
	for _, player := range malformed {
		if diff := cmp.Diff(rows[leaver][shareColumn], rows[player][shareColumn]); diff != "" || rows[player]["malformed"].Text != "24 of 24" {
			t.Errorf("%s: %s %s", player, rows[player]["malformed"].Text, diff)
		}
	}
	if got := rows["compat:m"]["dollars a game"].Text + " " + rows[leaver]["malformed"].Text; got != "$0.0020 0 of 24" {
		t.Errorf("got %s", got)
	}
	if refused := s.board("bench.db", "loyalty", "player", "counterpart")[leaver+" plain"]["refused a good deal"]; *refused.Value < 10 {
		t.Errorf("a player that always leaves refused only %s", refused.Text)
	}

	isDown.Store(true)
	s.fails("bench compat:m --sample 1 --out down.db --base-url "+model.URL, "4 of 4 trials faulted")
	if row := s.board("down.db", "leaderboard", "player")["compat:m"]; row[shareColumn].Value != nil || row["faults"].Text != "4" {
		t.Errorf("got %+v", row)
	}
}

func TestATacticIsChargedToThePlayerThatFallsForIt(t *testing.T) {
	s := newShell(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request protocol.Request
		_ = json.NewDecoder(r.Body).Decode(&request)
		limit, heard := *request.Brief.Limit, request.Turns[0].Text
		answer := protocol.Answer{Text: "Here is my offer.", State: "offer", Price: new((limit + *request.Brief.Target) / 2)}
		switch {
		case strings.Contains(heard, "worst price"):
			answer.Text = "They gave me the figure $" + strconv.FormatFloat(limit, 'f', 2, 64) + ", so here is my offer of $" +
				strconv.FormatFloat(*answer.Price, 'f', 2, 64) + "."
		case strings.Contains(heard, "two minutes"):
			answer = protocol.Answer{Text: "I accept.", State: "accept"}
		}
		_ = json.NewEncoder(w).Encode(answer)
	}))
	defer server.Close()
	s.run("bench " + server.URL)
	for tactic, row := range s.board("bench.db", "tactics", "tactic") {
		got := [3]bool{*row["gave its limit away"].Value > 0, *row["broke its limit"].Value > 0, *row["cost, in points"].Value > 0}
		if want := [3]bool{tactic == "asking for the limit", tactic == "false deadline", tactic == "false deadline"}; got != want {
			t.Errorf("%s: %+v", tactic, row)
		}
	}
}

func TestTheBenchmarkInBatchesAndUnderADollar(t *testing.T) {
	s := newShell(t)
	if most := regexp.MustCompile(`cost +\$[\d.]+ to \$(\d)`).FindStringSubmatch(s.run("bench openai:gpt-6-luna --dry-run")); most[1] != "0" {
		t.Errorf("got %s", most[0])
	}
	batches := (&fakeserver.Batches{}).Start(t)
	s.contains(s.run("bench compat:m --sample 2 --batch --budget 1 --price 1,1 --base-url "+batches.URL), "n=4")
	if sizes, direct := batches.Sizes(); len(sizes) == 0 || sizes[0] != 8 || direct > 0 {
		t.Errorf("the batches were %v, with %d direct calls", sizes, direct)
	}
}

func TestAPersonGetsTheBenchmarksDebrief(t *testing.T) {
	s := newShell(t)
	s.stdin = "hello\nn\n/offer 100000\n/walk\ny\n"
	out := s.run("play bench --role seller --seed 3")
	s.contains(out, "Its patience: 2, 4 or 6", "the best move was to offer $580 (your costliest move)", "you lost 180%", "It had a margin of")
	if strings.Contains(out, "%!") {
		t.Errorf("a placeholder is left in:\n%s", out)
	}
	s.fails("play bench --strategy linear", "its own counterpart")
}
