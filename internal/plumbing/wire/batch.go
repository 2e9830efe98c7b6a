package wire

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/haggle/haggle/llm"
)

// Batcher is a model whose provider takes many requests at once, and answers them within a day.
type Batcher interface {
	BatchForm() BatchForm
	// BatchLine encodes a request. It also returns the settings that it goes without.
	BatchLine(id string, req llm.Request) (line []byte, dropped []string, err error)
	// Learn reports whether the failure of a line has changed how its request would now be sent.
	Learn(req llm.Request, failure error) bool

	CreateBatch(ctx context.Context, mark BatchMark, lines *io.SectionReader) (id string, err error)
	// FindBatches returns each batch that may be the one with a mark.
	FindBatches(ctx context.Context, mark BatchMark) (ids []string, err error)
	// BatchResults gives take the results, in any order, if the batch has ended.
	BatchResults(ctx context.Context, id string, take func(BatchResult) error) (hasEnded bool, err error)
}

// BatchForm is the most that a provider takes in one batch, and what stands between two lines.
type BatchForm struct {
	Requests  int
	Bytes     int64
	Separator byte
}

// BatchMark is what is known of a batch before it is made, by which to find it after a crash.
type BatchMark struct {
	Name string
	// Time is just before the batch was first sent.
	Time time.Time
	Size int
}

// Earliest allows for a clock that is ahead of the provider's.
func (m BatchMark) Earliest() time.Time { return m.Time.Add(-time.Hour) }

// BatchResult is the reply to one line, or its failure.
type BatchResult struct {
	ID       string
	Response llm.Response
	Err      error
}

// These are the errors of a batch of which nothing was run or billed.
var (
	ErrBatchRefused  = errors.New("the provider refused the batch")
	ErrBatchTooLarge = errors.New("the batch is more than the provider will queue")
)

// NotRun is the failure of a line that its batch ended without. It costs nothing.
func NotRun(why string) error {
	return &llm.Error{Kind: llm.NoCapacity, Message: "its batch ended without running it: " + Clean(why)}
}

// ErrResultsGone is the error of a batch that has ended, and whose results the provider no longer has.
var ErrResultsGone = errors.New("the provider no longer has the batch's results")

// DownloadError describes a failure to begin downloading results.
func DownloadError(ctx context.Context, err error, key string) error {
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Status == http.StatusNotFound {
		return ErrResultsGone
	}
	return Unreachable(ctx, err, key)
}

var lineID = regexp.MustCompile(`"custom_id":\s*"([^"]*)"`)

// EachResult reads and closes a download of results, which has one on each line.
func EachResult(
	ctx context.Context, raw *http.Response, key string,
	read func(line []byte, secrets []string) BatchResult, take func(BatchResult) error,
) error {
	defer raw.Body.Close()
	lines, secrets := bufio.NewReaderSize(raw.Body, largestReply), append(Secrets(raw.Request), key)
	for wasTooLong := false; ; {
		line, err := lines.ReadSlice('\n')
		isTooLong, isLast := errors.Is(err, bufio.ErrBufferFull), errors.Is(err, io.EOF)
		var result BatchResult
		switch {
		case err != nil && !isTooLong && !isLast:
			return Unreachable(ctx, err, secrets...)
		case !isTooLong && !wasTooLong:
			result = read(line, secrets)
		case lineID.Match(line):
			result = BatchResult{ID: string(lineID.FindSubmatch(line)[1]), Err: tooLarge()}
		}
		if err := take(result); err != nil || isLast {
			return err
		}
		wasTooLong = isTooLong
	}
}
