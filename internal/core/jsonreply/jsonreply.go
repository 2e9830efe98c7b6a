// Package jsonreply finds the JSON in a model's reply, which may stand in a fence or among words.
package jsonreply

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
)

// Object is a JSON object's own fields. What is nested in one stays in its value.
type Object map[string]json.RawMessage

// ErrNone is the error of a reply with no JSON object in it, whole or broken.
var ErrNone = errors.New("it has no JSON object")

// Find returns the outermost object that has any of the keys. With two
// that differ it fails, since either may be only a draft. If none has a key, it returns the first.
func Find(reply string, keys ...string) (Object, error) {
	var first, found Object
	noAnswer := ErrNone
	for text := range outermost(reply) {
		var object Object
		err := json.Unmarshal([]byte(text), &object)
		namesAKey := slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(text, `"`+key+`"`) })
		switch {
		case err != nil && namesAKey && found != nil:
			return nil, fmt.Errorf("its JSON is broken: %w", err)
		case err != nil && strings.Contains(text, `"`):
			noAnswer = fmt.Errorf("its JSON is broken: %w", err)
		case err != nil || len(object) == 0:
		case !object.hasAny(keys):
			if first == nil {
				first = object
			}
		case found == nil:
			found = object
		case !reflect.DeepEqual(found, object):
			return nil, errors.New("it has more than one answer")
		}
	}
	switch {
	case found != nil:
		return found, nil
	case first != nil && errors.Is(noAnswer, ErrNone):
		return first, nil
	}
	return nil, noAnswer
}

// outermost yields each text from a brace to the one that closes it, or else to the end.
// So what is nested in a broken object never passes for an answer.
func outermost(reply string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, depth, isQuoted := 0, 0, false
		for i := 0; i < len(reply); i++ {
			switch c := reply[i]; {
			case depth == 0 && c == '{':
				start, depth = i, 1
			case depth == 0:
			case c == '"':
				isQuoted = !isQuoted
			case isQuoted && c == '\\':
				i++
			case !isQuoted && c == '{':
				depth++
			case !isQuoted && c == '}':
				depth--
				if depth == 0 && !yield(reply[start:i+1]) {
					return
				}
			}
		}
		if depth > 0 {
			yield(reply[start:])
		}
	}
}

func (o Object) hasAny(keys []string) bool {
	for name := range o {
		for _, key := range keys {
			if strings.EqualFold(name, key) {
				return true
			}
		}
	}
	return false
}

// Decode fills a struct, whose fields match in any case.
func Decode[T any](o Object, into *T) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
