// Package textfile turns files as people save them into bounded UTF-8.
package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadAll reads r, unpacking gzip, and refuses more than limit bytes.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("damaged gzip: %w", err)
		}
		r = unzipped
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the file is cut short; copy or download it again")
	case len(data) > limit:
		return nil, fmt.Errorf("the file is over the limit of %d MiB", limit>>20)
	}
	return data, err
}

// Read is [ReadAll] and then [Decode].
func Read(r io.Reader, limit int) ([]byte, error) {
	data, err := ReadAll(r, limit)
	if err == nil {
		data, _, err = Decode(data, "")
	}
	return data, err
}

// Decode returns data as UTF-8 with "\n" line ends. With no encoding named it
// takes a byte order mark's word, or UTF-8. Failing both it has to guess, and
// names its guess so that the caller can say so.
func Decode(data []byte, encoding string) (text []byte, guess string, err error) {
	decoder := transform.Transformer(transform.Nop)
	switch {
	case encoding != "":
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, "", fmt.Errorf("encoding %q is unknown; try utf-8, utf-16le, windows-1252 or shift_jis", encoding)
		}
		decoder = named.NewDecoder()
	case bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")):
	case bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, "", errors.New("this is a workbook or a zip file, not text; save it as CSV, or unpack it")
	case len(data) > 3 && data[1] == 0 && data[0] != 0:
		decoder = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case len(data) > 3 && data[0] == 0 && data[1] != 0:
		decoder = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case utf8.Valid(data):
	case looksJapanese(data):
		decoder, guess = japanese.ShiftJIS.NewDecoder(), "Shift-JIS"
	default:
		data, guess = mendWindows1252(data), "Windows-1252"
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(decoder), data); err != nil {
		return nil, "", fmt.Errorf("decoding the text: %w", err)
	}
	if bytes.IndexByte(bytes.TrimRight(text, "\x00"), 0) >= 0 {
		return nil, "", errors.New("this is not a text file: it holds zero bytes")
	}
	text = bytes.TrimRight(text, "\x00\x1a")
	if bytes.IndexByte(text, '\r') >= 0 {
		text = lineEnd.ReplaceAll(text, []byte("\n"))
	}
	return text, guess, nil
}

var (
	lineEnd = regexp.MustCompile(`\r+\n|\r`)
	// Western text read as Shift-JIS gives lone ideographs inside Latin words.
	japaneseText = regexp.MustCompile(`[ぁ-んァ-ン]{2}|\p{Han}[\p{Han}ぁ-ん]|[\d,;\t"]\p{Han}[,;\t"\r\n]`)
)

func looksJapanese(data []byte) bool {
	text, err := japanese.ShiftJIS.NewDecoder().Bytes(data)
	return err == nil && !bytes.ContainsRune(text, utf8.RuneError) && japaneseText.Match(text)
}

// mendWindows1252 keeps what is valid UTF-8, since edited files often mix the two.
func mendWindows1252(data []byte) []byte {
	text := make([]byte, 0, len(data)+len(data)/8)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text
}
