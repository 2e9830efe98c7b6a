package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"time"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/chat"
)

var _ wire.Batcher = (*model)(nil)

// markKey is the key in a batch's metadata by which it is found after a crash.
const markKey = "haggle"

var limited = option.WithMiddleware(wire.LimitBody)

func (m *model) batches() *sdk.BatchService {
	return new(sdk.NewBatchService(append([]option.RequestOption{limited}, m.client.Options...)...))
}

func (*model) BatchForm() wire.BatchForm {
	return wire.BatchForm{Requests: 50_000, Bytes: 199e6, Separator: '\n'}
}

func (m *model) BatchLine(id string, req llm.Request) ([]byte, []string, error) {
	req.ServiceTier = "" // a batch is a tier of its own
	req, otherTokenField, dropped := m.refusals.Reduce(req)
	body, err := m.encode(req, otherTokenField)
	const line = `{"custom_id":%q,"method":"POST","url":"/v1/chat/completions","body":%s}`
	return fmt.Appendf(nil, line, id, body), dropped, err
}

func (m *model) Learn(req llm.Request, failure error) bool { return m.refusals.Learn(req, failure) }

func (m *model) CreateBatch(ctx context.Context, mark wire.BatchMark, lines *io.SectionReader) (string, error) {
	file, err := m.upload(ctx, mark.Name+".jsonl", lines)
	if err != nil {
		return "", wire.Unreachable(ctx, err, m.APIKey)
	}
	if file.ID == "" {
		return "", nil // as with a batch that has no ID
	}
	batch, err := m.batches().New(ctx, sdk.BatchNewParams{
		InputFileID: file.ID, Endpoint: sdk.BatchNewParamsEndpointV1ChatCompletions,
		CompletionWindow: sdk.BatchNewParamsCompletionWindow24h, Metadata: sdk.Metadata{markKey: mark.Name},
	})
	if err != nil || batch == nil {
		return "", wire.Unreachable(ctx, cmp.Or(err, errEmpty), m.APIKey)
	}
	return batch.ID, nil
}

var errEmpty = errors.New("the reply is empty")

// upload streams the file, all of which the SDK's own form would hold in memory.
func (m *model) upload(ctx context.Context, name string, lines *io.SectionReader) (file sdk.FileObject, _ error) {
	var frame bytes.Buffer // which takes anything
	form := multipart.NewWriter(&frame)
	_ = form.WriteField("purpose", string(sdk.FilePurposeBatch))
	_, _ = form.CreateFormFile("file", name)
	before := frame.Len()
	_ = form.Close()
	body, sized := wire.Between(frame.String()[:before], lines, "\n"+frame.String()[before:])
	err := m.client.Post(ctx, "files", body, &file,
		option.WithHeader("Content-Type", form.FormDataContentType()), option.WithMiddleware(sized), limited)
	return file, err
}

func (m *model) FindBatches(ctx context.Context, mark wire.BatchMark) (ids []string, _ error) {
	newestFirst := m.batches().ListAutoPaging(ctx, sdk.BatchListParams{Limit: sdk.Int(100)})
	for newestFirst.Next() {
		batch := newestFirst.Current()
		if batch.Metadata[markKey] == mark.Name {
			return []string{batch.ID}, nil
		}
		if batch.CreatedAt > 0 && time.Unix(batch.CreatedAt, 0).Before(mark.Earliest()) {
			break
		}
	}
	if err := newestFirst.Err(); err != nil {
		return nil, wire.Unreachable(ctx, err, m.APIKey)
	}
	return nil, nil
}

func (m *model) BatchResults(ctx context.Context, id string, take func(wire.BatchResult) error) (bool, error) {
	var look *http.Response
	batch, err := m.batches().Get(ctx, id, option.WithResponseInto(&look))
	if err != nil || batch == nil {
		return false, wire.Unreachable(ctx, cmp.Or(err, errEmpty), m.APIKey)
	}
	switch batch.Status {
	case sdk.BatchStatusFailed:
		return true, refusalOf(batch.Errors.Data, append(wire.Secrets(look.Request), m.APIKey))
	case sdk.BatchStatusCompleted, sdk.BatchStatusExpired, sdk.BatchStatusCancelled:
	default:
		return false, nil
	}
	files := sdk.NewFileService(m.client.Options...)
	for _, file := range []string{batch.OutputFileID, batch.ErrorFileID} {
		if file == "" {
			continue
		}
		raw, err := files.Content(ctx, file) //nolint:bodyclose // EachResult closes it
		if err != nil {
			return false, wire.DownloadError(ctx, err, m.APIKey)
		}
		if err := wire.EachResult(ctx, raw, m.APIKey, readLine, take); err != nil {
			return false, err
		}
	}
	return true, nil
}

func refusalOf(faults []sdk.BatchError, secrets []string) error {
	if len(faults) == 0 {
		return wire.ErrBatchRefused
	}
	kind := wire.ErrBatchRefused
	if faults[0].Code == "token_limit_exceeded" || faults[0].Code == "request_limit_exceeded" {
		kind = wire.ErrBatchTooLarge
	}
	return fmt.Errorf("%w: %s", kind, wire.Clean(faults[0].Code+": "+faults[0].Message, secrets...))
}

func readLine(line []byte, secrets []string) wire.BatchResult {
	var l struct {
		ID       string `json:"custom_id"`
		Response struct {
			Status int             `json:"status_code"`
			Body   json.RawMessage `json:"body"`
		}
		Error struct{ Code string }
	}
	_ = json.Unmarshal(line, &l) // a line that cannot be read answers no call
	result := wire.BatchResult{ID: l.ID}
	switch body := l.Response.Body; {
	case l.Error.Code == "batch_expired" || l.Error.Code == "batch_cancelled":
		result.Err = wire.NotRun(l.Error.Code)
	case !wire.Present(body):
		result.Err = wire.Classify(http.StatusOK, nil, line, secrets...)
	case l.Response.Status >= 300:
		result.Err = wire.Classify(l.Response.Status, nil, body, secrets...)
	default:
		result.Response, result.Err = chat.Read(nil, body, secrets)
	}
	return result
}
