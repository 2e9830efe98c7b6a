package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"

	"github.com/parquet-go/parquet-go"
)

// Run-length encoding lets a tiny file claim any number of rows.
const maxParquetValues = 50_000_000

// readParquet gives each row to the JSON reader, so both know the same shapes.
func readParquet(raw io.Reader) (rows []row, err error) {
	data, err := io.ReadAll(raw)
	if err != nil {
		return nil, err
	}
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
	var records recordReader
	for size = 0; size <= maxFile; {
		record := make([]any, 1)
		if n, err := reader.Read(record); n == 0 && errors.Is(err, io.EOF) {
			return records.rows, nil
		} else if n == 0 {
			return nil, fmt.Errorf("damaged Parquet: %w", err)
		}
		encoded, err := json.Marshal(plain(record[0]))
		if err != nil {
			return nil, fmt.Errorf("record %d: %w", len(records.rows)+1, err)
		}
		if err := records.add(encoded); err != nil {
			return nil, err
		}
		size += int64(len(encoded))
	}
	return nil, tooLarge
}

// plain returns a Parquet value as JSON would have it.
func plain(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for name := range v {
			v[name] = plain(v[name])
		}
	case []any:
		for i := range v {
			v[i] = plain(v[i])
		}
	case *big.Float: // a DECIMAL
		number, _ := v.Float64()
		return number
	case float32:
		if plain(float64(v)) == nil {
			return nil
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	}
	return value
}
