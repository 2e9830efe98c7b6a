// Package trainee is a client of the OpenEnv protocol, for tests and benchmarks.
package trainee

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/coder/websocket"
)

// Client is one connection.
type Client struct {
	testing.TB
	Conn *websocket.Conn
}

// Dial connects to a server, until the test ends.
func Dial(t testing.TB, url string) *Client {
	conn, _, err := websocket.Dial(t.Context(), url+"/ws", nil)
	if err != nil {
		t.Fatal(err)
	}
	conn.SetReadLimit(1 << 20)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &Client{t, conn}
}

// Reply has the fields of every kind of reply.
type Reply struct {
	Observation Observation
	Reward      *float64
	Done        bool
	// An error has these two.
	Code, Message string
	StepCount     int `json:"step_count"`
}

// Observation is haggle's.
type Observation struct {
	Prompt, Role, End, Problem string
	Limit, Target              float64
	TurnsLeft                  int `json:"turns_left"`
	Heard                      struct {
		Act, Message string
		Price        float64
		Terms        map[string]string
	}
	Parts struct{ Share, Penalty, Gain float64 } `json:"reward_parts"`
}

// Exchange sends a frame, and returns the reply as it came. It is nil if the connection has ended.
func (c *Client) Exchange(frame []byte) []byte {
	_ = c.Conn.Write(context.Background(), websocket.MessageText, frame) // a reply may be waiting even so
	_, data, _ := c.Conn.Read(context.Background())
	return data
}

// Send sends a frame. If the connection has ended, the reply has the code CLOSED.
func (c *Client) Send(frame string) Reply {
	var reply struct{ Data Reply }
	if err := json.Unmarshal(c.Exchange([]byte(frame)), &reply); err != nil {
		return Reply{Code: "CLOSED", Done: true}
	}
	return reply.Data
}

// Reset begins the game of a seed.
func (c *Client) Reset(seed int) Reply {
	return c.Send(fmt.Sprintf(`{"type":"reset","data":{"seed":%d}}`, seed))
}

// Step sends an action, which is JSON.
func (c *Client) Step(action string) Reply { return c.Send(`{"type":"step","data":` + action + `}`) }

// Policy gives an action from the reset's observation and the latest one.
type Policy func(first, latest Observation) string

// Play plays the game of a seed, and returns its last reply.
func (c *Client) Play(seed int, policy Policy) Reply {
	reply := c.Reset(seed)
	for first := reply.Observation; !reply.Done && reply.Code == ""; {
		reply = c.Step(policy(first, reply.Observation))
	}
	if reply.Code != "" {
		c.Errorf("seed %d: %s: %s", seed, reply.Code, reply.Message)
		reply.Reward = new(0.0)
	}
	return reply
}

// Offer returns the action of offering a price.
func Offer(price float64) string { return fmt.Sprintf(`{"act":"offer","price":%.2f}`, price) }
