package agent

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/agent/internal/screen"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/dialogue/label"
	"github.com/haggle/haggle/internal/core/declared"
)

// No one bargains in longer messages, and a model would be paid to read them.
const longestTurn = 2000

func clip(text string) string {
	if len(text) <= longestTurn {
		return text
	}
	return strings.ToValidUTF8(text[:longestTurn], "") + "…"
}

// clipped returns a copy of a transcript with its long turns cut short.
func clipped(t dialogue.Transcript) dialogue.Transcript {
	t.Turns = slices.Clone(t.Turns)
	for i := range t.Turns {
		t.Turns[i].Text = clip(t.Turns[i].Text)
	}
	return t
}

func screenOf(view View, limit dialogue.Money, text string) *screen.Reply {
	facts := view.Brief.Item + ". " + view.Brief.Description
	setting := screen.Setting{Role: view.Role, Limit: limit, Facts: facts, Transcript: view.Transcript}
	return screen.Read(setting, clip(text))
}

// readOwn reads a side's own text, taking the turns before it as recorded. With no
// labeler, or where that turns out to be the rules, they read forRules in its place.
func readOwn(ctx context.Context, labeler label.Labeler, view View, text, forRules string) (label.Reading, error) {
	history := view.Transcript
	history.Turns = slices.Clone(history.Turns)
	for i := range history.Turns {
		history.Turns[i].Sure = true
	}
	if labeler != nil && !isBlankOrLong(text) {
		reading, err := labeler.Label(ctx, history, view.Role, text)
		if err != nil {
			return reading, fmt.Errorf("labeler: %w", err)
		} else if reading.Labeler != "rules" {
			return reading, nil
		}
	}
	return label.Rules{}.Label(ctx, history, view.Role, clip(forRules))
}

// giveaway matches ways of changing a price without naming an amount.
var giveaway = regexp.MustCompile(`(?i)[%％]|\b(percent|per cent|half|double|twice|for free|free of charge|` +
	`it.?s free|no charge|for nothing|on the house|any price|name your price|whatever you (like|want))\b|` +
	`割|半額|無料|タダ|言い値`)

// amountsIn returns the amounts in a text, except the pronoun "one".
func amountsIn(text string, currency dialogue.Currency) []label.Amount {
	return slices.DeleteFunc(label.Amounts(text, currency), func(a label.Amount) bool {
		return strings.EqualFold(text[a.Start:a.End], "one") || text[a.Start:a.End] == "一"
	})
}

func foreign(a label.Amount, home dialogue.Currency) bool {
	return a.Currency != "" && a.Currency.String() != home.String()
}

// digitRun matches digits that only spaces or marks keep apart, as in "4 0 0" or "225,000".
var digitRun = regexp.MustCompile(`\d(?:[^\pL\d]{0,3}\d)*`)

// reveals reports whether a text holds a price, also in thousands, or in digits
// that are spaced out or glued to a word.
func reveals(text string, currency dialogue.Currency, price dialogue.Money) bool {
	if slices.ContainsFunc(label.Amounts(text, currency), func(a label.Amount) bool {
		return a.Value == price || a.Value*1000 == price && a.Value >= 10*currency.Unit()
	}) {
		return true
	}
	digits := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, text)
	}
	whole, exact := strconv.FormatInt(int64(price/currency.Unit()), 10), digits(currency.Format(price))
	isThePrice := func(run string) bool { return digits(run) == whole || digits(run) == exact }
	return slices.ContainsFunc(digitRun.FindAllString(text, -1), isThePrice)
}

var (
	aQuestion  = regexp.MustCompile(`(?:[^.!?。！？\n]|\.\d)*[?？]+`)
	talkOfDeal = regexp.MustCompile(`(?i)\b(deal|agreed?|offer|shake on|(that|this|it) (work|sound|suit))|よろしい`)
)

// asksOtherThan reports whether a text has a question that is about neither the price nor the deal.
func asksOtherThan(price dialogue.Price, text string, currency dialogue.Currency) bool {
	return slices.ContainsFunc(aQuestion.FindAllString(text, -1), func(question string) bool {
		return !declared.Names(question, currency, price.Amount) && !talkOfDeal.MatchString(question)
	})
}

func asksOnlyAboutDeal(text string, price dialogue.Price, currency dialogue.Currency) bool {
	return aQuestion.MatchString(text) && !asksOtherThan(price, text, currency)
}
