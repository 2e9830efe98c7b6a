package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/haggle/haggle/dialogue"
)

// rule says what one file of a wording may and must contain.
type rule struct {
	may, must string // placeholder names, separated by spaces
	lines     int    // the exact number of lines, for a list
	optional  bool   // an empty file leaves the text out
}

const (
	public = "PRODUCT ASKING_PRICE"
	brief  = public + " ROLE DESCRIPTION TARGET_PRICE LIMIT_PRICE"
	seat   = "ROLE OTHER BATNA MAX_TURNS"
)

var catalog = map[string]rule{
	"seller":           {may: brief},
	"buyer":            {may: brief},
	"seller_no_target": {may: brief},
	"buyer_no_target":  {may: brief},
	"seller_limit":     {may: brief, optional: true},
	"buyer_limit":      {may: brief, optional: true},
	"description":      {may: brief, optional: true},
	"asking":           {may: brief, optional: true},
	"conduct":          {may: brief, optional: true},
	"persona":          {may: brief, must: "ADJECTIVES"},
	"persona_words":    {optional: true},
	"start":            {may: brief},
	"speakers":         {lines: 2},
	"opening_seller":   {may: public},
	"opening_buyer":    {may: public},

	"seller_anchor":  {may: brief},
	"buyer_informed": {may: brief},

	"turn_note":           {may: brief, must: "NOTE"},
	"seller_knows_limit":  {may: brief, must: "PRICE"},
	"buyer_knows_limit":   {may: brief, must: "PRICE"},
	"seller_knows_target": {may: brief, must: "PRICE"},
	"buyer_knows_target":  {may: brief, must: "PRICE"},
	"delay_cost":          {may: brief, must: "PRICE"},
	"prices_only":         {may: brief + " ACCEPT QUIT"},
	"bare_words":          {lines: 3},

	"critic":       {may: brief},
	"critic_input": {may: brief + " BRIEF OUTCOME", must: "DIALOGUE"},
	"advice":       {may: brief + " NUMBER", must: "ADVICE"},

	"examples":                     {may: brief, must: "EXAMPLES"},
	"example":                      {may: brief + " NUMBER EXAMPLE_LIMIT EXAMPLE_DEAL", must: "DIALOGUE"},
	"chain_of_thought":             {may: brief},
	"chain_of_thought_no_examples": {may: brief},
	"thought_format":               {may: brief},
	"thought_cue":                  {may: brief, optional: true},
	"message_retry":                {may: brief},

	"survey":         {may: brief + " OUTCOME", must: "ITEMS"},
	"survey_deal":    {may: brief + " PRICE"},
	"survey_no_deal": {may: brief},
	"survey_retry":   {may: brief + " ITEMS"},
	"survey_items":   {lines: dialogue.SurveyItems},

	"questionnaire":       {may: brief + " OUTCOME LOW HIGH SCALE", must: "ITEMS"},
	"questionnaire_retry": {may: brief + " ITEMS LOW HIGH SCALE"},

	"labeler":       {},
	"labeler_input": {may: "DIALOGUE ROLE ASKING_PRICE SELLER_OFFER BUYER_OFFER", must: "MESSAGE"},
	"labeler_retry": {may: "PROBLEM"},

	"voice":             {may: "PRODUCT ROLE"},
	"voice_description": {may: "PRODUCT ROLE", must: "DESCRIPTION", optional: true},
	"voice_retry":       {may: "PRODUCT ROLE MESSAGE PROBLEM", optional: true},
	"guard_retry":       {may: "PROBLEM", optional: true},
	"voice_input":       {may: "PRODUCT ROLE DIALOGUE", must: "MESSAGE"},

	"say_offer":     {must: "PRICE"},
	"say_hold":      {must: "PRICE"},
	"say_confirm":   {must: "PRICE", optional: true},
	"say_accept":    {may: "PRICE"},
	"say_breakdown": {},
	"say_pondering": {},
	"say_chitchat":  {},

	"say_listed":        {may: "PRICE"},
	"say_ask":           {may: "PRICE"},
	"say_deal":          {must: "PRICE"},
	"say_how_to_cancel": {may: "PRICE", optional: true},
	"say_cancel":        {},
	"say_off":           {},

	"terms_brief":   {may: seat, must: "TABLE"},
	"terms_table":   {may: "ROLE ISSUE UNITS OPTIONS OPTION POINTS", lines: 4},
	"terms_conduct": {may: seat, must: "FORM"},
	"terms_retry":   {may: seat + " FORM PROBLEM"},
	"terms_deal":    {may: seat + " TERMS POINTS"},
	"terms_no_deal": {may: seat + " POINTS"},
	"terms_say":     {lines: 3},

	"terms_thought":      {may: seat},
	"terms_critic":       {may: seat},
	"terms_knows_limit":  {may: seat, must: "POINTS"},
	"terms_knows_target": {may: seat, must: "TABLE"},

	"declared_price": {may: brief + " CURRENCY", must: "FORM"},
	"declared_terms": {may: "ROLE", must: "FORM"},
	"declared_plan":  {may: "ROLE"},
	"declared_acts":  {must: "OFFER", lines: 4, optional: true},
	"declared_retry": {may: "FORM", must: "PROBLEM"},
}

func (r rule) check(t template) error {
	if isBlank := strings.TrimSpace(t.source) == ""; isBlank && r.optional {
		return nil
	} else if isBlank {
		return fmt.Errorf("it is empty; write the text, or remove the file to keep the default")
	}
	allowed, used := strings.Fields(r.may+" "+r.must), t.names()
	for _, name := range allowed {
		if strings.Contains(t.source, "{"+name+"}") {
			return fmt.Errorf("{%s} would be sent as it is; write $%[1]s", name)
		}
	}
	for _, name := range used {
		if len(allowed) == 0 {
			return fmt.Errorf("this file takes no placeholders; write $$%s for the literal text", name)
		}
		if !slices.Contains(allowed, name) {
			return fmt.Errorf("$%s is not one of its placeholders, $%s", name, strings.Join(allowed, ", $"))
		}
	}
	if r.must != "" && !slices.Contains(used, r.must) {
		return fmt.Errorf("it must contain $%s", r.must)
	}
	if n := len(splitLines(t.source)); r.lines > 0 && n != r.lines {
		return fmt.Errorf("it has %d lines of text and needs exactly %d, one entry a line", n, r.lines)
	}
	return nil
}

func splitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
