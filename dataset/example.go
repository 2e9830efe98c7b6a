package dataset

import (
	"bytes"
	_ "embed"

	"github.com/haggle/haggle/dataset/scenario"
)

// Example is a finished negotiation for a few-shot prompt.
type Example = scenario.Example

// Line is one turn of an [Example].
type Line = scenario.Line

//go:embed builtin/examples.jsonl
var builtinExamples []byte

// Examples returns five model-written sales of a house with the limits of
// [House]. Each closes at the midpoint, $230,000.
func Examples() []Example {
	// A test proves that the embedded file reads cleanly.
	examples, _ := ReadExamples(bytes.NewReader(builtinExamples), "example")
	return examples
}
