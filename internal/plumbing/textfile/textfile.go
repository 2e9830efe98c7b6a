// Package textfile turns files as people save them into bounded UTF-8, a piece at a time.
package textfile

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
)

// Options say how a file is read.
type Options struct {
	// Limit is the most bytes that it may have, unpacked.
	Limit int64
	// Encoding is used if the file is not UTF-8. The default is a guess.
	Encoding string
	// Warn, if set, is told of a guess.
	Warn func(message string)
}

// Open is [Unpack] and then [Decode].
func Open(r io.Reader, options Options) (*bufio.Reader, error) {
	raw, err := Unpack(r, options.Limit)
	if err != nil {
		return nil, err
	}
	return Decode(raw, options)
}

// pieceSize is how much of a file is judged at once.
const pieceSize = 256 << 10

// Unpack returns r's bytes, gunzipped if need be. Reading fails past limit. A file
// on disk that passes it, packed or not, is refused before any of it is parsed.
func Unpack(r io.Reader, limit int64) (*bufio.Reader, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > limit {
			return nil, ErrTooLarge(limit)
		}
	}
	if file, ok := r.(io.ReadSeeker); ok && limit < math.MaxInt64 {
		if err := checkUnpackedSize(file, limit); err != nil {
			return nil, err
		}
	}
	packed := bufio.NewReader(r)
	r = packed
	if StartsWith(packed, "\x1f\x8b") {
		unzipped, err := gzip.NewReader(packed)
		if err != nil {
			return nil, fmt.Errorf("damaged gzip: %w", err)
		}
		r = unzipped
	}
	return bufio.NewReaderSize(&bounded{source: r, limit: limit}, pieceSize), nil
}

// checkUnpackedSize unpacks a gzipped file and keeps none of it, since parsed rows take
// several times their bytes. Any damage is left for the real reading to report.
func checkUnpackedSize(file io.ReadSeeker, limit int64) error {
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil //nolint:nilerr // a pipe can be read only once
	}
	if unzipped, err := gzip.NewReader(file); err == nil {
		if size, _ := io.CopyN(io.Discard, unzipped, limit+1); size > limit {
			return ErrTooLarge(limit)
		}
	}
	_, err = file.Seek(start, io.SeekStart)
	return err
}

// StartsWith reports whether the next bytes are one of the given signatures.
func StartsWith(r *bufio.Reader, signatures ...string) bool {
	for _, signature := range signatures {
		if start, _ := r.Peek(len(signature)); string(start) == signature {
			return true
		}
	}
	return false
}

// ErrTooLarge returns the refusal of a file over limit.
func ErrTooLarge(limit int64) error {
	return fmt.Errorf("the file is over the limit of %d MiB", limit>>20)
}

// ErrEmpty refuses a file that holds only white space.
var ErrEmpty = errors.New("the file is empty")

// bounded repeats its error, since a Peek would otherwise use it up.
type bounded struct {
	source      io.Reader
	limit, read int64
	err         error
}

func (b *bounded) Read(p []byte) (n int, _ error) {
	if b.err != nil {
		return 0, b.err
	}
	n, b.err = b.source.Read(p)
	b.read += int64(n)
	switch {
	case b.read > b.limit:
		n, b.err = 0, ErrTooLarge(b.limit)
	case errors.Is(b.err, io.ErrUnexpectedEOF):
		b.err = errors.New("the file is cut short; copy or download it again")
	}
	return n, b.err
}
