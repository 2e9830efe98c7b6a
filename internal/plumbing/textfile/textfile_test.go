package textfile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/htmlindex"
)

func encode(name, text string) string {
	e, _ := htmlindex.Get(name)
	encoded, _ := e.NewEncoder().String(text)
	return encoded
}

// Read returns a whole file as text.
func Read(r io.Reader, options Options) ([]byte, error) {
	text, err := Open(r, options)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}

func TestDecoding(t *testing.T) {
	// A character straddles the end of the first piece.
	long := strings.Repeat("a", pieceSize-1)
	japanese := strings.Repeat("これはソファです\n", pieceSize/8)
	for name, c := range map[string]struct{ data, encoding, want, guess string }{
		"named":               {data: encode("windows-1251", "Вы продаёте"), encoding: "windows-1251", want: "Вы продаёте"},
		"guessed":             {data: encode("windows-1251", "Вы продаёте"), want: "Âû ïðîäà¸òå", guess: "Windows-1252"},
		"UTF-8 beside others": {data: "Вы продаёте", encoding: "windows-1251", want: "Вы продаёте", guess: "valid UTF-8"},
		"seven-bit":           {data: encode("iso-2022-jp", "ソファ"), encoding: "iso-2022-jp", want: "ソファ"},
		"UTF-16 with no mark": {data: encode("utf-16le", "一 5"), encoding: "utf-16le", want: "一 5"},
		"across pieces":       {data: long + "é€", want: long + "é€"},
		"late Shift-JIS":      {data: long + "\n" + encode("shift_jis", japanese), want: long + "\n" + japanese, guess: "Shift-JIS"},
		"mixed":               {data: "é caf\xe9", want: "é café", guess: "Windows-1252"},
		"line ends":           {data: "a\r\r\nb\rc\r\r", want: "a\nb\nc\n\n"},
		"padding":             {data: "a\x1ab\r\n\x1a\x00\x00", want: "a\x1ab\n"},
	} {
		t.Run(name, func(t *testing.T) {
			warning := ""
			got, err := Read(iotest.HalfReader(strings.NewReader(c.data)), Options{Limit: 1 << 30, Encoding: c.encoding, Warn: func(m string) { warning += m }})
			if string(got) != c.want || err != nil || !strings.Contains(warning, c.guess) || c.guess == "" && warning != "" {
				t.Errorf("got %.40q, warning %q, %v", got, warning, err)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for want, data := range map[string]string{
		"RTF": `{\rtf1\ansi You sell}`, "Word document": Zip + "word/", "zero bytes": "abc\x00\x00def", "limit of 1 MiB": strings.Repeat("a", 1<<20+1),
	} {
		if _, err := Read(strings.NewReader(data), Options{Limit: 1 << 20}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got, err := Read(strings.NewReader(strings.Repeat("a", 1<<20)), Options{Limit: 1 << 20}); len(got) != 1<<20 || err != nil {
		t.Errorf("at the limit: %d bytes, %v", len(got), err)
	}
}

func split(text io.Reader) (found string) {
	for value, err := range Values(bufio.NewReader(text), MaxRow) {
		if err != nil {
			return found + err.Error()
		}
		found += fmt.Sprintf("%d:%.30s ", value.Line, value.JSON)
	}
	return found
}

func TestValues(t *testing.T) {
	record := func(size int) string { return `["` + strings.Repeat("a", size-4) + `"]` }
	for text, want := range map[string]string{
		"{\"a\":\"}\\\"NaN\"}\n\n{\"b\":NaN}": `1:{"a":"}\"NaN"} 3:{"b":null} `,
		"[\n{},\n12, \"x\"]\n":                `2:{} 3:12 3:"x" `,
		"[{}\n{}]":                            "1:{} line 2: the JSON value that starts here is not valid: a comma is missing",
		"[{},]":                               "1:{} line 1: the JSON value that starts here is not valid: invalid character ']'",
		"[{}":                                 "1:{} line 1: the JSON value that starts here is not valid: the file ends",
		"[{}]\nx":                             "1:{} line 2: the JSON value that starts here is not valid: there is text after",
		"{\"a\":1\n{\"b\":2}":                 "line 1: the JSON value that starts here is not valid: invalid character '{'",
		" \n":                                 "the file is empty",
		"[" + record(MaxRow) + "]":            `1:["aaa`,
		"[" + record(MaxRow+1) + "]":          "line 1: the record is over the limit of 4 MiB",
		"[" + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth) + "]": "1:[[[",
		"[" + strings.Repeat("[", MaxDepth+1):                                     "line 1: JSON is nested past",
	} {
		if got := split(strings.NewReader(text)); !strings.HasPrefix(got, want) {
			t.Errorf("%.30q: got %q, want %q", text, got, want)
		}
	}
	if got := split(io.MultiReader(strings.NewReader("{}\n"), iotest.ErrReader(errors.New("disk")))); got != "1:{} disk" {
		t.Error(got)
	}
}

func TestFormulasComeBack(t *testing.T) {
	for text, want := range map[string]string{"=1": "'=1", "\t-5": "'\t-5", "'=1": "''=1", "'tis": "'tis", "＝1": "'＝1", "a=1": "a=1", "": ""} {
		if got := EscapeFormula(text); got != want || UnescapeFormula(got) != text {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestAPackedFileOverTheLimitIsRefusedBeforeItIsRead(t *testing.T) {
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	_, err := packer.Write(make([]byte, 2<<20))
	if err := errors.Join(err, packer.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := Unpack(bytes.NewReader(file.Bytes()), 2<<20-1); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Error(err)
	}
	raw, err := Unpack(bytes.NewReader(file.Bytes()), 2<<20)
	if err != nil {
		t.Fatal(err)
	}
	if n, err := io.Copy(io.Discard, raw); n != 2<<20 || err != nil {
		t.Errorf("at the limit, got %d bytes and %v", n, err)
	}
}
