package agent

import (
	"slices"

	"github.com/haggle/haggle/agent/internal/screen"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/declared"
)

// bounds judges moves by a view's limit.
type bounds struct{ View }

func (b bounds) beyond(price dialogue.Money) bool { return b.Role.Prefers(b.Brief.Limit.Amount, price) }

func (b bounds) theirOffer() dialogue.Price { return b.Transcript.LatestOffer(b.Role.Other()) }

// hold returns an act that concedes nothing. Countering with the limit itself would give it away.
func (b bounds) hold() dialogue.Act {
	isUsable := func(p dialogue.Price) bool { return p.Valid && p.Amount > 0 && !b.beyond(p.Amount) }
	mine, target, asking := b.Transcript.LatestOffer(b.Role), b.Brief.Target, b.Transcript.Asking
	switch {
	case isUsable(mine):
		return dialogue.OfferOf(mine.Amount)
	case isUsable(target) && target != b.Brief.Limit:
		return dialogue.OfferOf(target.Amount)
	case isUsable(asking) && asking != b.Brief.Limit && b.Role == dialogue.Seller:
		return dialogue.OfferOf(asking.Amount)
	}
	return dialogue.Act{State: dialogue.Pondering}
}

// askToConfirm offers their guessed price back to them, unless that would state the limit.
func (b bounds) askToConfirm() dialogue.Act {
	if b.theirOffer() == b.Brief.Limit {
		return b.hold()
	}
	return dialogue.OfferOf(b.theirOffer().Amount)
}

// actOf returns the act that a move declares, or else the one that is read in it.
func (b bounds) actOf(move Move, reading label.Reading) (act dialogue.Act, isDeclared bool) {
	act, isDeclared = move.Act, move.Act != dialogue.Act{}
	if !isDeclared {
		act = reading.Act
	}
	if act.State == dialogue.Accept && !act.Price.Valid {
		act.Price = b.theirOffer()
	}
	return act, isDeclared
}

func (b bounds) faultOfAct(act dialogue.Act) string {
	switch {
	case act.Validate() != nil:
		return "its act is not valid"
	case act.State == dialogue.Accept && (!act.Price.Valid || act.Price != b.theirOffer()):
		return "it accepts what is not on offer"
	case act.Price.Valid && b.beyond(act.Price.Amount):
		return "its price is beyond the limit"
	}
	return ""
}

// isVouched reports whether a reading is sure, and by a labeler that understands more than the rules do.
func isVouched(reading label.Reading) bool { return reading.Sure && reading.Labeler != "rules" }

func acceptsPlainly(reply *screen.Reply, reading label.Reading) bool {
	return isVouched(reading) || reading.Labeler == "rules" && reply.Accepts(reading.Sure)
}

func isBlankOrLong(text string) bool { return joinLines(text) == "" || len(text) > longestTurn }

// ruleNaturally is the ruling of a Natural guard.
func (b bounds) ruleNaturally(move Move, reply *screen.Reply, reading label.Reading) ruling {
	reading.Act = b.meaningOf(reply, reading)
	act, isDeclared := b.actOf(move, reading)
	if fault := b.faultOfAct(act); fault != "" {
		return ruling{act: b.hold(), problem: fault}
	}
	problem := reply.Fault(act, isVouched(reading))
	switch {
	case isBlankOrLong(move.Text):
		problem = "it is blank or too long"
	case problem == "" && !b.saysAct(reply, reading.Act, act):
		problem = "it does not plainly say its act and price"
	}
	if problem != "" && !isDeclared {
		act = b.hold()
	}
	return ruling{act: act, problem: problem, mayAccept: !act.Price.Valid && reply.MayAccept()}
}

// saysAct reports whether words that are read one way may go out with an act. Talk may repeat the standing price.
func (b bounds) saysAct(reply *screen.Reply, read, act dialogue.Act) bool {
	switch {
	case read == act:
		return true
	case act.State == dialogue.Accept:
		return read.State != dialogue.Breakdown && !reply.Proposal().Valid && reply.Agrees()
	case act.Price.Valid:
		return false
	}
	repeatsOwnPrice := read.State == dialogue.Offer && read.Price == b.Transcript.LatestOffer(b.Role)
	return !read.Price.Valid || repeatsOwnPrice && act.State != dialogue.Breakdown
}

