package typed

import (
	"regexp"
	"strings"
	"sync"

	"github.com/haggle/haggle/dialogue"
)

// classes is a set of the kinds of phrase.
type classes uint32

const (
	unknown classes = 1 << iota
	filler
	surprise // says nothing, unless it is beside a price
	greeting
	thanks
	plans // for the handover, which set no condition
	nod
	yes
	closing
	no
	number
	bid
	correction
	undo
	cancel
	leave
	delay
	padding // of a yes, and unexplained without one
)

// These parts recur in the phrases, where each is written by its name.
var parts = strings.NewReplacer(
	"WILL", `((i|we) (will|would|can|could|shall)|ill|id|well|wed|im (gonna|going to|happy to)|id (like|love) to|`+
		`(id|i would) be happy to|happy to|i want to)`,
	"ITEM", `(it|that|them|this|the (item|lot))`,
	"THAT", `(that|thats|it|its|that is|it is|the price is)`,
	"GOOD", `(good|great|fine|fair|perfect|ok|okay|alright|acceptable|reasonable|cool|lovely)`,
	"TO_ME", `( (for|to|with|by) (me|us))?`,
	"GET", `(pick (it )?up|collect( it)?|come( (and )?(get|grab|collect) it| (by|over|round))?|(get|grab) it|pay|meet)`,
	"WHEN", `( (on |this |in the )?(today|tonight|tomorrow|tmrw|now|later|soon|shortly|then|asap|morning|afternoon|`+
		`evening|weekend|after work|(mon|tues|wednes|thurs|fri|satur|sun)day|sat|sun|(at|around) (#|\d+( \d+)? ?[ap]?m?)))+`,
)

