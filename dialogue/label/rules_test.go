package label_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
)

func ExampleRules() {
	history := dialogue.Transcript{Asking: dialogue.PriceOf(240_000_00)}
	reading, _ := label.Rules{}.Label(context.Background(), history, dialogue.Buyer,
		"I can't pay $240k with a roof from 1998. How about 228?")
	fmt.Println(reading.State, history.Currency.Format(reading.Price.Amount), reading.Sure)
	// Output: offer $228,000 true
}

// standing returns a history in which the other side's offer is the latest turn. A price of 0 is none.
func standing(currency dialogue.Currency, role dialogue.Role, asking, mine, theirs dialogue.Money) dialogue.Transcript {
	tr := dialogue.Transcript{Currency: currency, Asking: dialogue.Price{Amount: asking * currency.Unit(), Valid: asking > 0}}
	for i, price := range []dialogue.Money{mine, theirs} {
		if price > 0 {
			tr.Turns = append(tr.Turns, dialogue.Turn{Role: []dialogue.Role{role, role.Other()}[i], Text: "…", Sure: true,
				Act: dialogue.OfferOf(price * currency.Unit())})
		}
	}
	return tr
}

// expect checks lines of "want | text", where want is a state or an offer's price.
func expect(t *testing.T, history dialogue.Transcript, role dialogue.Role, cases string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		want, text, _ := strings.Cut(strings.TrimSpace(line), " | ")
		reading, _ := label.Rules{}.Label(t.Context(), history, role, text)
		got := string(reading.State)
		if reading.State == dialogue.Offer {
			got = strconv.FormatFloat(history.Currency.Major(reading.Price.Amount), 'f', -1, 64)
		}
		if got != want {
			t.Errorf("%q: got %s (sure %v), want %s", text, got, reading.Sure, want)
		}
	}
}

func TestABuyerFacing500(t *testing.T) {
	expect(t, standing("USD", dialogue.Buyer, 550, 400, 500), dialogue.Buyer, `
		450 | How about $450?
		450 | 450
		450 | four fifty, cash
		450 | I'll go to four hundred and fifty dollars.
		449.99 | Would you take 449.99?
		450 | You want $500, and I understand that. I can manage $450.
		450 | $500? No way. $450.
		450 | I can't do $500, but $450 is possible.
		450 | $500 is too steep; $450 is my limit.
		450 | I can't go above $450.
		450 | I won't pay a cent more than $450.
		450 | $450 is as high as I go, since the 2019 model has 40,000 miles and needs $120 of work.
		450 | I'd pay $450, though the shop across town has one for $430.
		450 | I'll raise my offer from $400 to $450.
		450 | Deal, at $450.
		450 | Okay, $450 and we have a deal.
		450 | Make it $450 or I walk away.
		450 | $450 plus the $30 for delivery.
		450 | Can you take $50 off?
		450 | Knock 10% off and it's a deal.
		425 | I can add another $25.
		420 | I could come up by $20.
		450 | Let's split the difference.
		450 | Meet me halfway?
		440 | Let's meet in the middle at $440.
		450 | Not $500, not $475. $450.
		450 | My wife said no more than $450.
		450 | Do we have a deal at $450?
		400 | My offer stands.
		400 | I'm staying at $400.
		400 | Sorry, $400 is all I have.
		500 | I'll take it if you throw in the case.
		500 | $500 works, as long as you deliver.
		500 | Deal, but only if it comes with the charger.
		500 | I'd pay $500 provided the tires are replaced.
		5 | I'll give you $5.
		5 | Deal, I accept $5.
		490 | I'll take it for ten less.
		chitchat | I agree that it is in good condition.
		pondering | That works for you, not for me.
		accept | Deal.
		accept | Sold!
		accept | ok
		accept | Fine. $500.
		accept | I can do $500.
		accept | Five hundred it is.
		accept | That works for me. When can I pick it up?
		accept | It's more than I wanted to spend, but I'll take it.
		accept | $500 is a bit high, but I accept.
		accept | You know what? Let's do it.
		accept | I can't say no to that. Deal!
		accept | Alright, you've convinced me. I'll bring the cash at 6.
		accept | I accept your offer. Let me know if Saturday suits you.
		accept | No problem, $500 is fine.
		accept | I'll take it. It sells for $900 new, after all.
		accept | Sounds good, I'm in.
		accept | Okay, I'll pay the $500 and the $20 delivery fee.
		pondering | I can't accept $500.
		pondering | I don't think I can do that.
		pondering | That doesn't work for me.
		pondering | No.
		pondering | $500 won't work for me.
		pondering | Is $500 really the best you can do?
		pondering | I was thinking somewhere between $420 and $460.
		pondering | Maybe 420-450?
		pondering | There is a case for 10-15% off.
		460 | A $25 discount would help, I suppose. Could you do $460?
		pondering | Let me think about it.
		pondering | Sounds good, but I need to ask my partner first.
		pondering | That's not a bad deal. I'm just not sure yet.
		pondering | If you can't come down, I'll have to walk away.
		pondering | Come down or there's no deal.
		pondering | I'm not walking away yet, but that's too high.
		pondering | I'm not ready to accept that.
		pondering | We don't have a deal yet.
		pondering | I'll give you €450.
		pondering | I offer $0.
		pondering | I offer -$50.
		pondering | Would you accept a lower price?
		breakdown | No deal. Goodbye.
		breakdown | I'll pass, thanks.
		breakdown | $500 is out of my range, so I'm going to look elsewhere.
		breakdown | That's too rich for me. Good luck with the sale.
		breakdown | I don't think we can make this work. Thanks for your time.
		breakdown | I'm afraid I'll have to decline. Have a nice day.
		breakdown | Forget it, I'm out.
		chitchat | Does it come with the 2 spare batteries?
		chitchat | Is it the 2021 model with 512 GB?
		chitchat | There is an extra $40 in fees to register it.
		chitchat | Okay. How old is it?
		chitchat | Great, and does the remote still work?
		chitchat | I could come by at 4:30 on 12/28 to see it.
	`)
}

