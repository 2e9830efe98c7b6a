package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// Run-length encoding lets a tiny file claim any number of rows.
const maxParquetValues = 50_000_000

// readParquet gives each row to the JSON reader, so both know the same shapes.
func readParquet(data []byte) (rows []row, err error) {
	defer func() {
		// parquet-go panics on some damaged files.
		if cause := recover(); cause != nil {
			rows, err = nil, fmt.Errorf("damaged Parquet: %v", cause)
		}
	}()
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("damaged Parquet: %w", err)
	}
	var size, values int64
	for _, group := range file.Metadata().RowGroups {
		for _, column := range group.Columns {
			size, values = size+column.MetaData.TotalUncompressedSize, values+column.MetaData.NumValues
		}
	}
	tooLarge := fmt.Errorf("the file is over the limit of %d MiB or %d million values unpacked", maxFile>>20, maxParquetValues/1_000_000)
	if size > maxFile || values > maxParquetValues {
		return nil, tooLarge
	}
	reader := parquet.NewGenericReader[any](file)
	defer reader.Close()
	for size = 0; size <= maxFile; {
		record := make([]any, 1)
		if n, err := reader.Read(record); n == 0 && errors.Is(err, io.EOF) {
			return rows, nil
		} else if n == 0 {
			return nil, fmt.Errorf("damaged Parquet: %w", err)
		}
		place := fmt.Sprintf("record %d", len(rows)+1)
		encoded, err := json.Marshal(plain(record[0], file.Schema()))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		r, err := readRecord(place, encoded)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
		rows, size = append(rows, r), size+int64(len(encoded))
	}
	return nil, tooLarge
}

// plain returns a Parquet value as JSON would have it.
func plain(value any, node parquet.Node) any {
	switch v := value.(type) {
	case map[string]any:
		for _, field := range node.Fields() {
			if inner, ok := v[field.Name()]; ok {
				v[field.Name()] = plain(inner, field)
			}
		}
	case []any:
		for !node.Leaf() && len(node.Fields()) == 1 {
			node = node.Fields()[0]
		}
		for i := range v {
			v[i] = plain(v[i], node)
		}
	case float32:
		if math.IsNaN(float64(v)) {
			return nil
		}
	case float64:
		if math.IsNaN(v) {
			return nil
		}
	}
	if logical := node.Type().LogicalType(); value != nil && logical != nil {
		if fixed, ok := logical.Value.(*format.DecimalType); ok {
			return decimal(value, int(fixed.Scale))
		}
	}
	return value
}

// decimal reads a DECIMAL, which is an integer or its big-endian bytes, times a power of ten.
func decimal(value any, scale int) float64 {
	var whole float64
	switch v := value.(type) {
	case int32:
		whole = float64(v)
	case int64:
		whole = float64(v)
	case string:
		return decimal([]byte(v), scale)
	case []byte:
		for i, b := range v {
			if whole = whole*256 + float64(b); i == 0 {
				whole = float64(int8(b))
			}
		}
	}
	return whole / math.Pow10(scale)
}
