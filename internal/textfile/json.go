package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
)

// Limits on JSON, far above any real file.
const (
	MaxDepth = 64
	MaxRow   = 4 << 20
)

// Value is one JSON value and the line that it starts on.
type Value struct {
	Line int
	JSON json.RawMessage
}

// ReadValues reads a file of at most limit bytes that holds at least one value.
func ReadValues(r io.Reader, limit int) ([]Value, error) {
	text, err := Read(r, limit)
	if err != nil {
		return nil, err
	}
	values, err := Values(text)
	if err == nil && len(values) == 0 {
		err = errors.New("the file is empty")
	}
	return values, err
}

// Values splits JSON Lines, a JSON array or one JSON value into its values.
// Python's bare NaN reads as null.
func Values(text []byte) ([]Value, error) {
	text, err := prepare(text)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	var values []Value
	line, counted := 1, 0
	next := func() error {
		start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\n,"))
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		values = append(values, Value{line, raw})
		return err
	}
	inArray := bytes.HasPrefix(bytes.TrimSpace(text), []byte("["))
	if inArray {
		_, err = decoder.Token()
	}
	for err == nil && decoder.More() {
		err = next()
	}
	if err == nil && inArray {
		if _, err = decoder.Token(); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	if rest := bytes.TrimSpace(text[decoder.InputOffset():]); err == nil && len(rest) > 0 {
		line, err = 1+bytes.Count(text[:len(text)-len(rest)], []byte("\n")), errors.New("there is text after the end")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file ends before it does")
	}
	if err != nil {
		return nil, fmt.Errorf("line %d: the JSON value that starts here is not valid: %w", line, err)
	}
	return values, nil
}

// prepare checks the nesting, and replaces NaN outside strings.
func prepare(text []byte) ([]byte, error) {
	var mended []byte
	depth, copied, inString := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			if depth++; depth > MaxDepth {
				return nil, fmt.Errorf("line %d: JSON is nested past the limit of %d levels", 1+bytes.Count(text[:i], []byte("\n")), MaxDepth)
			}
		case c == ']' || c == '}':
			depth--
		case c == 'N' && bytes.HasPrefix(text[i:], []byte("NaN")):
			mended, copied = append(append(mended, text[copied:i]...), "null"...), i+3
			i += 2
		}
	}
	if mended == nil {
		return text, nil
	}
	return append(mended, text[copied:]...), nil
}

// Unmarshal decodes a value of at most [MaxRow] bytes, with errors in a user's terms.
func Unmarshal[T any](data json.RawMessage, into *T) error {
	if len(data) > MaxRow {
		return fmt.Errorf("the record is over the limit of %d MiB", MaxRow>>20)
	}
	err := json.Unmarshal(data, into)
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	want := "a number"
	switch wrong.Type.Kind() {
	case reflect.String:
		want = "text"
	case reflect.Slice:
		want = "a list"
	case reflect.Struct, reflect.Map:
		want = "an object"
	case reflect.Bool:
		want = "true or false"
	}
	if wrong.Field == "" {
		return fmt.Errorf("expected %s, found %s", want, wrong.Value)
	}
	return fmt.Errorf("%q should be %s, found %s", wrong.Field, want, wrong.Value)
}
