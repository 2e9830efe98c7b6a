package agent

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/haggle/haggle/internal/core/jsonreply"
)

var (
	// "3": 5   Q3 = 5   3. 5
	keyedRating = regexp.MustCompile(`(?im)(?:^|[{,;\s])[*"']*(?:q|item|question|statement)?[ _]?(\d{1,3})[*"']*` +
		`(?:\s*[:=：]|[.)] )[ *"']*([-+]?\d+(?:\.\d+)?(?:/\d+)?)(\s*[-–] ?\d| or \d| to \d)?`)
	// 3. The statement, repeated: 5
	echoedRating = regexp.MustCompile(
		`(?m)^[\s*"]*(\d{1,3})[.)] \D+?[-–:：(] *\**(-?\d+(?:\.\d+)?(?:/\d+)?)[*),. ]*()$`)
	bareList    = regexp.MustCompile(`^\[?\s*(?:-?\d+\s*[,\s]\s*)*-?\d+\s*\]?$`)
	wholeNumber = regexp.MustCompile(`-?\d+`)
)

// readRatings reads JSON, or the lists that a model writes when it ignores the
// schema. A rating off the scale, a range, or two that disagree, is nil.
func (q Questionnaire) readRatings(text string) []*int {
	ratings, seen := make([]*int, len(q.Items)), make([]bool, len(q.Items))
	set := func(i int, value string) {
		value = strings.TrimSuffix(strings.TrimSuffix(value, "/"+strconv.Itoa(q.High)), ".0")
		rating, err := strconv.Atoi(value)
		disagrees := seen[i] && (ratings[i] == nil || *ratings[i] != rating)
		ratings[i], seen[i] = &rating, true
		if err != nil || rating < q.Low || rating > q.High || disagrees {
			ratings[i] = nil
		}
	}
	if values := wholeNumber.FindAllString(text, -1); len(values) == len(ratings) && bareList.MatchString(text) {
		for i, value := range values {
			set(i, value)
		}
		return ratings
	}
	if own := ownFields(text); keyedRating.MatchString(own) {
		text = own
	}
	for _, pattern := range []*regexp.Regexp{keyedRating, echoedRating} {
		for _, match := range pattern.FindAllStringSubmatch(text, -1) {
			if item, _ := strconv.Atoi(match[1]); item >= 1 && item <= len(ratings) {
				set(item-1, match[2]+match[3])
			}
		}
	}
	return ratings
}

// ownFields returns the ratings of a JSON answer, one a line, without what is nested in it or written in its reasons.
func ownFields(reply string) string {
	object, _ := jsonreply.Find(reply, "1", "q1") // with none, the reply is read as a list
	var lines []string
	for key, value := range object {
		if rating := strings.Trim(string(value), `"`); startsWithNumber.MatchString(rating) {
			lines = append(lines, key+": "+startsWithNumber.FindString(rating))
		}
	}
	return strings.Join(lines, "\n")
}

var startsWithNumber = regexp.MustCompile(`^[-+]?\d[\d./]*(\s*[-–] ?\d| or \d| to \d)?`)
