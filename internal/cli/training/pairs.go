package training

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/plumbing/textfile"
)

// digest stands for a long value, so that a large run's prompts need not stay in memory.
type digest [16]byte

func digestOf[T any](value T) digest {
	data, _ := json.Marshal(value) // it came from JSON
	sum := sha256.Sum256(data)
	return digest(sum[:16])
}

// position is a point that several trials can share: one prompt, in one game, against one opponent.
type position struct {
	Prompt   string
	Trial    experiment.Trial
	Opponent experiment.Side
	MaxTurns int
}

// candidate is one reply at a position, with the shares of the trials in which it was given.
type candidate struct {
	said   digest
	trial  experiment.Key
	turn   int
	shares float64
	trials int
}

func (c candidate) mean() float64 { return c.shares / float64(c.trials) }

// asItsRoot returns a fork as if it were of the condition that it began in, so that its reply can be set beside
// its parent's. That is only for a fork in which the side differs by no more than its instructions.
func (w *writer) asItsRoot(r experiment.Result) experiment.Result {
	uninstructed := func(c experiment.Condition) digest {
		side := *sides.Of(&c, w.Role)
		side.Instructions, side.Name = nil, ""
		return digestOf(experiment.Condition{Seller: side, Wording: c.Wording, PricesOnly: c.PricesOnly})
	}
	for {
		own := w.conditions[r.Condition]
		if own.Fork.From == "" || uninstructed(own) != uninstructed(w.conditions[own.Fork.From]) {
			return r
		}
		r.Condition = own.Fork.From
	}
}

// pairs writes, for each position that has replies with different results, the best and the worst.
func (w *writer) pairs(results iter.Seq2[experiment.Result, error]) error {
	var order []digest
	replies := map[digest][]candidate{}
	for r, err := range results {
		if err != nil {
			return err
		}
		at := position{Trial: r.Trial, Opponent: w.side(r.Condition, w.Role.Other())}
		at.Trial.Key, at.MaxTurns = experiment.Key{}, r.Transcript.MaxTurns
		share := w.share(r)
		if isMalformed(r.Notes[len(r.Transcript.Turns)-1]) {
			share += guest.MalformedPenalty
		}
		root := w.asItsRoot(r)
		for _, turn := range w.ownTurns(r) {
			prompt, err := w.promptAt(root, turn)
			if err != nil {
				return fmt.Errorf("trial %s: %w", r.Key, err)
			}
			if isFlawed(r.Notes[turn]) {
				w.Flawed++
				continue
			}
			at.Prompt = prompt.Digest
			key, said := digestOf(at), digestOf(r.Transcript.Turns[turn])
			if replies[key] == nil {
				order = append(order, key)
			}
			replies[key] = withTrial(replies[key], candidate{said, r.Key, turn, share, 1})
		}
	}
	for _, key := range order {
		byMean := func(a, b candidate) int { return cmp.Compare(a.mean(), b.mean()) }
		best, worst := slices.MaxFunc(replies[key], byMean), slices.MinFunc(replies[key], byMean)
		const rounding = 1e-9
		if best.mean()-worst.mean() < rounding || best.mean() < w.MinShare {
			continue
		}
		if err := w.writePair(best, worst); err != nil {
			return err
		}
	}
	return nil
}

func withTrial(candidates []candidate, one candidate) []candidate {
	i := slices.IndexFunc(candidates, func(c candidate) bool { return c.said == one.said })
	if i < 0 {
		return append(candidates, one)
	}
	candidates[i].shares += one.shares
	candidates[i].trials++
	return candidates
}

func (w *writer) writePair(best, worst candidate) error {
	prompt, chosen, chosenErr := w.exchangeOf(best)
	_, rejected, rejectedErr := w.exchangeOf(worst)
	switch err := cmp.Or(chosenErr, rejectedErr); {
	case errors.Is(err, errUnmatched):
		w.Unmatched++
		return nil
	case err != nil:
		return err
	}
	w.count(best.trial)
	return textfile.NewEncoder(w.out).Encode(struct {
		Prompt   []message `json:"prompt"`
		Chosen   []message `json:"chosen"`
		Rejected []message `json:"rejected"`
	}{messagesOf(prompt), []message{chosen}, []message{rejected}})
}

// exchangeOf returns a candidate's reply, with the prompt of its position.
func (w *writer) exchangeOf(c candidate) (guest.Prompt, message, error) {
	r, _, err := w.run.Result(c.trial)
	if err != nil {
		return guest.Prompt{}, message{}, err
	}
	_, reply, replyErr := w.exchangeAt(r, c.turn)
	prompt, err := w.promptAt(w.asItsRoot(r), c.turn)
	return prompt, reply, cmp.Or(replyErr, err)
}
