package gym

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/hosting"
	"github.com/haggle/haggle/internal/play/protocol"
)

// frame is one message of the protocol, in either direction.
type frame[Data any] struct {
	Type string `json:"type"`
	Data Data   `json:"data"`
}

type failure struct {
	Message string `json:"message"`
	Code    string `json:"code"`
}

type state struct {
	EpisodeID *string `json:"episode_id"`
	StepCount int     `json:"step_count"`
}

func encode[Data stepResult | failure | state](kind string, data Data) []byte {
	encoded, _ := json.Marshal(frame[Data]{kind, data}) // every number in it is finite
	return encoded
}

func errorFrame(code string, err error) []byte { return encode("error", failure{err.Error(), code}) }

// admit counts a connection in, unless there are too many.
func (g *Gym) admit() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.isClosed || g.connections >= g.MostConnections {
		return false
	}
	g.connections++
	g.sessions.Add(1)
	return true
}

func (g *Gym) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.connections--
	g.sessions.Done()
}

// play answers one connection's frames in turn.
func (g *Gym) play(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := r.Context()
	if !g.admit() {
		full := fmt.Errorf("the server has its %d connections; --max-connections allows more", g.MostConnections)
		_ = conn.Write(ctx, websocket.MessageText, errorFrame("CAPACITY_REACHED", full)) // it is closed either way
		_ = conn.Close(websocket.StatusTryAgainLater, "too many connections")
		return
	}
	defer g.release()
	conn.SetReadLimit(hosting.LargestRequest)
	// Closing the connection ends a read or a write. That costs less than a context on each.
	defer context.AfterFunc(ctx, func() { _ = conn.CloseNow() })()
	idle := time.AfterFunc(g.Idle, func() { _ = conn.Close(websocket.StatusGoingAway, "idle for too long") })
	defer idle.Stop()

	s := session{gym: g}
	defer func() { s.episode.leave(ctx) }()
	for data := range g.frames(conn) {
		idle.Stop()
		reply := s.answer(ctx, data)
		if reply == nil {
			_ = conn.Close(websocket.StatusNormalClosure, "") // the client may have gone first
			return
		}
		idle.Reset(g.Idle)
		if conn.Write(context.Background(), websocket.MessageText, reply) != nil {
			return
		}
	}
}

// frames yields what a client sends, until the connection ends. Its pings are answered
// only while something reads, so beside a slow opponent the reading goes on apart.
func (g *Gym) frames(conn *websocket.Conn) iter.Seq[[]byte] {
	read := func(yield func([]byte) bool) {
		for {
			_, data, err := conn.Read(context.Background())
			if err != nil || !yield(data) {
				return
			}
		}
	}
	if !g.hasSlowOpponent {
		return read
	}
	return func(yield func([]byte) bool) {
		frames, done := make(chan []byte), make(chan struct{})
		defer close(done)
		go func() {
			defer close(frames)
			for data := range read {
				select {
				case frames <- data:
				case <-done:
					return
				}
			}
		}()
		for data := range frames {
			if !yield(data) {
				return
			}
		}
	}
}

// session is what one connection has played.
type session struct {
	gym     *Gym
	episode *episode
}

// answer returns the reply to a frame, or nil for one that closes the connection.
func (s *session) answer(ctx context.Context, data []byte) []byte {
	var f frame[json.RawMessage]
	if err := json.Unmarshal(data, &f); err != nil {
		return errorFrame("INVALID_JSON", err)
	}
	switch f.Type {
	case "reset":
		return s.reset(ctx, f.Data)
	case "step":
		if s.episode == nil || s.episode.isOver {
			return errorFrame("VALIDATION_ERROR", errors.New("no game is under way; send a reset"))
		}
		return observed(s.episode.step(ctx, f.Data))
	case "state":
		if s.episode == nil {
			return encode("state", state{})
		}
		return encode("state", state{new(s.episode.id()), s.episode.steps})
	case "close":
		return nil
	}
	return errorFrame("UNKNOWN_TYPE", fmt.Errorf("the type %.40q is none of reset, step, state, close", f.Type))
}

// reset ignores keywords that it does not know, as the protocol asks.
func (s *session) reset(ctx context.Context, data json.RawMessage) []byte {
	var asked struct {
		Seed  *int64 `json:"seed"`
		Split string `json:"split"`
	}
	if len(data) > 0 && json.Unmarshal(data, &asked) != nil {
		return errorFrame("VALIDATION_ERROR", errors.New(`a reset's "seed" is a whole number, and its "split" is text`))
	}
	asked.Split = cmp.Or(asked.Split, s.gym.Split)
	if err := s.gym.checkSplit(asked.Split); err != nil {
		return errorFrame("VALIDATION_ERROR", err)
	}
	s.episode.leave(ctx)
	next, result, err := s.gym.reset(ctx, *cmp.Or(asked.Seed, new(rand.Int64())), asked.Split)
	s.episode = next
	return observed(result, err)
}

// observed passes on no opponent's error, which could quote its brief.
func observed(result stepResult, err error) []byte {
	switch {
	case errors.Is(err, experiment.ErrBudget):
		return errorFrame("EXECUTION_ERROR", experiment.ErrBudget)
	case err != nil:
		return errorFrame("EXECUTION_ERROR", errors.New("the opponent failed; the server's terminal has the first cause"))
	}
	return encode("observation", result)
}

// id does not name the condition, which may say how the opponent plays.
func (e *episode) id() string { return protocol.GameID(e.gym.run.Design.Name, e.trial.String()) }
