package placeholder

import "testing"

func TestForHeading(t *testing.T) {
	for heading, want := range map[string]string{
		"Year built": "YEAR_BUILT", " size (m2) ": "SIZE_M2", "築年数": "築年数", "2024": "", "product": "", "--": "",
	} {
		if got := ForHeading(heading); got != want {
			t.Errorf("%q: got %q, want %q", heading, got, want)
		}
	}
}

func TestFill(t *testing.T) {
	values := map[string]string{"YEAR": "1998", "YEAR_BUILT": "1974", "NOTE": "ask $ROLE", "築年数": "12"}
	for text, want := range map[string]string{
		"$YEAR, $YEAR_BUILT.": "1998, 1974.",
		"$YEARS $YEAR_OF $5":  "$YEARS $YEAR_OF $5",
		"$$YEAR $PRODUCT":     "$$YEAR $PRODUCT",
		"$NOTE":               "ask $$ROLE",
		"$築年数年です":             "12年です",
	} {
		got := Fill(text, func(name string) (string, bool) { return values[name], values[name] != "" })
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
