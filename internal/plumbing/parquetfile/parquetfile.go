// Package parquetfile reads a Parquet file's rows as JSON.
package parquetfile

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
const mostValues = 50_000_000

// Signature starts every such file.
const Signature = "PAR1"

// Read hands each row to use. It fails if the file has more than limit bytes, unpacked.
func Read(raw io.Reader, limit int64, use func(json.RawMessage) error) (err error) {
	data, err := io.ReadAll(raw)
	if err != nil {
		return err
	}
	defer func() {
		// parquet-go panics on some damaged files.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("damaged Parquet: %v", cause)
		}
	}()
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Errorf("damaged Parquet: %w", err)
	}
	var size, values int64
	for _, group := range file.Metadata().RowGroups {
		for _, column := range group.Columns {
			size, values = size+column.MetaData.TotalUncompressedSize, values+column.MetaData.NumValues
		}
	}
	tooLarge := fmt.Errorf("the file is over the limit of %d MiB or %d million values unpacked",
		limit>>20, mostValues/1_000_000)
	if size > limit || values > mostValues {
		return tooLarge
	}
	reader := parquet.NewGenericReader[any](file)
	defer reader.Close()
	size = 0
	for number := 1; size <= limit; number++ {
		record := make([]any, 1)
		if n, err := reader.Read(record); n == 0 && errors.Is(err, io.EOF) {
			return nil
		} else if n == 0 {
			return fmt.Errorf("damaged Parquet: %w", err)
		}
		encoded, err := json.Marshal(plain(record[0]))
		if err != nil {
			return fmt.Errorf("record %d: %w", number, err)
		}
		if err := use(encoded); err != nil {
			return err
		}
		size += int64(len(encoded))
	}
	return tooLarge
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
