package label

import "github.com/haggle/haggle/dialogue"

var english = language{
	numerals: map[string]float64{
		"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
		"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
		"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fourty": 40,
		"fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90, "fiver": 5, "tenner": 10,
	},
	scales: map[string]float64{
		"hundred": 100, "hundo": 100, "thousand": 1e3, "grand": 1e3, "k": 1e3, "lakh": 1e5, "lakhs": 1e5, "lac": 1e5,
		"lacs": 1e5, "million": 1e6, "mil": 1e6, "m": 1e6, "mm": 1e6, "mn": 1e6, "crore": 1e7, "crores": 1e7, "cr": 1e7,
		"billion": 1e9, "bn": 1e9,
	},
	percents: map[string]float64{"%": 1, "percent": 1, "pct": 1},
	currencies: map[string]dialogue.Currency{
		"$": "USD", "us$": "USD", "usd": "USD", "dollar": "USD", "dollars": "USD", "buck": "USD", "bucks": "USD",
		"€": "EUR", "eur": "EUR", "euro": "EUR", "euros": "EUR",
		"£": "GBP", "gbp": "GBP", "quid": "GBP", "pounds": "GBP", "¥": "JPY", "jpy": "JPY", "yen": "JPY",
		"₹": "INR", "inr": "INR", "rupees": "INR", "₩": "KRW", "krw": "KRW", "chf": "CHF", "francs": "CHF",
		"cad": "CAD", "aud": "AUD", "nzd": "NZD", "hkd": "HKD", "sgd": "SGD", "cny": "CNY", "yuan": "CNY", "rmb": "CNY",
		"mxn": "MXN", "pesos": "MXN", "rub": "RUB", "rubles": "RUB", "₽": "RUB", "btc": "BTC", "bitcoin": "BTC",
		"r$": "BRL", "₦": "NGN", "₱": "PHP", "₺": "TRY", "₫": "VND", "฿": "THB", "₪": "ILS", "₴": "UAH",
	},
	fractions: map[string]float64{"half": 0.5, "quarter": 0.25},
	spellings: map[string]string{
		"u": "you", "yu": "you", "ur": "your", "urs": "yours", "urself": "yourself", "ull": "youll", "ud": "youd", "n": "and",
		"w": "with", "wud": "would", "cud": "could", "wld": "would", "wat": "what", "wut": "what", "dat": "that",
		"em": "them", "tho": "though", "pls": "please", "plz": "please", "thx": "thanks", "ty": "thanks", "tysm": "thanks",
		"thanx": "thanks", "thnx": "thanks", "sry": "sorry", "soz": "sorry", "abt": "about", "bout": "about", "bc": "because",
		"cuz": "because", "cos": "because", "coz": "because", "lil": "little", "enuf": "enough", "til": "until",
		"till": "until", "tmrw": "tomorrow", "tmr": "tomorrow", "tmw": "tomorrow", "tomoz": "tomorrow", "tonite": "tonight",
		"gd": "good", "gud": "good", "tke": "take", "tak": "take", "tkae": "take", "av": "have", "prob": "probably",
		"prolly": "probably", "probs": "probably", "def": "definitely", "rly": "really", "ima": "ill", "imma": "ill",
		"thinkin": "thinking", "lookin": "looking", "askin": "asking", "goin": "going", "comin": "coming", "okey": "okay",
		"okie": "okay", "oki": "okay", "kk": "okay", "okok": "okay", "mkay": "okay", "aight": "alright", "ight": "alright",
		"aite": "alright", "alrighty": "alright", "alrite": "alright", "yea": "yeah", "yah": "yeah", "yeh": "yeah",
		"yuh": "yeah", "yh": "yeah", "ye": "yeah", "yup": "yep", "yas": "yes", "cannot": "cant", "nevermind": "nvm",
		"hm": "hmm", "mmm": "hmm", "dollers": "dollars", "gl": "goodluck", "incl": "including",
	},
	words: map[class]string{
		innerScale: "hundred hundo", article: "a even", point: "point", joiner: "and",
		cent: "cent cents pence", minus: "minus negative", suffix: "obo ish firm cash pm pcm ea each shipped",
		filler: `just really definitely certainly probably possibly maybe perhaps actually absolutely totally quite very
			pretty only even still also simply right literally kinda gladly happily gratefully graciously formally officially
			humbly wholeheartedly grudgingly honestly about around approximately roughly exactly like say please now then all
			already truly hereby reluctantly finally um uh oh ah ugh well meh eh sigh sighs lol lmao haha ha omg wow mate man bro
			dude bud buddy boss fam hun love sir maam tbh ngl rn and : ~ =`,
		auxiliary:  "is are does do will would has how what which any",
		subject:    "i we ill im id ive it its you youre youve weve theyre shes that this my is",
		determiner: "a an the this my even",
		copula:     "is be",
		vagueScale: `large big grands thousands hundreds millions dozen score ton bill bills notes stacks racks bands
			g gs b t l`,
		ofTime:    "at by around about after before until in",
		street:    "st street ave avenue rd road ln lane blvd boulevard dr drive ct court way pl terrace crescent",
		awaiting:  "subject pending",
		tentative: "probably possibly maybe perhaps might likely almost nearly",
		borrowed: `madam sir ji po ok okay deal no cash done sorry bye ciao top super cool hi hey lol haha ha ah oh eh hmm
			max ya bro boss fix budget paypal`,
		common: commonEnglish,
	},
	phrases: []map[cue]string{englishAmounts, englishStances},
}

