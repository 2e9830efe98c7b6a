package study

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/internal/analysis/survey"
)

func (r *reader) readQuestionnaire(n *yaml.Node) error {
	if isNull(n) {
		return nil
	}
	q := &agent.Questionnaire{Low: 1, High: 7}
	readItems := func(list *yaml.Node) error {
		for _, n := range items(list) {
			item, err := readQuestion(n)
			if err != nil {
				return err
			}
			q.Items = append(q.Items, item)
		}
		return nil
	}
	if err := (keys{"scale": scale(&q.Low, &q.High), "meaning": text(&q.Scale), "items": readItems}).read(n); err != nil {
		return err
	}
	if q.Scale == "" {
		return errors.New(`a questionnaire needs a "meaning", such as: 1 is "not at all" and 7 is "very much"`)
	}
	if err := q.Validate(); err != nil {
		return fmt.Errorf("questionnaire: %w", err)
	}
	r.Questionnaire = q
	return nil
}

func readQuestion(n *yaml.Node) (item agent.Question, err error) {
	if n.Kind == yaml.ScalarNode {
		return item, cmp.Or(checkForComment(n), text(&item.Text)(n))
	}
	err = keys{"text": text(&item.Text), "reversed": flag(&item.Reversed), "subscale": text(&item.Subscale)}.read(n)
	if err == nil && item.Subscale == survey.Overall {
		err = at(n, fmt.Errorf("%q is the mean of all the items; give the subscale another name", survey.Overall))
	}
	return item, err
}

// scale reads the two ends of a rating scale, as in [1, 5].
func scale(low, high *int) func(*yaml.Node) error {
	return func(n *yaml.Node) error {
		const form = "the two ends as whole numbers, the lower first, such as [1, 5]"
		ends := items(n)
		if len(ends) != 2 {
			return wrongType(n, form)
		}
		var lowErr, highErr error
		*low, lowErr = strconv.Atoi(ends[0].Value)
		*high, highErr = strconv.Atoi(ends[1].Value)
		if lowErr != nil || highErr != nil || *low >= *high {
			return fmt.Errorf("the scale is [%.20s, %.20s]; give %s", ends[0].Value, ends[1].Value, form)
		}
		return nil
	}
}

func questionnaireNode(q *agent.Questionnaire) *yaml.Node {
	if q == nil {
		return nil
	}
	ends, list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}, &yaml.Node{Kind: yaml.SequenceNode}
	for _, end := range []int{q.Low, q.High} {
		ends.Content = append(ends.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(end)})
	}
	for _, item := range q.Items {
		m := mapping{}.text("text", item.Text).flag("reversed", item.Reversed).text("subscale", item.Subscale)
		list.Content = append(list.Content, m.flow())
	}
	return mapping{}.with("scale", ends).text("meaning", q.Scale).with("items", list).node()
}
