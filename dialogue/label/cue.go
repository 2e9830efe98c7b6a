package label

// cue is what a phrase signals. A phrase may signal several things, and only the
// longest phrase at a place counts, so "let me know if" can hide "if". All 64 bits are in use.
type cue uint64

const (
	neutral cue = 1 << iota // only hides shorter phrases

	// About the amount that follows.
	proposes   // "how about"
	volunteers // "I can do": ends a negation
	limits     // "the best I can do": what it "is" is the offer, however far on
	leans      // "for", "is": proposes, faintly
	redirects  // "to": what follows is not the thing quoted, as in "raise my first offer to"
	cites      // "it cost", "retails for"
	quotes     // "your offer of", "instead of"
	budgets    // "my budget is": an offer only if there is no other
	bounds     // "lower than": an offer once negated
	shifts     // "come down by"
	spans      // "between"
	names      // "size", "be there at": what follows is no price

	// About the amount before.
	proposed    // "is my final offer"
	bundled     // "with the case"
	totals      // "in total"
	cited       // "new", "in repairs"
	refused     // "is too low"
	reduced     // "off"
	underAsking // "off the list price"
	raised      // "more"
	measured    // "miles", "Street"
	through     // "to", joining a range
	besides     // "and", "or", joining a list

	// A yes, from the plainest down.
	agrees     // "I accept"
	agreesSolo // "deal", "sold": agrees only as a clause of its own
	approves   // "that works"
	closes     // "send the invoice": a yes, straight after an offer
	wrapsUp    // "finalize": a yes, beside their price
	nods       // "ok", "great"
	praises    // "a fair price": no yes by itself
	findsFair  // "sounds fair": a yes, as the whole answer to a counter-offer
	takesAsk   // "full price"
	invites    // a yes put as a question: "do we have a deal?"

	// What holds a yes back.
	retracts   // "scratch that"
	defers     // "I have to ask my wife"
	hesitates  // "hmm"
	conditions // "provided"
	insists    // "only if": a yes with a condition, though no yes is said
	excludes   // "the frame alone", "postage extra"
	addsTerms  // "delivered", "for both"

	// A no.
	declines  // "too high"
	withholds // "I can't deliver"
	holds     // "my offer stands"
	leaves    // "I'm walking away"
	parts     // "good luck": leaves, faintly
	threatens // "otherwise"

	// Other talk.
	bargains   // "any flexibility"
	halves     // "half that"
	splits     // "split the difference"
	refersBack // "at that price"
	asksPrice  // "how much"
	namesPrice // "the price"
	thanks     // "thank you"
	inquires   // "how old": the speaker is still shopping
	visits     // "a test drive": a number may well be the time for it
	arranges   // "when can I": the speaker has moved on to the handover
	greets     // "hello"

	// Grammar.
	atEnd       // "I'm in", "first": counts only at the end of a clause
	negates     // "can't"
	disbelieves // "don't think": negates a whole claim, such as "$20 is fair"
	asks        // "do we", opening a question
	contrasts   // "but"; also starts a clause
	divides     // "because"; starts a clause
)

// layer is one of the two sets of phrases, which are looked for apart.
type layer int

const (
	stances layer = iota
	amounts
	layers
)

const aboutAmounts = agrees - 1

const anyYes = agrees | approves | closes | nods

func (c cue) has(some cue) bool { return c&some != 0 }
