package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Signatures of a workbook: a zip file, and the container of .xls and of any locked one.
const (
	Zip       = "PK\x03\x04"
	OldOffice = "\xd0\xcf\x11\xe0"
)

// Decode returns the text of what [Unpack] returned, as UTF-8 with "\n" line ends.
//
// A file that is UTF-8, or has a byte order mark, is read as that whatever
// encoding is named, so that one name can serve all of a command's files.
func Decode(raw *bufio.Reader, options Options) (*bufio.Reader, error) {
	named, err := htmlindex.Get(options.Encoding)
	if err != nil && options.Encoding != "" {
		return nil, fmt.Errorf("encoding %q is unknown; try utf-8, utf-16le, windows-1251, windows-1252 or shift_jis",
			options.Encoding)
	}
	var decoded io.Reader = &legacyReader{raw: raw, named: named, warn: options.Warn}
	switch start, _ := raw.Peek(4); {
	case StartsWith(raw, Zip, OldOffice):
		return nil, errors.New("this is a workbook, a Word document or a zip file, not text; " +
			"save it as plain text, or unpack it")
	case StartsWith(raw, `{\rtf`):
		return nil, errors.New("this is RTF (rich text), whatever its name; save it as plain text")
	case StartsWith(raw, "\xff\xfe", "\xfe\xff"):
		decoded = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(raw)
	case StartsWith(raw, "\ufeff"):
		_, _ = raw.Discard(len("\ufeff")) // it has been peeked at
		decoded = &legacyReader{raw: raw, warn: options.Warn}
	case named != nil:
	case len(start) == 4 && start[0] != 0 && start[1] == 0:
		decoded = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Reader(raw)
	case len(start) == 4 && start[0] == 0 && start[1] != 0:
		decoded = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Reader(raw)
	}
	return bufio.NewReaderSize(transform.NewReader(decoded, &tidier{}), pieceSize), nil
}

// legacyReader passes UTF-8 through, and decodes from the first piece that is not.
type legacyReader struct {
	raw   *bufio.Reader
	named encoding.Encoding
	warn  func(string)
	// checked counts the buffered bytes that are known to be UTF-8.
	checked int
	decoded io.Reader
}

func (r *legacyReader) Read(p []byte) (int, error) {
	if r.checked == 0 && r.decoded == nil {
		piece, err := r.raw.Peek(pieceSize)
		if len(piece) == 0 || err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		if whole := wholeRunes(piece); r.isUTF8(whole) {
			r.checked = len(whole)
			r.warnIfOverruled(whole)
		} else {
			r.decoded = transform.NewReader(r.raw, r.decoderFor(piece))
		}
	}
	if r.decoded != nil {
		return r.decoded.Read(p)
	}
	n, err := r.raw.Read(p[:min(len(p), r.checked)])
	r.checked -= n
	return n, err
}

// wholeRunes leaves the last character of a full piece, which may be cut, to the next.
func wholeRunes(piece []byte) []byte {
	for end := len(piece) - 1; len(piece) == pieceSize && end >= pieceSize-utf8.UTFMax; end-- {
		if utf8.RuneStart(piece[end]) {
			return piece[:end]
		}
	}
	return piece
}

// warnIfOverruled is for the few short texts that are valid in both encodings.
func (r *legacyReader) warnIfOverruled(piece []byte) {
	if r.named != nil && r.named != unicode.UTF8 && r.warn != nil && utf8.RuneCount(piece) < len(piece) {
		r.warn("the file is valid UTF-8, so it was read as that, and not in the encoding named")
		r.warn = nil
	}
}

func (r *legacyReader) isUTF8(piece []byte) bool {
	// UTF-16 and ISO-2022-JP can pass for UTF-8, but for these two bytes.
	mayBeNamed := r.named != nil && bytes.ContainsAny(piece, "\x00\x1b")
	return utf8.Valid(piece) && !mayBeNamed
}

func (r *legacyReader) decoderFor(piece []byte) transform.Transformer {
	if r.named != nil {
		return r.named.NewDecoder()
	}
	decoder, guess := transform.Transformer(windows1252{}), "Windows-1252"
	if looksJapanese(piece) {
		decoder, guess = japanese.ShiftJIS.NewDecoder(), "Shift-JIS"
	}
	if r.warn != nil {
		r.warn("the file is not all UTF-8, so it was read as " + guess +
			"; if text looks wrong, name its encoding (--encoding)")
	}
	return decoder
}

// Western text read as Shift-JIS gives lone ideographs inside Latin words.
var japaneseText = regexp.MustCompile(`[ぁ-んァ-ン]{2}|\p{Han}[\p{Han}ぁ-ん]|[\d,;\t"]\p{Han}[,;\t"\r\n]`)

func looksJapanese(piece []byte) bool {
	text, err := japanese.ShiftJIS.NewDecoder().Bytes(piece)
	text = bytes.TrimSuffix(text, []byte("\uFFFD")) // the piece may end inside a character
	return err == nil && !bytes.ContainsRune(text, utf8.RuneError) && japaneseText.Match(text)
}

// windows1252 keeps what is valid UTF-8, since edited files often mix the two.
type windows1252 struct{ transform.NopResetter }

func (windows1252) Transform(dst, src []byte, atEOF bool) (written, read int, _ error) {
	for read < len(src) {
		if !atEOF && !utf8.FullRune(src[read:]) {
			return written, read, transform.ErrShortSrc
		}
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		r, size := utf8.DecodeRune(src[read:])
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(src[read])
		}
		written, read = written+utf8.EncodeRune(dst[written:], r), read+size
	}
	return written, read, nil
}

// tidier makes every line end "\n", and drops the padding that some programs put at a file's end.
type tidier struct {
	transform.NopResetter
	// returns counts the "\r" held back. Before a "\n" they are all part of one line end.
	returns int
	padded  bool
}

// DOS filled a file's last block with Ctrl-Z.
const longestPadding = 512

func (t *tidier) Transform(dst, src []byte, atEOF bool) (written, read int, _ error) {
	padding := len(bytes.TrimRight(src, "\x00\x1a"))
	for read < len(src) || atEOF && t.returns > 0 {
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		if t.returns > 0 && (read == len(src) || src[read] != '\r' && src[read] != '\n') {
			dst[written] = '\n'
			written, t.returns = written+1, t.returns-1
			continue
		}
		switch c := src[read]; {
		case c == 0:
			t.padded = true
		case read >= padding && !atEOF && len(src)-read < longestPadding:
			return written, read, transform.ErrShortSrc // text may yet follow
		case read >= padding:
		case t.padded:
			return written, read, errors.New("this is not a text file: it holds zero bytes")
		case c == '\r':
			t.returns++
		default:
			dst[written] = c
			written, t.returns = written+1, 0
		}
		read++
	}
	return written, read, nil
}
