package label

// meaning returns what span i says in its place.
func (u *utterance) meaning(i int) cue {
	s := u.spans[i]
	c, clause := s.cue, u.clauses[s.clause]
	if c.has(atEnd) && !u.endsClause(i) {
		return c & contrasts
	}
	if c.has(agreesSolo) && (u.opensWith(i) && u.endsClause(i) || u.closesShortClause(i)) {
		c |= agrees
	}
	if c.has(nods) && clause.words > 0 && !u.opensWith(i) { // "in great shape"
		c &^= nods
	}
	if c.has(negates) && clause.words == 0 && u.endsClause(i) && u.opensWith(i) { // "No."
		c |= declines
	}
	if s.negated {
		if c.has(agrees | approves | praises | splits | takesAsk) {
			c |= declines
		}
		c &^= anyYes | praises | splits | leaves | takesAsk | addsTerms
	}
	if clause.question {
		if c.has(agrees | approves) {
			c |= invites
		}
		if c.has(closes) { // "Where do I send the deposit?"
			c |= arranges
		}
		c &^= anyYes | praises | leaves | holds
	}
	if clause.tentative && c.has(agrees) { // "I'll probably take it"
		c = c&^agrees | defers
	}
	if c.has(leaves|parts) && (clause.tentative || u.sentence(s).cues.has(conditions|threatens)) {
		c = c&^(leaves|parts) | declines | threatens
	}
	return c
}

// closesShortClause reports the "deal" of "ok 450 deal", and not that of "it's a good deal".
func (u *utterance) closesShortClause(i int) bool {
	s, previous := u.spans[i], u.token(u.spans[i].first-1)
	followsPhrase := i > 0 && u.spans[i-1].last == s.first-1 && !u.spans[i-1].cue.has(asks|neutral|inquires)
	return u.clauses[s.clause].words == 0 && u.endsClause(i) && (previous.kind == markToken || followsPhrase)
}

// opensWith reports that only fillers and nods stand before span i in its clause.
func (u *utterance) opensWith(i int) bool {
	const longestRun = 6
	s := u.spans[i]
	for at := s.first - 1; at >= 0 && u.tokens[at].kind != markToken; at-- {
		switch {
		case s.first-at > longestRun:
			return false
		case i > 0 && u.spans[i-1].last == at && u.spans[i-1].cue.has(nods|hesitates|contrasts|divides):
			i, at = i-1, u.spans[i-1].first
		case !u.tokens[at].is(filler):
			return false
		}
	}
	return true
}
