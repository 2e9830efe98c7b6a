package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
)

// Limits on JSON, far above any real file.
const (
	MaxDepth = 64
	MaxRow   = 4 << 20
)

var (
	errLongRecord = fmt.Errorf("the record is over the limit of %d MiB", MaxRow>>20)
	errTooDeep    = fmt.Errorf("JSON is nested past the limit of %d levels", MaxDepth)
	errCutShort   = errors.New("the file ends before it does")
)

// IsJSON reports whether text starts as an object or a list of them does.
func IsJSON(text *bufio.Reader) bool {
	piece, _ := text.Peek(pieceSize)
	piece = bytes.TrimSpace(piece)
	if list, isList := bytes.CutPrefix(piece, []byte("[")); isList {
		return bytes.IndexAny(bytes.TrimSpace(list), "{[]") == 0
	}
	return bytes.HasPrefix(piece, []byte("{"))
}

// Value is one JSON value and the line that it starts on.
type Value struct {
	Line int
	JSON json.RawMessage
}

// Values yields the values of JSON Lines, of a JSON array, or the one of a JSON
// file. Each is valid, and of at most largest bytes. Python's bare NaN reads as
// null. An error ends the sequence.
func Values(text *bufio.Reader, largest int) iter.Seq2[Value, error] {
	return func(yield func(Value, error) bool) {
		s := splitter{text: text, line: 1, largest: largest}
		if err := s.split(func(v Value) bool { return yield(v, nil) }); err != nil {
			yield(Value{}, err)
		}
	}
}

// splitter finds where values end, which json.Decoder cannot do with NaN or within a size.
type splitter struct {
	text          *bufio.Reader
	line, largest int
	// err is what ended the text, if not its end.
	err error
}

// peek skips white space, and returns the next byte, or 0 at the end.
func (s *splitter) peek() byte {
	for {
		switch c := s.take(); c {
		case 0:
			return 0
		case ' ', '\t', '\n':
		default:
			_ = s.text.UnreadByte() // it has just been read
			return c
		}
	}
}

func (s *splitter) take() byte {
	c, err := s.text.ReadByte()
	switch {
	case c == '\n':
		s.line++
	case err != nil && !errors.Is(err, io.EOF):
		s.err = err
	}
	return c
}

func invalid(line int, cause error) error {
	return fmt.Errorf("line %d: the JSON value that starts here is not valid: %w", line, cause)
}

func (s *splitter) split(yield func(Value) bool) error {
	inArray := s.peek() == '['
	if inArray {
		s.take()
	}
	for first := true; ; first = false {
		switch next := s.peek(); {
		case s.err != nil:
			return s.err
		case next == 0 && inArray:
			return invalid(s.line, errCutShort)
		case next == 0 && first:
			return ErrEmpty
		case next == 0:
			return nil
		case inArray && next == ']':
			s.take()
			if s.peek() != 0 {
				return invalid(s.line, errors.New("there is text after the end"))
			}
			return s.err
		case inArray && !first:
			if s.take() != ',' {
				return invalid(s.line, errors.New("a comma is missing before it"))
			}
			s.peek()
		}
		value, err := s.value()
		if err := cmp.Or(s.err, err); err != nil || !yield(value) {
			return err
		}
	}
}

func (s *splitter) value() (Value, error) {
	line, data := s.line, make([]byte, 0, 512)
	depth, inString := 0, false
	for {
		c := s.take()
		data = append(data, c)
		switch {
		case c == 0:
			return Value{}, invalid(line, cmp.Or(slipIn(data[:len(data)-1]), errCutShort))
		case inString && c == '\\':
			data = append(data, s.take())
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == 'N' && bytes.HasSuffix(data, []byte("NaN")):
			data = append(data[:len(data)-3], "null"...)
		}
		switch {
		case depth > MaxDepth:
			return Value{}, fmt.Errorf("line %d: %w", line, cmp.Or(slipIn(data), errTooDeep))
		case len(data) > s.largest:
			return Value{}, fmt.Errorf("line %d: %w", line, cmp.Or(slipIn(data), errLongRecord))
		case depth > 0 || inString || s.inWord(c):
		case json.Valid(data):
			return Value{line, data}, nil
		default:
			return Value{}, invalid(line, cmp.Or(slipIn(data), errCutShort))
		}
	}
}

// inWord reports that a bare number or word goes on after c.
func (s *splitter) inWord(c byte) bool {
	next, _ := s.text.Peek(1)
	return c != '"' && c != ']' && c != '}' && len(next) > 0 && !bytes.ContainsAny(next, " \t\n,]")
}

// slipIn returns the first syntax error in the start of a value, if it has one.
func slipIn(start []byte) error {
	err := json.NewDecoder(bytes.NewReader(start)).Decode(new(json.RawMessage))
	if slip, ok := errors.AsType[*json.SyntaxError](err); ok {
		return slip
	}
	return nil
}

// Unmarshal decodes a value of at most [MaxRow] bytes, with errors in a user's terms.
func Unmarshal[T any](data json.RawMessage, into *T) error {
	if len(data) > MaxRow {
		return errLongRecord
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
