package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/haggle/haggle/internal/plumbing/wire"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/internal/anthropic"
)

var _ wire.Batcher = (*model)(nil)

// The SDK's own service for this route would add a /v1 to the base URL.
const batches = "messages/batches"

var limited = option.WithMiddleware(wire.LimitBody)

func (*model) BatchForm() wire.BatchForm {
	return wire.BatchForm{Requests: 100_000, Bytes: 255e6, Separator: ','}
}

func (m *model) BatchLine(id string, req llm.Request) ([]byte, []string, error) {
	req.ServiceTier = "" // a batch is a tier of its own
	req, _, dropped := m.refusals.Reduce(req)
	params, err := anthropic.Encode(m.name, m.withLimit(req), false)
	return fmt.Appendf(nil, `{"custom_id":%q,"params":%s}`, id, params), dropped, err
}

func (m *model) Learn(req llm.Request, failure error) bool {
	return m.learnLimit(req, failure) || m.refusals.Learn(req, failure)
}

func (m *model) CreateBatch(ctx context.Context, _ wire.BatchMark, lines *io.SectionReader) (string, error) {
	body, sized := wire.Between(`{"requests":[`, lines, `]}`)
	var batch sdk.MessageBatch
	if err := m.client.Post(ctx, batches, body, &batch, option.WithMiddleware(sized), limited); err != nil {
		return "", wire.Unreachable(ctx, err, m.key)
	}
	return batch.ID, nil
}

// FindBatches goes by the time and the size, since a batch here can carry no mark.
func (m *model) FindBatches(ctx context.Context, mark wire.BatchMark) (ids []string, _ error) {
	for query := (sdk.MessageBatchListParams{Limit: sdk.Int(100)}); ; {
		var newestFirst struct {
			Data    []sdk.MessageBatch
			HasMore bool `json:"has_more"`
		}
		if err := m.client.Get(ctx, batches, query, &newestFirst, limited); err != nil {
			return nil, wire.Unreachable(ctx, err, m.key)
		}
		for _, batch := range newestFirst.Data {
			if !batch.CreatedAt.IsZero() && batch.CreatedAt.Before(mark.Earliest()) {
				return ids, nil
			}
			n := batch.RequestCounts
			if n.Processing+n.Succeeded+n.Errored+n.Canceled+n.Expired == int64(mark.Size) {
				ids = append(ids, batch.ID)
			}
			query.AfterID = sdk.String(batch.ID)
		}
		if !newestFirst.HasMore || len(newestFirst.Data) == 0 {
			return ids, nil
		}
	}
}

// BatchResults does not follow the batch's results_url, which could lead the key to another host.
func (m *model) BatchResults(ctx context.Context, id string, take func(wire.BatchResult) error) (bool, error) {
	path := batches + "/" + url.PathEscape(id)
	var batch sdk.MessageBatch
	if err := m.client.Get(ctx, path, nil, &batch, limited); err != nil {
		return false, wire.Unreachable(ctx, err, m.key)
	}
	if batch.ProcessingStatus != sdk.MessageBatchProcessingStatusEnded {
		return false, nil
	}
	var raw *http.Response
	asLines := option.WithHeader("Accept", "application/x-jsonl")
	if err := m.client.Get(ctx, path+"/results", nil, &raw, asLines); err != nil {
		return false, wire.DownloadError(ctx, err, m.key)
	}
	return true, wire.EachResult(ctx, raw, m.key, readLine, take)
}

// A failed line has only the type of its error, which stands for one of these statuses.
var statuses = map[string]int{
	"invalid_request_error": 400, "authentication_error": 401, "billing_error": 402, "permission_error": 403,
	"not_found_error": 404, "request_too_large": 413, "rate_limit_error": 429,
}

func readLine(line []byte, secrets []string) wire.BatchResult {
	var l struct {
		ID     string `json:"custom_id"`
		Result struct {
			Type           string
			Message, Error json.RawMessage
		}
	}
	_ = json.Unmarshal(line, &l) // a line that cannot be read answers no call
	result := wire.BatchResult{ID: l.ID}
	switch l.Result.Type {
	case "succeeded":
		result.Response, result.Err = anthropic.Read(nil, l.Result.Message, secrets)
	case "errored":
		var body sdk.ErrorResponse
		_ = json.Unmarshal(l.Result.Error, &body) // it is then taken as the server's own fault
		status := cmp.Or(statuses[body.Error.Type], http.StatusInternalServerError)
		result.Err = wire.Classify(status, nil, l.Result.Error, secrets...)
	default:
		result.Err = wire.NotRun(l.Result.Type)
	}
	return result
}
