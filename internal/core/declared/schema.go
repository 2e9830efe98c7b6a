package declared

import (
	"slices"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/terms"
)

// MostEnumerated is well within the cap that providers put on the enumerated values in one schema.
const MostEnumerated = 500

const anyText = `{"type":"string"}`

func (f Form) legalActs() []string {
	switch {
	case f.MustOffer:
		return []string{Offer}
	case f.theirs() == dialogue.Act{}:
		return []string{Offer, Leave, Talk}
	}
	return Acts
}

// Schema returns the JSON Schema of the legal moves. It keeps to what strict providers take:
// one object, every field required, and no bounds on numbers.
func (f Form) Schema() string {
	offered := `{"type":"number"}`
	if f.Seat != nil {
		offered = objectSchema(f.termsObject(f.optionSchema))
	}
	if !f.MustOffer {
		offered = `{"anyOf":[` + offered + `,{"type":"null"}]}`
	}
	fields := []field{{"act", oneOf(f.legalActs())}, {f.subject(), offered}, {"message", anyText}}
	if f.HasPlan {
		fields = slices.Insert(fields, 0, field{"plan", anyText})
	}
	return objectSchema(fields)
}

func (f Form) optionSchema(g terms.Game, issue int) string {
	count := len(f.Seat.Points[issue])
	if count > MostEnumerated/len(g.Issues) {
		return anyText
	}
	options := make([]string, count)
	for option := range options {
		options[option] = g.Option(issue, option)
	}
	return oneOf(options)
}

func oneOf(texts []string) string { return `{"type":"string","enum":` + list(texts) + `}` }

func objectSchema(fields []field) string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return object(field{"type", `"object"`}, field{"properties", object(fields...)},
		field{"required", list(names)}, field{"additionalProperties", "false"})
}