// With the words of the phrases, these make up most of any English text. Those
// that are common in another language, such as "die", "per" or "pour", are left out.
const commonEnglish = `able across add after afternoon again against ago ahead allow along always am among amount
	another answer anymore anyone anything anyway apart appreciate area arent arrange as aside assure away back bad bag
	based basically battery beautiful became become bed been behind being believe beside between big bike bit black blue
	body book both bottom box brand break bring broken brother brown built business busy call came camera car card care
	carry case chair chance change charger cheap check choice city clean clear clearly coffee cold collection colour color
	coming company complete completely concern concerns condition couch couple course cover current currently customer dad
	damage daughter decent decided definitely desk details did different doing door dresser drive during each early easy
	either else end enough entire especially ever every everyone everything excellent expect experience extra fact family
	far fast father feel feels felt few figure find finish fit fits floor folks found frame frankly free fridge friend
	front full fully further game gave gear gets getting girl given gives glad goes gone got grab green guess guy guys had
	hand hands happen happy hard has hasnt havent having he head hear heard heavy help helps her here hes high him his hold
	holding home honest house however husband idea important included includes info instead interest interested into issue
	issues item itll itself job keep kept key kid kids kind kitchen knew know lamp laptop large last late later least
	leather leave left less life light line list listed listing little live local long longer look looked looking looks lot
	lots love low made main makes making many market matter mean means meant message middle might mind mine minute missing
	moment money morning most mother move moving much must myself name near nearly needed needs neither new next nice night
	none nothing notice noticed number offered offers office often old once ones onto open option order original others
	ours outside own owner paid paint parts past payment people person phone photo photos pic pics picture pictures piece
	place plan point position post posted prefer present pretty prices problem product project property provide put quality
	question quick quickly rather read ready real reason recently red rest room run running runs said sale same saying says
	screen second see seeing seem seemed seems seen seller buyer send sense sent serious service set several shall shape
	she ship shop short should show side since sister sit size small smoke sofa solid some someone something son soon sort
	sound special spot stand start state stay stop store straight stuff such table taken talk talking tell terms than thank
	their theirs themselves there theres these theyd theyll theyve thing things think third those thought through throw
	time tires together told too took total towards town tried truck true trust truth try trying turn type under understand
	unit until upon us use used using usually value wait want wanted wants wasnt watch water way wear week weekend went
	whatever whether reflects represents ensures covers white who whole whose wife will willing window wish within without
	wonder wondering wood word working world worry worth wouldve write wrong yesterday youd youll young yourself youve
	monday tuesday wednesday thursday friday saturday sunday`