func TestASellerFacing400(t *testing.T) {
	expect(t, standing("USD", dialogue.Seller, 550, 500, 400), dialogue.Seller, `
		475 | I paid $900 for it and it retails at $1,100, so $475 is fair.
		475 | $475, which is $75 below my asking price.
		475 | I can't let it go for less than $475.
		475 | I couldn't accept anything under $475.
		475 | Your $400 is too low. The lowest I'll go is $475, and shipping is $25.
		475 | I've had an offer of $460 from someone else. For you, $475.
		475 | I'll drop it from $500 to $475.
		475 | I'd be glad to accept $475.
		475 | It was $500, now it's $475.
		480 | I'll knock $20 off.
		475 | I can give you a 5% discount.
		470 | I'll take $30 off, so $470.
		500 | The price is firm.
		500 | $500, take it or leave it.
		500 | Do we have a deal at $500?
		400 | $400 is fine if you collect it today.
		accept | Alright, it's yours for $400.
		accept | You've got yourself a deal.
		accept | I was hoping for $500, but okay, $400 it is.
		accept | ugh fine
		pondering | I can't go as low as $400.
		pondering | I'm sorry, but I don't think $400 is a good deal for it.
		pondering | I doubt $400 is fair.
		pondering | I'm not going to give it away.
		pondering | $400 is less than I paid.
		pondering | I'd want something in the 450 to 480 range.
		breakdown | We're too far apart. I'll keep it.
		chitchat | It has a 27-inch screen and I bought it in 2022.
		chitchat | It cost me $900 new.
		chitchat | The asking price for one like it at a nearby shop is $380.
	`)
}

