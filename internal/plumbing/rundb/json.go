package rundb

import (
	"database/sql/driver"
	"encoding/json"
)

// JSON is a column that holds a value as JSON.
type JSON[T any] struct{ value *T }

// InJSON returns a column to write a value to, or to scan it from.
func InJSON[T any](value *T) JSON[T] { return JSON[T]{value} }

// Value implements [driver.Valuer].
func (j JSON[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(j.value)
	return string(data), err
}

// Scan implements [database/sql.Scanner].
func (j JSON[T]) Scan(column any) error {
	text, _ := column.(string) // anything else then fails as JSON
	return json.Unmarshal([]byte(text), j.value)
}
