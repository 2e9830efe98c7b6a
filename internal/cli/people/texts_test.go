package people

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryLanguageHasEveryTextWithItsPlaceholders(t *testing.T) {
	placeholders := func(texts Texts) map[string][]string {
		byName := map[string][]string{}
		for name, text := range maps.All(texts.ByName) {
			byName[name] = slices.Sorted(slices.Values(textPlaceholder.FindAllString(text, -1)))
		}
		return byName
	}
	for language, texts := range builtin {
		if diff := cmp.Diff(placeholders(builtin["en"]), placeholders(texts)); diff != "" || texts.Language != language {
			t.Errorf("%s: %s", language, diff)
		}
		checks := slices.Concat(texts.PriceChecks, texts.GameChecks)
		if len(checks) != 4 || slices.ContainsFunc(checks, func(c Check) bool { return c.Validate() != nil }) {
			t.Errorf("%s has the checks %+v", language, checks)
		}
	}
}