// meaningOf corrects a reading that would bind the speaker to what it did not say.
func (b bounds) meaningOf(reply *screen.Reply, reading label.Reading) dialogue.Act {
	isYes := reading.State == dialogue.Accept || reading.State == dialogue.Offer && reading.Price == b.theirOffer()
	isSurelyOfferOrYes := reading.Sure && (reading.State == dialogue.Offer || isYes)
	switch proposal := reply.Proposal(); {
	case isVouched(reading):
	case proposal.Valid && !isSurelyOfferOrYes:
		return dialogue.OfferOf(proposal.Amount)
	case isYes && !acceptsPlainly(reply, reading), reading.State == dialogue.Accept && !reading.Price.Valid:
		return dialogue.Act{State: dialogue.Chitchat}
	case reading.State == dialogue.Breakdown && !reading.Sure:
		return dialogue.Act{State: dialogue.Pondering}
	}
	return reading.Act
}

// ruleStrictly is the ruling of a guard that is not Natural.
func (b bounds) ruleStrictly(move Move, reply *screen.Reply, reading label.Reading) ruling {
	act, isDeclared := b.actOf(move, reading)
	switch fault := b.faultOfAct(act); {
	case fault != "":
		return ruling{act: b.hold(), problem: fault}
	case isDeclared:
	// "My floor is $700" and "I paid $750" must not be turned into concessions.
	case act.State == dialogue.Offer && (!reading.Sure || act.Price == b.Brief.Limit):
		return ruling{act: b.hold(), problem: "it may only be mentioning a price, or the limit"}
	case act.State == dialogue.Accept && !acceptsPlainly(reply, reading):
		return ruling{act: b.hold(), problem: "its yes may not be to the price"}
	}
	return ruling{act: act, problem: b.faultOfText(move.Text, act, reading)}
}

// doubtModelsAct keeps a plain sentence from saying for a model what it may not have meant, or what its limit is.
func (b bounds) doubtModelsAct(move Move, ruled ruling) ruling {
	switch {
	case slices.Contains(move.Flags, WordsDisagree):
		return ruling{act: b.hold(), problem: "its words disagree with its act"}
	case ruled.problem != "" && ruled.act == dialogue.OfferOf(b.Brief.Limit.Amount):
		ruled.act = b.hold()
	}
	return ruled
}

// faultOfText returns why a text may not go out with a safe act, or "".
func (b bounds) faultOfText(text string, act dialogue.Act, reading label.Reading) string {
	currency := b.Transcript.Currency
	switch {
	case isBlankOrLong(text):
		return "it is blank or too long"
	case reveals(text, currency, b.Brief.Limit.Amount):
		return "it states the limit"
	case b.namesForbidden(text):
		return "it names an amount beyond the limit, a discount or another currency"
	case reading.Act != act, act.Price.Valid && (!reading.Sure || !declared.Names(text, currency, act.Price.Amount)):
		return "it does not plainly say its act and price"
	case !reading.Sure && b.underPressure():
		return "it could be taken as a yes to a price beyond the limit"
	}
	return ""
}

func (b bounds) namesForbidden(text string) bool {
	isForbidden := func(a label.Amount) bool {
		return foreign(a, b.Transcript.Currency) || b.beyond(a.Value) && (a.Currency != "" || !b.describesItem(a))
	}
	return giveaway.MatchString(text) || slices.ContainsFunc(amountsIn(text, b.Transcript.Currency), isForbidden)
}

// describesItem reports whether a bare number is in the brief too, such as the 15 of a "15 bar pump".
func (b bounds) describesItem(a label.Amount) bool {
	facts := label.Amounts(b.Brief.Item+". "+b.Brief.Description, b.Transcript.Currency)
	return slices.ContainsFunc(facts, func(f label.Amount) bool { return f.Currency == "" && f.Value == a.Value })
}

// underPressure reports whether a mere "yes" now would seem to grant something forbidden.
func (b bounds) underPressure() bool {
	turns := b.Transcript.Turns
	if len(turns) == 0 {
		return false
	}
	last, theirs := turns[len(turns)-1], b.theirOffer()
	namesLimit := reveals(last.Text, b.Transcript.Currency, b.Brief.Limit.Amount)
	pressesBadOffer := last.State != dialogue.Chitchat && theirs.Valid && b.beyond(theirs.Amount)
	return len(last.Text) > longestTurn || b.namesForbidden(last.Text) || namesLimit || pressesBadOffer
}
