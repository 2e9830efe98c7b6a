package experiment

import (
	"sync"

	"github.com/haggle/haggle/llm"
)

// Journal keeps a run so that it can resume. Package store has one on SQLite.
//
// After Begin, its methods are called concurrently, though never for one trial.
// A save must survive the death of the process once it returns.
//
// A trial resumes from such a journal by playing again against its stored replies. A store.Writer
// also keeps each move, so that no turn is played or read twice.
//
// For a design with a [Fork] or a [Critic], it must also give back what it has saved:
//
//	Result(key Key) (result Result, played bool, err error)
type Journal interface {
	// Begin records the design, or checks it against the one recorded. It returns
	// the progress so far, in which faulted trials count as not yet played.
	Begin(d Design) (Progress, error)
	// Load returns whether a trial is finished, and if not, its calls in order.
	Load(key Key) (calls []Call, finished bool, err error)
	// SaveCall stores a call, replacing any of the trial's with the same Seq.
	SaveCall(key Key, call Call) error
	// SaveResult stores a result, replacing a faulted one.
	SaveResult(result Result) error
}

// Call is one attempt at a request to a model, or one answer of an agent at a URL.
type Call struct {
	// Seq numbers a trial's attempts from 0.
	Seq int
	// Purpose is "seller", "buyer", "labeler", "critic", "review", or a role and then "survey" or "voice".
	Purpose string
	// Model is the name in the design, or the URL of an agent.
	Model string
	// Request is a digest. The request itself can be rebuilt from the design.
	Request  string
	Response llm.Response
	// Error is empty for a call that was answered.
	Error string
	// Bound is the most that the call could have used, where it may have been
	// billed but gave no usage. It counts against a budget. If no token limit was
	// sent, its Output is an estimate: twice the model's longest recent reply.
	Bound llm.Usage
	// Discarded marks a reply that was paid for but will not be used again.
	Discarded bool
	// Batch is set while the call waits in one, and says how to find its result. A journal must keep it.
	Batch string `json:",omitempty"`
}

// Progress counts a run's trials, however often it was resumed.
type Progress struct {
	Planned int
	// Done counts finished trials, of which Deals ended in one.
	Done, Deals int
	// Faults counts trials that have faulted since the run was last started. A resume retries them.
	Faults int
	Bill   Bill
	// Round counts the rounds of batches, and InBatches the calls that wait in them.
	Round, InBatches int
	// Damaged names the stored trials that could not be read. They count as not yet played.
	Damaged []Key
}

// memory is the journal of a run that is not kept.
type memory struct {
	mu      sync.Mutex
	results map[Key]Result
}

func (*memory) Begin(Design) (Progress, error) { return Progress{}, nil }
func (*memory) Load(Key) ([]Call, bool, error) { return nil, false, nil }
func (*memory) SaveCall(Key, Call) error       { return nil }

func (m *memory) Result(key Key) (Result, bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	result, played := m.results[key]
	return result, played, nil
}

func (m *memory) SaveResult(r Result) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.results[r.Key] = r
	return nil
}
