package people

import (
	"embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"html/template"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/haggle/haggle/internal/plumbing/suggest"
)

// Texts are all the words that a participant is shown, in one language.
type Texts struct {
	Language string            `yaml:"language"`
	ByName   map[string]string `yaml:"texts"`
	// These are the built-in questions for a price, and for several issues.
	PriceChecks []Check `yaml:"price_checks"`
	GameChecks  []Check `yaml:"game_checks"`
}

// Check is one question of the comprehension check. Its Answer is one of its Options.
type Check struct {
	Question string   `yaml:"question"`
	Options  []string `yaml:"options"`
	Answer   string   `yaml:"answer"`
}

// Validate reports a question that nobody could pass.
func (c Check) Validate() error {
	switch {
	case c.Question == "" || len(c.Options) < 2:
		return errors.New(`a check needs a "question" and at least two "options"`)
	case !slices.Contains(c.Options, c.Answer):
		return fmt.Errorf(`its "answer" must be the text of an option: %w`, suggest.Unknown("option", c.Answer, c.Options))
	}
	return nil
}

//go:embed texts
var textFiles embed.FS

var builtin = map[string]Texts{"en": readTexts("en"), "ja": readTexts("ja")}

func readTexts(language string) (t Texts) {
	data, _ := textFiles.ReadFile("texts/" + language + ".yaml") // a test reads each
	_ = yaml.Unmarshal(data, &t)
	return t
}

// Languages lists those that are built in.
func Languages() []string { return slices.Sorted(maps.Keys(builtin)) }

// Builtin returns the texts of one of the [Languages].
func Builtin(language string) Texts { return builtin[language] }

var textPlaceholder = regexp.MustCompile(`\$[A-Z]{3,}`)

// Any text may use these, besides the placeholders that its built-in version has.
var commonPlaceholders = []string{"$BONUS", "$IDLE", "$WAIT"}

// With returns the texts with one replaced. None may be blank, so the debrief always tells who the other side was.
func (t Texts) With(name, text string) (Texts, error) {
	if strings.TrimSpace(text) == "" {
		return t, errors.New("it is empty; write the text, or leave the key out")
	}
	allowed := append(textPlaceholder.FindAllString(builtin["en"].ByName[name], -1), commonPlaceholders...)
	slices.Sort(allowed)
	for _, found := range textPlaceholder.FindAllString(text, -1) {
		if !slices.Contains(allowed, found) {
			return t, fmt.Errorf("it has %s, and can use only %s", found, strings.Join(slices.Compact(allowed), ", "))
		}
	}
	t.ByName = maps.Clone(t.ByName)
	t.ByName[name] = text
	return t, nil
}

func (t Texts) duration(d time.Duration) string {
	unit, number := "seconds", d.Seconds()
	if d%time.Minute == 0 {
		unit, number = "minutes", d.Minutes()
	}
	return strings.ReplaceAll(t.ByName[unit], "$NUMBER", fmt.Sprint(number))
}

// markdown leaves out any HTML in a text, and makes links of its addresses.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Linkify))

// Prose returns one of the study's own long texts, which is Markdown. It is never for a participant's words.
func (p page) Prose(name string) (template.HTML, error) {
	var out strings.Builder
	err := markdown.Convert([]byte(p.Say(name)), &out)
	return template.HTML(out.String()), err
}

// say returns a text with its placeholders filled. The values are pairs, such as "$PRICE" and "$450".
func (s *Server) say(name string, values ...string) string {
	text := s.settings.Texts.ByName[name]
	if !strings.Contains(text, "$") {
		return text
	}
	return strings.NewReplacer(append(values, s.commonValues...)...).Replace(text)
}
