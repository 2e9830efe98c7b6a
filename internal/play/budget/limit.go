package budget

import (
	"errors"
	"net/http"
	"regexp"
	"sync"

	"github.com/haggle/haggle/llm"
)

// A cap on cost needs a limit on each reply, and that limit must not show in any
// result. So it follows the replies seen, and gives way whenever it is in the way.
const (
	// firstLimit holds until a model has given enoughReplies.
	firstLimit    = 1024
	enoughReplies = 20
	leastLimit    = 128
	// No model writes more than this, so a reply cut here was cut by the model's own limit.
	greatestLimit = 1 << 17
	// After a cut, the next attempt has this many times the room.
	limitGrowth = 4
	// One runaway reply is forgotten after one or two spans of this many.
	repliesASpan = 500
	// A reply limited to fewer tokens than this would only be cut off and thrown away.
	shortestUsefulReply = 64
)

// replyLengths follows how long one model's replies are, in tokens.
type replyLengths struct {
	mu                 sync.Mutex
	seen               int
	thisSpan, lastSpan int // the longest in each
}

// recall starts from the replies that the run has had already.
func (l *replyLengths) recall(earlier Tally) {
	if earlier.LongestReply > 0 {
		l.seen, l.lastSpan = min(earlier.Calls-earlier.Uncounted, enoughReplies), earlier.LongestReply
	}
}

func (l *replyLengths) add(tokens int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.seen++
	if l.seen%repliesASpan == 0 {
		l.lastSpan, l.thisSpan = l.thisSpan, 0
	}
	l.thisSpan = max(l.thisSpan, tokens)
}

// expect returns the longest recent reply, and a limit that few will reach.
func (l *replyLengths) expect() (longest, limit int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	longest, limit = max(l.thisSpan, l.lastSpan), leastLimit
	if l.seen < enoughReplies {
		limit = firstLimit
	}
	return longest, min(max(limit, 2*longest), greatestLimit)
}

// lengthOf returns a reply's tokens or, where they were not counted, its bytes, which are no fewer.
func lengthOf(resp llm.Response) int {
	if resp.Usage != nil {
		return resp.Usage.Output
	}
	return len(resp.Text) + len(resp.Reasoning)
}

// Limit is our limit on one request, over its attempts.
type Limit struct {
	// atLeast is raised when a reply is cut.
	atLeast int
	// refused is a limit that the server had no room for. It bounds the reply without being sent.
	refused int
}

// errLimitInTheWay asks for another attempt, with the limit as it now stands.
var errLimitInTheWay = errors.New("our token limit was in the way")

// giveWay reports whether the limit that we sent spoiled an attempt, and if so changes it.
func (l *Limit) giveWay(sent int, resp llm.Response, err error) bool {
	switch {
	case noRoomFor(err):
		l.refused = sent
	case cutAt(sent, resp, err) && sent < greatestLimit:
		l.atLeast = min(limitGrowth*sent, greatestLimit)
	default:
		return false
	}
	return true
}

func ranOutOfRoom(resp llm.Response, err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	return resp.Truncated || ok && failure.Kind == llm.OutOfRoom
}

// cutAt tells a cut by our limit from one by the server's own, which comes well short of it.
func cutAt(limit int, resp llm.Response, err error) bool {
	length := lengthOf(resp)
	return ranOutOfRoom(resp, err) && (length == 0 || length > limit/2)
}

var limitTooHigh = regexp.MustCompile(
	`(?i)max_(completion_|output_)?tokens.{0,80}(too large|at most|maximum|less than|exceed|range)`)

// noRoomFor reports a request refused because the model's context, or its own
// limit, is smaller than ours. A 413 may be about tokens a minute instead.
func noRoomFor(err error) bool {
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || failure.Status == 0 || failure.Status == http.StatusRequestEntityTooLarge {
		return false
	}
	return failure.Kind == llm.Overflow || failure.Kind == llm.BadRequest && limitTooHigh.MatchString(failure.Message)
}