func TestLargeSums(t *testing.T) {
	expect(t, standing("USD", dialogue.Buyer, 240_000, 220_000, 236_000), dialogue.Buyer, `
		230000 | I can offer $230,000.
		232000 | How about 232?
		232500 | 232.5, final.
		232000 | I can do $232.
		232000 | two thirty-two
		230000 | 230 grand
		230000 | I'd go to two hundred thirty thousand.
		230000 | $0.23 million is my offer.
		228000 | For a 1,846 sq ft house from 1947 with $4,200 in taxes, I'd say $228k.
		231000 | Take $5k off and I'll sign.
		accept | 236 works.
		pondering | Somewhere around 225 to 230k.
	`)
}

func TestOpenings(t *testing.T) {
	expect(t, dialogue.Transcript{}, dialogue.Seller, `
		chitchat | Hello! What can I do for you?
		chitchat | Hi, I saw your Canon 70D with 2 lenses. How much is it?
		1200 | It's $1,200.
		1200 | This 2018 bike sold for $3,000 new. I'm asking 1200.
		120 | The speakers are priced at $120, and they have 4 drivers each.
		120 | I'm selling them for $120.
		2500 | It's yours for two and a half grand.
		pondering | These usually run between $100 and $150. What's your budget?
		accept | Deal!
	`)
}

func TestEuros(t *testing.T) {
	expect(t, standing("EUR", dialogue.Buyer, 0, 1100, 1400), dialogue.Buyer, `
		1250.5 | I can pay 1.250,50 €.
		1250 | 1 250 € is my last offer.
		1250 | EUR 1.250, then.
		1200 | twelve hundred euros
		pondering | I can pay $1,250.
	`)
}

func TestAYesThatIsNone(t *testing.T) {
	expect(t, standing("USD", dialogue.Buyer, 550, 0, 500), dialogue.Buyer, `
		455 | Ha! You think you can sell that for $500? I'll buy it for 455 instead.
		pondering | I'm inclined to accept your offer. I would appreciate a moment to reflect on it first.
		pondering | I'll probably take it.
		pondering | Their offer is $500, which is above my target. Let's aim for a midpoint.
		pondering | ok I'll take that back to my wife
		pondering | That's a great price.
		pondering | $500 is a fair price, to be honest.
		pondering | Sold! Wait, no, sorry.
		500 | ok $500 delivered, deal
		chitchat | I take it the charger is included?
		chitchat | Thanks! Does it come with a lock?
	`)
	expect(t, dialogue.Transcript{Asking: dialogue.PriceOf(550_00)}, dialogue.Seller, `
		chitchat | come at 530
		chitchat | 520 Oak St
		450 | The kayak is $450. That covers what it cost me ($400) and a little extra.
	`)
}

func TestScalesAndLocalSigns(t *testing.T) {
	for currency, cases := range map[dialogue.Currency]string{
		"USD": "pondering | $230-250k", "INR": "12000000 | ₹1.2 crore\n18000 | Rs. 18,000", "MXN": "3500 | $3,500",
		"BRL": "1500 | R$ 1.500", "CNY": "500 | ¥500", "CAD": "320 | C$320",
	} {
		expect(t, dialogue.Transcript{Currency: currency}, dialogue.Seller, cases)
	}
}

func TestJapanese(t *testing.T) {
	expect(t, standing("JPY", dialogue.Buyer, 0, 200_000, 250_000), dialogue.Buyer, `
		230000 | 23万円でいかがでしょうか。
		230000 | ２３０，０００円なら買います。
		225000 | 二十二万五千円でお願いします。
		230000 | 25万円は高いです。23万でどうですか？
		230000 | 新品は40万円ですが、2020年製なので23万円が限界です。
		240000 | 1万円値引きしていただけませんか。
		225000 | 1割引きでどうでしょう。
		225000 | 間を取りませんか。
		250000 | 送料込みなら買います。
		accept | わかりました。それでお願いします。
		accept | 25万円で購入します。
		pondering | 25万円は厳しいです。
		pondering | 少し考えさせてください。
		pondering | 21万円から23万円くらいを考えています。
		breakdown | 今回は見送ります。
		chitchat | 保証は何年ありますか？
	`)
}

