package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/declared"
	"github.com/haggle/haggle/llm"
)

// Questionnaire is your own list of questions, to ask in place of the satisfaction survey.
type Questionnaire struct {
	// Every item is rated with a whole number from Low to High.
	Low  int `json:"low"`
	High int `json:"high"`
	// Scale tells the model what the ratings mean, such as "1 is never and 5 is always."
	Scale string     `json:"scale"`
	Items []Question `json:"items"`
}

// Question is one item. Only its Text is shown to the model.
type Question struct {
	Text string `json:"text"`
	// Reversed scores a rating x as Low + High − x.
	Reversed bool   `json:"reversed,omitempty"`
	Subscale string `json:"subscale,omitempty"`
}

const mostQuestions, widestRating = 999, 1000

// Validate reports why a questionnaire cannot be asked.
func (q Questionnaire) Validate() error {
	blank := slices.IndexFunc(q.Items, func(item Question) bool { return strings.TrimSpace(item.Text) == "" })
	switch {
	case q.Low >= q.High || max(-q.Low, q.High) > widestRating:
		return fmt.Errorf("its scale runs from %d to %d; give the lower end first, and both within ±%d",
			q.Low, q.High, widestRating)
	case strings.TrimSpace(q.Scale) == "":
		return errors.New("it does not say what the ends of its scale mean")
	case len(q.Items) == 0 || len(q.Items) > mostQuestions:
		return fmt.Errorf("it has %d items; give it 1 to %d", len(q.Items), mostQuestions)
	case blank >= 0:
		return fmt.Errorf("item %d has no text", blank+1)
	}
	return nil
}

// Survey has the model, still in persona, rate the finished negotiation on the
// items of the "survey_items" wording. Each answer is from 1 to 7. Items
// that get no such answer are asked again once, and then left at 0: missing,
// never guessed. Package metrics/satisfaction scores the answers.
func (a LLM) Survey(ctx context.Context, view View) (answers [dialogue.SurveyItems]int, err error) {
	q := Questionnaire{Low: 1, High: 7}
	for _, item := range a.Wording.Lines("survey_items") {
		q.Items = append(q.Items, Question{Text: item})
	}
	ratings, err := a.rate(ctx, view, q, "survey")
	for i, rating := range ratings {
		if rating != nil {
			answers[i] = *rating
		}
	}
	return answers, err
}

// Answer is like [LLM.Survey], for a questionnaire of your own. A missing answer is nil.
func (a LLM) Answer(ctx context.Context, view View, q Questionnaire) ([]*int, error) {
	if err := q.Validate(); err != nil {
		return nil, fmt.Errorf("questionnaire: %w", err)
	}
	return a.rate(ctx, view, q, "questionnaire")
}

// rate asks with the named text, and then with its retry for what is missing.
func (a LLM) rate(ctx context.Context, view View, q Questionnaire, text string) ([]*int, error) {
	answers := make([]*int, len(q.Items))
	if view.Transcript.Outcome().End == dialogue.Open {
		return answers, errors.New("the survey comes after the negotiation, which is still open")
	}
	req, err := a.request(view, false)
	if err != nil {
		return answers, err
	}
	// A limit meant to keep utterances short must not cut off the answers.
	if room := max(300, 12*len(q.Items)); req.MaxTokens > 0 {
		req.MaxTokens = max(req.MaxTokens, room)
	}
	w := writer{wording: a.Wording, values: a.values(view)}
	w.values["OUTCOME"] = subjectOf(view).outcome(&w)
	w.values["LOW"], w.values["HIGH"], w.values["SCALE"] = strconv.Itoa(q.Low), strconv.Itoa(q.High), q.Scale
	for _, question := range []string{text, text + "_retry"} {
		if !slices.Contains(answers, nil) {
			break
		}
		w.values["ITEMS"], req.Schema = q.unanswered(answers)
		req.Messages = addMessage(req.Messages, llm.User, w.text(question))
		if w.err != nil {
			return answers, w.err
		}
		resp, err := a.generate(ctx, req)
		if err != nil {
			return answers, err
		}
		for i, rating := range q.readRatings(resp.Text) {
			if answers[i] == nil {
				answers[i] = rating
			}
		}
		req.Messages = addMessage(req.Messages, llm.Assistant, resp.Text)
	}
	return answers, nil
}

// unanswered lists the items that are left, and gives the schema of their ratings.
func (q Questionnaire) unanswered(answers []*int) (list, schema string) {
	var items, fields, required []string
	rating := q.ratingSchema()
	for i, item := range q.Items {
		if number := strconv.Itoa(i + 1); answers[i] == nil {
			// A pasted questionnaire brings its own numbers.
			items = append(items, number+". "+strings.TrimPrefix(item.Text, number+". "))
			fields, required = append(fields, `"`+number+`":`+rating), append(required, `"`+number+`"`)
		}
	}
	return strings.Join(items, "\n"), `{"type":"object","properties":{` + strings.Join(fields, ",") +
		`},"required":[` + strings.Join(required, ",") + `],"additionalProperties":false}`
}

func (q Questionnaire) ratingSchema() string {
	if (q.High-q.Low+1)*len(q.Items) > declared.MostEnumerated {
		return `{"type":"integer"}`
	}
	var values []string
	for value := q.Low; value <= q.High; value++ {
		values = append(values, strconv.Itoa(value))
	}
	return `{"type":"integer","enum":[` + strings.Join(values, ",") + `]}`
}
