// Package jsonreply finds the JSON in a model's reply, which may stand in a fence or among words.
package jsonreply

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

// Object is a JSON object's own fields. What is nested in one stays in its value.
type Object map[string]json.RawMessage

// ErrNone is the error of a reply with no JSON object in it, whole or broken.
var ErrNone = errors.New("it has no JSON object")

// Find returns the outermost object that has any of the keys. With two
// that differ it fails, since either may be only a draft. If none has a key, it returns the first.
func Find(reply string, keys ...string) (Object, error) {
	objects, err := outermost(reply)
	var found Object
	for _, object := range objects {
		switch {
		case !object.hasAny(keys):
		case found == nil:
			found = object
		case !reflect.DeepEqual(found, object):
			return nil, errors.New("it has more than one answer")
		}
	}
	switch {
	case err != nil:
		return nil, err
	case found != nil:
		return found, nil
	case len(objects) > 0:
		return objects[0], nil
	}
	return nil, ErrNone
}

// outermost passes over a brace in prose. It stops at an object that begins as JSON and breaks,
// since what is nested in that must not pass for an answer.
func outermost(reply string) (objects []Object, _ error) {
	for {
		start := strings.IndexByte(reply, '{')
		if start < 0 {
			return objects, nil
		}
		if inside := strings.TrimSpace(reply[start+1:]); !strings.HasPrefix(inside, `"`) {
			reply = inside
			continue
		}
		var object Object
		decoder := json.NewDecoder(strings.NewReader(reply[start:]))
		if err := decoder.Decode(&object); err != nil {
			return objects, fmt.Errorf("its JSON is broken: %w", err)
		}
		objects, reply = append(objects, object), reply[start+int(decoder.InputOffset()):]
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
