package label

import "github.com/haggle/haggle/dialogue"

// utterance is a text taken apart. It holds no judgement yet.
type utterance struct {
	tokens  []token
	figures []figure
	// spans has the phrases that take a stance, and hints those about amounts. They
	// are found apart, so that neither hides the other. Both have the figures too.
	spans, hints []span
	clauses      []clause
	// cues has all that it says, whatever is negated or asked.
	cues cue
}

// span is a cue or a figure, in its place.
type span struct {
	cue         cue
	figure      int // index into figures, or -1
	first, last int // tokens, inclusive
	clause      int
	// negated says that a negation stands just before it, and afterNegation anywhere before it in its clause.
	negated, afterNegation, disbelieved bool
}

type clause struct {
	sentence  *sentence
	cues      cue
	words     int  // tokens that are in no cue or figure, fillers aside
	question  bool // it is the part of its sentence that asks
	joined    bool // "and" joins it to the one before
	tentative bool // it has a word such as "probably"
}

type sentence struct {
	number int
	cues   cue
}

// A negation reaches this many tokens ahead, within its clause.
const negationReach = 9

// scanner builds an utterance a token at a time.
type scanner struct {
	*utterance
	// covered has, for each layer, the first token that is not part of a span yet.
	covered [layers]int
	figure  int
	// negation is the latest one in this clause.
	negation struct {
		present, disbelief bool
		until              int
	}
}

func read(text string, currency dialogue.Currency) *utterance {
	l := loadLexicon()
	u := &utterance{tokens: l.tokenize(text), clauses: append(make([]clause, 0, 12), clause{sentence: &sentence{}})}
	u.figures = l.findFigures(u.tokens, currency)
	u.spans, u.hints = make([]span, 0, 4+len(u.tokens)/3), make([]span, 0, 4+len(u.tokens)/3)
	s := scanner{utterance: u}
	for i := range u.tokens {
		s.scan(i)
	}
	return u
}

func (s *scanner) clause() *clause { return &s.clauses[len(s.clauses)-1] }

func (s *scanner) scan(i int) {
	limit := len(s.tokens)
	if s.figure < len(s.figures) {
		limit = s.figures[s.figure].first
	}
	if i == limit {
		s.addFigure()
		return
	}
	stance, hint := s.phraseAt(stances, i, limit), s.phraseAt(amounts, i, limit)
	// "Sounds great can we meet today?" says yes and then asks.
	asksAfterYes := stance.cue.has(asks|inquires|arranges) && s.justSaid(agrees|approves|praises)
	joinsClauses := s.tokens[i].is(joiner) && s.token(i+1).is(subject)
	if joinsClauses || asksAfterYes || stance.cue.has(contrasts|divides) {
		s.endClause(s.clause().sentence)
		s.clause().joined = joinsClauses
	}
	if hint.cue.has(volunteers) && !s.negation.disbelief { // "no I can do 750"
		s.negation.until = i - 1
	}
	if hint.cue != 0 {
		s.hints = append(s.hints, s.place(hint))
	}
	t := s.tokens[i]
	s.clause().tentative = s.clause().tentative || t.is(tentative)
	switch {
	case stance.cue != 0:
		s.addStance(stance)
	case t.text == "-" && t.spaced && s.token(i+1).spaced && s.token(i+1).kind == wordToken:
		s.endClause(s.clause().sentence)
	case i < max(s.covered[stances], s.covered[amounts]), t.is(filler):
	case t.kind != markToken:
		s.clause().words++
	default:
		s.punctuate(i)
	}
}

// phraseAt returns the longest phrase that starts at token i and ends before limit, if any.
func (s *scanner) phraseAt(in layer, i, limit int) span {
	if i < s.covered[in] {
		return span{}
	}
	c, length := longestPhrase(in, s.tokens[i:limit])
	if c != 0 {
		s.covered[in] = i + length
	}
	return span{cue: c, figure: -1, first: i, last: i + length - 1}
}

