package textfile

import (
	"encoding/json"
	"io"
)

// NewEncoder returns a JSON Lines encoder that leaves <, > and & as they are.
func NewEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}