// Each list has patterns over the output of [words], with commas between them. Of two that match the
// same words, the first counts. A # is an amount.
var lists = []struct {
	class    classes
	role     dialogue.Role // of the speaker, if it matters
	patterns string
}{
	// These begin like a yes or an offer, and are neither.
	{unknown, "", `(yeah?|sure|ok) (right|buddy|pal), (yeah?|sure) (ok|okay|sure), oh (sure|great|yeah|perfect),
		big deal, (so|then|and) #, (great|good|nice|some) deal, well done, WILL (take|buy|have) ITEM (later|soon)`},
	{surprise, "", `really, wait, oh, ah, ha, cmon, come on`},
	{delay, "", `(let me|lemme|WILL( have to)?|(i )?need to) (think|sleep on it|ask my|check with|get back to|
			let (you|u) know)`},
	{greeting, "", `hi+, hello, hey, yo, hiya, good (morning|afternoon|evening), (hi|hello|hey) there, こんにちは,
		is (it|this) (still )?(available|for sale)( \?)?, still available( \?)?`},
	{filler, "", `please, pls, plz, 😊, 🙂, 😀, 😁, 😃, 🙏, 🎉, ❤, ☺, 🙌, bitte, por favor, すみません, やっぱり, mate, man, sir, maam,
		madam, pal, bro, dude, boss, buddy, love, (my )?friend, bud, m8, fam, hun, dear, x+, just, honestly, instead,
		well, actually, then, and, sorry, im sorry, apologies, unfortunately, im afraid, on second thoughts?, after all,
		you win, cash, as listed( is GOOD)?, as is, as it is, nothing (added|extra|else), no extras?, kindly,
		you drive a hard bargain( but)?, no (problem|worries|probs), cant wait, (screw|sod|stuff) it,
		before i change my mind, i (guess|suppose), in hand, counter( ?offer)?`},
	{thanks, "", `(many )?thanks( (again|a lot|so much|very much))?, thank ?(you|u)( (again|so much|very much))?, thx,
		ty, ta, cheers, (much )?appreciated, (i )?appreciate it, (good)?bye, take care, danke, gracias, merci, grazie,
		obrigad[oa], ありがとう(ございます)?`},
	{plans, "", `(see|c) (you|u|ya)(WHEN)?, (WILL |can )?(GET|be (there|over|round))WHEN, WILL (GET|bring (the )?cash),
		(when|where|how|what time) (can|do|shall|should) (i|we) GET(WHEN)?( from)?( \?)?,
		((whats|what is|send|send me|text me) )?((the|your|ur) )?(address|location|postcode)( please| pls)?( \?)?,
		any (day|time) (works|suits|is GOOD), where are (you|u)( (based|located))?( \?)?, (im )?(on my way|omw),
		how (do|can|should) i pay( (you|u))?( \?)?, (hold|save|keep) it for me,
		(cash|card|venmo|zelle|paypal|(bank )?transfer) or (cash|card|venmo|zelle|paypal|(bank )?transfer)( \?)?,
		(heading|coming) (over|now|round)( now)?, (what time|when|where)( (suits|works)( (for )?(you|u))?)?( \?)?`},
	{nod, "", `o+k+(ay|ey|ie)?, k+, alright(y)?, all right, aight, fine, good, great, perfect, cool, lovely, sweet,
		sound, awesome, brilliant, excellent, grand, fab, bet, fair enough, why not, 👌, ✅, correct, exactly, indeed,
		THAT (right|correct), (it|that) (sure |certainly )?is( indeed)?, we (do|have), i (do|am|will), you got it,
		roger( that)?, (yes|yep|yup|deal) (lol|haha+|😂|😅), (lol|haha+) (yes|yep|yup|deal), im sure,
		i want( (to )?buy)?( it)?, thats it, (its )?mine, affirmative, 10 4, (all )?sorted,
		(were|we are|we) (good|on|set), (its |thats )?settled, m+hm+, uh huh, ight, all set, lets go+,
		no (conditions|strings|catch), (thats|that is) (my offer|what i said|the deal), (like|as) i said,
		i (already )?said yes( already)?`},
	{yes, "", `y, ye+s+, y(e|a|ea)+h*, yh, yeh, ye+p+, yu+p+, yess?ir, aye, (hell|heck) (yes|yeah), sure( thing| is)?,
		gladly, happily, for sure, fo sho, of course, ofc, course, def, deffo, yessirree, yas+, ye, yer, yip, yis, yus,
		absolutely, definitely, defo, certainly, totally, you bet, 100 %, 💯, 👍, confirm(ed)?, i confirm,
		(THAT )?sounds? (GOOD|like a plan)TO_ME, THAT GOODTO_ME, GOOD (with|by) me, (THAT )?works?TO_ME, suits me,
		all good, (thatll|that will|will) (do|work)( nicely)?, go (on|ahead), proceed, go for it,
		(thats|its) a yes( from me)?, (im |i am )?(happy|good|fine|ok) with (that|the price|that price|it), ja, s[iíì],
		sim, oui, да, tak, evet, はい, ええ, 好的?, 是的?, 네, 예, vale, claro, daccord, (それで)?お願いします`},
	{closing, "", `(done )?deal, (its|(it |that )?is|thats|sounds like) (a )?(done )?deal,
		(we have|we got|weve got) (a |the )?deal, (you|u|youve) (got|have)( got)? (yourself )?a deal, agreed?,
		(i am|im|i|we) agreed?, (i )?accept(ed| your offer| it)?, done, lets do (it|this|that), WILL do (it|that), im in,
		lock it in, dee+a+l+, count me in, 🤝, einverstanden, abgemacht, de acuerdo, trato hecho, fechado, 買います, 購入します,
		承知しました`},
	{closing, dialogue.Buyer, `sold, consider it sold, mark it (as )?sold, take my money, im (buying|taking|having) it,
		i (buy|take), we(ll| will)? take it,
		(WILL|i) (take|buy|have|purchase|grab) (it|them)( (for|at) that( price)?| off your hands)?(WHEN)?`},
	{closing, dialogue.Seller, `(its|theyre) (all )?yours, (you|u) can have it, WILL (take|accept) (that|it)`},
	{no, "", `no+, nope, nah, no way, no chance, not (yet|really|quite|for me),
		(THAT |# is )?(still )?too (much|high|low|expensive), (i )?cant (do|afford) #, not #, nein, non, não, нет, いいえ`},
	{number, "", `#( \?)?`},
	{bid, "", `any chance of #( \?)?, is # any good( (to|for) (you|u))?( \?)?, (hm+|um+|halfway( \?)?) #( \?)?,
		(do|sticking (at|with)|split the difference( at)?|tell you what) #( \?)?, take # \?, im offering #,
		(how|what) (about|bout) #( \?)?, hows #( \?)?,
		(would|will|can|could|wud) (you|u|we) (possibly )?(take|do|accept|consider|go|go to|go down to|come down to|
			say) #( (please|pls|cash))?( \?)?,
		(WILL|i|can) (only )?(do|pay|offer|go|go to|(go|come) up to|stretch to|manage|(give|offer) (you|u)|take|
			accept) (the )?#( \?)?, (WILL|i) (take|buy|have|purchase) ITEM (for|at) #, (its )?yours for #,
		(is|would) # (GOOD|work|do)( \?)?,
		(lets (do|say|go with)|call it|make it|(deal|sold|yes|agreed) (at|for|to)|still at|go ahead with) #( \?)?,
		(meet|lets meet) (me )?(in the middle |halfway )?at #( \?)?, my (best |final )?offer is #,
		(the )?best i can do is #, # (it is|works|is GOOD|sounds GOOD)TO_ME,
		# (final( offer)?|tops|max|is my (best|final|max)( offer)?), # で(お願いします|いかがでしょうか|どうですか|どうでしょうか)( \?)?`},
	{correction, "", `(my )?typo, oops, whoops, my bad, my mistake, correction, (i )?meant?( to (say|type|write))?,
		make that`},
	{undo, "", `never ?mind, nvm, (forget|scratch|ignore) (it|that)`},
	{cancel, "", `(i |ive |i have )?changed my mind, i take (it|that) back,
		((i |im )?((need|want|have|going) to|gonna( have to)?) |WILL (have to )?)?(cancel|cancle|(pull|back) out)( (it|
			that|this|(the|my) (deal|order|offer)))?, can (i|we) cancel( \?)?, call (it|the deal) off,
		(the )?deal(s| is) off, its off, キャンセル(します|で|でお願いします)?, stornieren, cancelar, annuler, annulla`},
	{leave, "", `no deal, (WILL (have to )?)?pass, WILL leave it, im out,
		(im )?(not|no longer) interested( any ?more)?, (i )?(dont|do not|no longer) (want|need) it( any ?more)?, 見送ります,
		やめます`},
	{leave, dialogue.Seller, `((its|it is|it|its been|item) (already |just )?|already |just )(sold|gone)( already|
			 now)?, (i )?(just )?sold it( already| to someone else)?,
		(its )?(no longer|not) (available|for sale)( any ?more)?, sorry sold`},
	// No string of these words makes a condition, a doubt or a refusal.
	{padding, "", `i, im, ill, ive, we, were, am, is, are, its?, thats?, this, the, all, very, so, too, again, now, do,
		will, have, (want|like|love)( to)?, buy(ing)?, purchas(e|ing), tak(e|ing), go(ing)? (with|for) (it|that),
		(to|for|by|with|from) (me|us), what (i|we) (meant|said|want), happy, glad, pleased, ready, clear, understood,
		nice, wonderful, amazing, super, fantastic, ideal, expect(ed|ing), need, item, price, lol, haha+, hehe+, 😂, 😅, 🥳,
		😍, 🚲, 🚴`},
}

type entry struct {
	class   classes
	role    dialogue.Role
	pattern *regexp.Regexp
}

var lexicon = sync.OnceValue(func() (entries []entry) {
	lineBreak := regexp.MustCompile(`\n\t*`)
	for _, list := range lists {
		oneLine := lineBreak.ReplaceAllString(strings.ReplaceAll(list.patterns, ",\n", ", \n"), "")
		pattern := regexp.MustCompile("^(?:" + strings.ReplaceAll(parts.Replace(oneLine), ", ", "|") + ") ")
		pattern.Longest()
		entries = append(entries, entry{list.class, list.role, pattern})
	}
	return entries
})

// People leave out the question mark.
var opensAQuestion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((hi|hey|hello|ok|so|and|also|btw|sorry|thanks|cool) )*` +
		`(whats?|wheres?|when|hows?|why|which|who|is|are|was|does|did|do|has|have|any|can|could) `)
})