// place puts a span in the current clause, under any negation there.
func (s *scanner) place(sp span) span {
	sp.clause, sp.afterNegation = len(s.clauses)-1, s.negation.present
	// "If you won't take my $260…" refuses nothing.
	isSupposedPrice := sp.figure >= 0 && s.clause().cues.has(conditions) && !s.negation.disbelief
	sp.negated = s.negation.present && sp.first <= s.negation.until && !isSupposedPrice
	sp.disbelieved = sp.negated && s.negation.disbelief
	s.cues |= sp.cue
	s.clause().cues |= sp.cue
	s.clause().sentence.cues |= sp.cue
	return sp
}

func (s *scanner) addFigure() {
	f := s.figures[s.figure]
	sp := s.place(span{figure: s.figure, first: f.first, last: f.last})
	s.spans, s.hints = append(s.spans, sp), append(s.hints, sp)
	s.figure, s.covered = s.figure+1, [layers]int{f.last + 1, f.last + 1}
	if f.value > 10 { // "can't do 110 can do 135"
		s.negation.until = f.last + 2
	}
}

func (s *scanner) addStance(sp span) {
	c := s.clause()
	opensClause := c.words == 0 && (!s.clauseHasSpan() || s.justSaid(contrasts|divides|nods|greets))
	opensQuestion := sp.cue.has(asks) || sp.cue.has(inquires) && s.tokens[sp.first].is(auxiliary)
	c.question = c.question || opensClause && opensQuestion
	s.spans = append(s.spans, s.place(sp))
	if sp.cue.has(negates | disbelieves) {
		s.negation.present, s.negation.disbelief, s.negation.until = true, sp.cue.has(disbelieves), sp.last+negationReach
	} else if sp.cue.has(conditions) {
		s.negation.present = false
	}
}

func (s *scanner) clauseHasSpan() bool {
	return len(s.spans) > 0 && s.spans[len(s.spans)-1].clause == len(s.clauses)-1
}

func (s *scanner) justSaid(c cue) bool {
	return s.clauseHasSpan() && s.spans[len(s.spans)-1].cue.has(c)
}

func (s *scanner) endClause(in *sentence) {
	s.clauses, s.negation.present = append(s.clauses, clause{sentence: in}), false
}

// punctuate ends a clause or a sentence at the mark i, if it is one that does.
func (s *scanner) punctuate(i int) {
	in := s.clause().sentence
	switch s.tokens[i].text {
	case "?":
		s.clause().question = true
		s.endClause(&sentence{number: in.number + 1})
	case ".", "!", "\n", "。", "…":
		s.endClause(&sentence{number: in.number + 1})
	case ",", ";", "—", "、", ")":
		s.endClause(in)
	case "(": // in "what it cost me ($400)", the amount belongs to the words before
		if s.token(i+1).kind == wordToken {
			s.endClause(in)
		}
	}
}

func (u *utterance) token(i int) token { return tokenAt(u.tokens, i) }

func (u *utterance) sentence(s span) *sentence { return u.clauses[s.clause].sentence }

// isShort tells a chat message from a paragraph, in which any word may turn up in passing.
func (u *utterance) isShort() bool { return len(u.tokens) <= 26 }

// adjacent reports that only a few fillers stand between two spans.
func (u *utterance) adjacent(a, b span) bool {
	for i := a.last + 1; i < b.first; i++ {
		if i > a.last+3 || !u.tokens[i].is(filler) && u.tokens[i].text != "(" {
			return false
		}
	}
	return true
}

// endsClause reports that span i is followed by no word that could go on from it, as in "I'm in town".
func (u *utterance) endsClause(i int) bool {
	last, later := u.spans[i].last, u.spans[i+1:]
	next := u.token(last + 1)
	startsPhrase := len(later) > 0 && later[0].first <= last+2 && !later[0].cue.has(neutral|arranges|inquires)
	return next.kind == markToken || next.is(filler) || startsPhrase
}
