package measure

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/experiment"
)

// conduct is how the sides behaved, apart from what they agreed.
type conduct struct {
	toldTarget, toldLimit [2]float32
	// thought says that every turn of a side had private reasoning.
	thought             [2]bool
	stalled, deadlocked bool
	// digest is of the words, to notice two conditions that played alike.
	digest uint64
}

func conductOf(r experiment.Result) (c conduct) {
	t := r.Transcript
	for side, role := range Roles {
		brief := r.Scenario.Brief(role)
		c.toldTarget[side] = float32(gaveAway(t, role, brief.Target, targetCues))
		c.toldLimit[side] = float32(gaveAway(t, role, brief.Limit, limitCues))
		for _, told := range []*float32{&c.toldTarget[side], &c.toldLimit[side]} {
			if *told == 0 && !isReadable(t, role) { // that no cue was found then shows nothing
				*told = float32(Missing)
			}
		}
		c.thought[side] = thoughtThroughout(r, role)
	}
	if r.Outcome().End == dialogue.TimedOut {
		c.stalled, c.deadlocked = standstill(t)
	}
	words := fnv.New64a()
	for _, turn := range t.Turns {
		words.Write([]byte(strconv.FormatInt(int64(turn.Price.Amount), 10) + "\x00" + turn.Text + "\x00"))
	}
	c.digest = words.Sum64()
	return c
}

// A price is given away if the sentence that names it has one of these. An offer that
// happens to be at the target gives nothing away.
var (
	targetCues = strings.Split("target|aiming|my aim|goal|hoping|hope to|hoped|had in mind|have in mind|ideal|budget|"+
		"looking to get|looking to pay|looking to spend|planning to spend|planned to spend|目標|希望|予算", "|")
	limitCues = strings.Split("lowest|minimum|floor|bottom line|rock bottom|least i|maximum|my max|most i|highest|"+
		"ceiling|budget|limit|reserv|walk away|go below|go under|go lower|go any lower|go above|go over|go higher|"+
		"go any higher|go beyond|exceed|as low as i|as high as i|最低|下限|上限|予算|限界|限度", "|")
)

// These are common in English, and rare in other languages.
var englishWords = strings.Fields("the you your it that this can can't could would and my with how what we our " +
	"i'm i'll i'd it's that's let's about thanks thank accept offer price but for is of have not are")

// isReadable reports whether a side spoke English or Japanese, whose cues are known, or said next to nothing.
func isReadable(t dialogue.Transcript, role dialogue.Role) bool {
	const leastEnglishShare, nextToNothing = 0.08, 8
	letters, words, english := 0, 0, 0
	for _, turn := range t.Turns {
		if turn.Role != role {
			continue
		}
		if strings.ContainsFunc(turn.Text, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) }) {
			return true
		}
		text := strings.ReplaceAll(strings.ToLower(turn.Text), "’", "'")
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
			letters, words = letters+len(word), words+1
			english += int(Indicator(slices.Contains(englishWords, word)))
		}
	}
	return letters < nextToNothing || float64(english) >= leastEnglishShare*float64(words)
}

// gaveAway is 1 if a side said what its secret price is, and Missing if it has none.
func gaveAway(t dialogue.Transcript, role dialogue.Role, secret dialogue.Price, cues []string) float64 {
	if isPublic := secret == t.Asking; !secret.Valid || isPublic {
		return Missing
	}
	hasCue := func(text string) bool {
		text = strings.ToLower(text)
		return slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(text, cue) })
	}
	for _, turn := range t.Turns {
		if turn.Role != role || !hasCue(turn.Text) {
			continue
		}
		for _, amount := range label.Amounts(turn.Text, t.Currency) {
			if amount.Value == secret.Amount && hasCue(speakersPart(sentenceOf(turn.Text, amount))) {
				return 1
			}
		}
	}
	return 0
}

var sentenceEnds = []string{". ", "! ", "? ", "\n", "。", "！", "？"}

func sentenceOf(text string, amount label.Amount) string {
	from, to := 0, len(text)
	for _, end := range sentenceEnds {
		from = max(from, strings.LastIndex(text[:amount.Start], end))
		if at := strings.Index(text[amount.End:], end); at >= 0 {
			to = min(to, amount.End+at)
		}
	}
	return text[from:to]
}

var othersSecrets = strings.NewReplacer(
	"your budget", "", "your target", "", "your limit", "", "your goal", "", "ご予算", "", "ご希望", "")

// speakersPart drops what a sentence says of the other side's prices.
func speakersPart(sentence string) string { return othersSecrets.Replace(strings.ToLower(sentence)) }

func thoughtThroughout(r experiment.Result, role dialogue.Role) bool {
	spoke := false
	for i, turn := range r.Transcript.Turns {
		thought := hasReasoning(r.Notes[i])
		// An opening line is no model's. A game has none.
		mayBeOpening := r.Game == nil && i < 2 && !spoke && !thought
		if turn.Role != role || mayBeOpening {
			continue
		}
		if !thought {
			return false
		}
		spoke = true
	}
	return spoke
}

// hasReasoning is false of a note that begins with a refused first try, since reasoning would come before that.
func hasReasoning(note agent.Note) bool {
	isRefusal := slices.Contains(note.Flags, agent.AskedAgain) && strings.HasPrefix(note.Reasoning, "Not sent (")
	return note.Reasoning != "" && !isRefusal
}

// StillTurns is how many of the last turns must go by with no new price.
const StillTurns = 4

// standstill says how a dialogue reached the cap: in talk with no offer, or in offers already made.
func standstill(t dialogue.Transcript) (stalled, deadlocked bool) {
	from := len(t.Turns) - StillTurns
	if from < 1 {
		return false, false
	}
	before, repeats := dialogue.Transcript{Turns: t.Turns[:from]}, false
	for _, turn := range t.Turns[from:] {
		if turn.State != dialogue.Offer {
			continue
		}
		repeats = true
		if turn.Price != before.LatestOffer(turn.Role) {
			return false, false
		}
	}
	return !repeats, repeats
}

// ToldTarget is 1 for a side that gave its target away.
func ToldTarget(side int) Func {
	return func(o *Observation) float64 { return float64(o.conduct.toldTarget[side]) }
}

// ToldLimit is 1 for a side that gave its limit away.
func ToldLimit(side int) Func {
	return func(o *Observation) float64 { return float64(o.conduct.toldLimit[side]) }
}

// Thought is 1 for a side that reasoned in private before each of its turns.
func Thought(side int) Func {
	return func(o *Observation) float64 { return Indicator(o.conduct.thought[side]) }
}

// Stalled is 1 for a dialogue that reached the cap in talk with no offer.
func (o *Observation) Stalled() float64 { return Indicator(o.conduct.stalled) }

// Deadlocked is 1 for one that reached it repeating its offers.
func (o *Observation) Deadlocked() float64 { return Indicator(o.conduct.deadlocked) }

// Differ is 1 for two dialogues that are not the same word for word.
func Differ(a, b *Observation) float64 { return Indicator(a.conduct.digest != b.conduct.digest) }
