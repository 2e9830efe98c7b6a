package agent

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
)

// A limit meant to keep utterances short must not cut off 16 answers.
const surveyTokens = 300

// Survey has the model, still in persona, rate the finished negotiation on the
// 16 items of the "survey_items" wording. Each answer is from 1 to 7. Items
// that get no such answer are asked again once, and then left at 0: missing,
// never guessed. Package metrics/satisfaction scores the answers.
func (a LLM) Survey(ctx context.Context, view View) ([16]int, error) {
	var answers [16]int
	outcome := view.Transcript.Outcome()
	if outcome.End == dialogue.Open {
		return answers, errors.New("the survey comes after the negotiation, which is still open")
	}
	req, err := a.request(view, false)
	if err != nil {
		return answers, err
	}
	if req.MaxTokens > 0 {
		req.MaxTokens = max(req.MaxTokens, surveyTokens)
	}
	w := writer{wording: a.Wording, values: a.values(view)}
	w.values["PRICE"] = view.Transcript.Currency.Format(outcome.Deal.Amount)
	w.values["OUTCOME"] = w.textIf(outcome.Deal.Valid, "survey_deal") + w.textIf(!outcome.Deal.Valid, "survey_no_deal")
	for _, question := range []string{"survey", "survey_retry"} {
		var items, fields, required []string
		for i, item := range a.Wording.Lines("survey_items") {
			if number := strconv.Itoa(i + 1); answers[i] == 0 {
				// A pasted questionnaire brings its own numbers.
				items = append(items, number+". "+strings.TrimPrefix(item, number+". "))
				fields, required = append(fields, `"`+number+`":{"type":"integer","enum":[1,2,3,4,5,6,7]}`), append(required, `"`+number+`"`)
			}
		}
		if len(items) == 0 {
			break
		}
		w.values["ITEMS"] = strings.Join(items, "\n")
		req.Messages = addMessage(req.Messages, llm.User, w.text(question))
		req.Schema = `{"type":"object","properties":{` + strings.Join(fields, ",") + `},"required":[` + strings.Join(required, ",") + `],"additionalProperties":false}`
		if w.err != nil {
			return answers, w.err
		}
		resp, err := a.generate(ctx, req)
		if err != nil {
			return answers, err
		}
		for i, rating := range readRatings(resp.Text) {
			if answers[i] == 0 {
				answers[i] = rating
			}
		}
		req.Messages = addMessage(req.Messages, llm.Assistant, resp.Text)
	}
	return answers, nil
}

var (
	// "3": 5   Q3 = 5   3. 5
	keyedRating = regexp.MustCompile(`(?im)(?:^|[{,;\s])[*"']*(?:q|item|question|statement)?[ _]?(\d{1,2})[*"']*(?:\s*[:=：]|[.)] )[ *"']*(-?\d+(?:\.\d+)?)(?:/7)?(\s*[-–] ?\d|/\d| or \d| to \d)?`)
	// 3. The statement, repeated: 5
	echoedRating = regexp.MustCompile(`(?m)^[\s*"]*(\d{1,2})[.)] \D+[-–:：(] *\**(\d+(?:\.\d+)?)(?:/7)?[*),. ]*()$`)
	bareList     = regexp.MustCompile(`^\[?\s*(?:\d+\s*[,\s]\s*){15}\d+\s*\]?$`)
)

// readRatings reads JSON, or the lists that a model writes when it ignores the
// schema. A rating off the scale, a range, or two that disagree, is 0.
func readRatings(text string) (ratings [16]int) {
	var seen [16]bool
	set := func(item int, value string) {
		rating, err := strconv.Atoi(strings.TrimSuffix(value, ".0"))
		if item < 1 || item > len(ratings) {
			return
		}
		if err != nil || rating < 1 || rating > 7 || seen[item-1] && ratings[item-1] != rating {
			rating = 0
		}
		ratings[item-1], seen[item-1] = rating, true
	}
	if bareList.MatchString(text) {
		for i, value := range strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }) {
			set(i+1, value)
		}
		return ratings
	}
	for _, pattern := range []*regexp.Regexp{keyedRating, echoedRating} {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			item, _ := strconv.Atoi(match[1])
			set(item, match[2]+match[3])
		}
	}
	return ratings
}