func TestAYesAfterMyOwnLaterOfferTakesNothing(t *testing.T) {
	history := standing("USD", dialogue.Seller, 0, 500, 400)
	history.Turns = append(history.Turns, dialogue.Turn{Role: dialogue.Seller, Text: "Let me see.", Act: dialogue.Act{State: dialogue.Chitchat}})
	expect(t, history, dialogue.Buyer, `
		400 | Great, we have a deal!
		400 | So, do we have a deal?
		accept | Fine, I'll take it for $500.
	`)
}

func BenchmarkRules(b *testing.B) {
	history := standing("USD", dialogue.Seller, 550, 500, 400)
	label.Amounts("", "") // builds the lexicon
	const ordinary = "Thanks for your offer of $400. I paid $900 for it in 2022 and it has barely been used, so I can't go that low. " +
		"I could do $475, and I'll throw in the case. Does that work for you? "
	for _, copies := range []int{1, 100, 10_000} {
		text := strings.Repeat(ordinary, copies)
		b.Run(fmt.Sprint(len(text), "bytes"), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_, _ = label.Rules{}.Label(b.Context(), history, dialogue.Seller, text)
			}
		})
	}
}

func TestAllWithdrawsOnlyADoubtfulEnding(t *testing.T) {
	for reply, want := range map[string]dialogue.Money{"Okay.": 80_00, "I accept.": 100_00} {
		var chat dialogue.Transcript
		for i, text := range []string{"I'm asking $100.", reply, "Anything else?", "Would you take $80?", "Deal.", ""} {
			chat.Turns = append(chat.Turns, dialogue.Turn{Role: []dialogue.Role{dialogue.Seller, dialogue.Buyer}[i%2], Text: text})
		}
		got, err := label.All(t.Context(), label.Rules{}, chat)
		if deal := got.Outcome().Deal.Amount; deal != want || err != nil || chat.Turns[0].State != "" {
			t.Errorf("after %q the deal is %d, want %d (%v)", reply, deal, want, err)
		}
	}
}

func TestANewPriceIsNeverAYes(t *testing.T) {
	expect(t, standing("USD", dialogue.Buyer, 0, 0, 2650), dialogue.Buyer, `
		1100 | What a view! But $2,650 is another world from mine, so let me throw out $1,100 a month. The stairs are fine by me, and I could water the plants.
		1000 | $2,650 works, but let me offer $1,000.
		1325 | Deal, at half that.
		2400 | Deal! I'll give you $2,400.
		2650 | I'll take it for $2,650, and I'll pay $600 for the sofa too.`)
}

func TestAFormalityDoesNotReopenAYes(t *testing.T) {
	expect(t, standing("USD", dialogue.Seller, 0, 240_000, 229_000), dialogue.Seller, `
		accept | I accept $229,000, subject to inspection.
		accept | We have a deal at $229,000, pending paperwork.
		229000 | I accept $229,000 if you pay the fees.
		229000 | I accept $229,000, provided the fees are paid.
		229000 | I accept $229,000 unless something better turns up.
		229000 | I accept $229,000, subject to a $100 credit for repairs.
		229000 | Deal at $229,000, subject to my wife's approval.
		breakdown | I'll have to stop here with no deal. I hope you find a good place.
		breakdown | I can't do $229,000, so we don't have a deal. Thank you for your time, and I hope you find a house.`)
}

func TestQuotingTheAskingPriceIsNoOffer(t *testing.T) {
	for _, known := range [][2]dialogue.Money{{0, 0}, {240, 0}, {240, 240}, {240, 220}} {
		expect(t, standing("USD", dialogue.Buyer, known[0], 0, known[1]), dialogue.Buyer, `
			pondering | The price is $240, I see. Could you come down at all?
			200 | My price is $200. Can you come down?
			200 | The price is $200, take it or leave it.`)
	}
	expect(t, standing("USD", dialogue.Buyer, 240, 0, 240), dialogue.Buyer, `
		pondering | The asking price is $240, I see. Could you come down at all?
		pondering | So it's $240. Could you come down at all?`)
}
