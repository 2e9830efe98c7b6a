package fakeserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/haggle/haggle/llm"
)

// Batches is a loopback server with the direct routes and the batch routes of both OpenAI and Anthropic.
// It answers as [Haggling] does. A batch ends at the second look, and gives its results backwards.
type Batches struct {
	URL string
	// These are asked about each line, and each new batch, by their numbers from 0. They may be nil.
	// Fate returns a line's status, or [Expired]; Created is called before the reply, and may refuse the batch by a code.
	Fate    func(batch, line int, body string) int
	Created func(batch, size int) (refusal string, reply Reply)

	mu      sync.Mutex
	files   []string
	batches []*storedBatch
	direct  int
}

// Expired is the fate of a line that was not run.
const Expired = -1

type storedBatch struct {
	lines            []batchLine
	metadata         json.RawMessage
	refusal          string
	looks            int
	results, failure []string
}

type batchLine struct {
	ID     string          `json:"custom_id"`
	Body   json.RawMessage `json:"body"`
	Params json.RawMessage `json:"params"`
}

// Start serves until the test ends.
func (s *Batches) Start(t testing.TB) *Batches {
	mux := http.NewServeMux()
	handle := func(pattern string, answer func(*http.Request) Reply) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			answer(r).Write(w)
		})
	}
	handle("POST /chat/completions", s.answerDirectly)
	handle("POST /messages", s.answerDirectly)
	handle("POST /files", s.upload)
	handle("GET /files/{id}/content", s.download)
	handle("GET /messages/batches/{id}/results", s.download)
	for _, route := range []string{"/batches", "/messages/batches"} {
		handle("POST "+route, s.create)
		handle("GET "+route, s.list)
		handle("GET "+route+"/{id}", s.look)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Sizes returns the lines of each batch that was run, and the number of direct calls.
func (s *Batches) Sizes() (batches []int, direct int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, b := range s.batches {
		if b.refusal == "" {
			batches = append(batches, len(b.lines))
		}
	}
	return batches, s.direct
}

// answer reads either format, and replies in the same.
func answer(body []byte, isAnthropic bool) string {
	if !isAnthropic {
		return Haggling(0, Request{Body: string(body)}).Body
	}
	var in struct {
		System   string
		Messages []struct {
			Role    llm.Role
			Content []struct{ Text string }
		}
	}
	_ = json.Unmarshal(body, &in) // a test then fails on the reply
	req := llm.Request{System: in.System}
	for _, m := range in.Messages {
		req.Messages = append(req.Messages, llm.Message{Role: m.Role, Text: m.Content[0].Text})
	}
	resp := Haggle(req)
	text, _ := json.Marshal(resp.Text) // a string always encodes
	return fmt.Sprintf(`{"content":[{"type":"text","text":%s}],"stop_reason":"end_turn",`+
		`"usage":{"input_tokens":%d,"output_tokens":%d}}`, text, resp.Usage.Input, resp.Usage.Output)
}

func (s *Batches) answerDirectly(r *http.Request) Reply {
	body, _ := io.ReadAll(r.Body)
	s.direct++
	return Reply{Body: answer(body, r.URL.Path == "/messages")}
}

func (s *Batches) upload(r *http.Request) Reply {
	file, _, err := r.FormFile("file")
	if err != nil || r.FormValue("purpose") != "batch" {
		return Reply{Status: http.StatusBadRequest, Body: fmt.Sprint(err)}
	}
	defer file.Close()
	text, _ := io.ReadAll(file)
	s.files = append(s.files, string(text))
	return Reply{Body: fmt.Sprintf(`{"id":"%d"}`, len(s.files)-1)}
}

func (s *Batches) create(r *http.Request) Reply {
	var in struct {
		File     string `json:"input_file_id"`
		Metadata json.RawMessage
		Requests []batchLine
	}
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		return Reply{Status: http.StatusBadRequest, Body: err.Error()}
	}
	if file, err := strconv.Atoi(in.File); err == nil {
		for text := range strings.Lines(s.files[file]) {
			in.Requests = append(in.Requests, batchLine{})
			_ = json.Unmarshal([]byte(text), &in.Requests[len(in.Requests)-1])
		}
		s.files[file] = ""
	}
	b, n := &storedBatch{lines: in.Requests, metadata: in.Metadata}, len(s.batches)
	s.batches = append(s.batches, b)
	for i := range slices.Backward(b.lines) {
		s.run(b, n, i)
	}
	var reply Reply
	if s.Created != nil {
		b.refusal, reply = s.Created(n, len(b.lines))
	}
	reply.Body = cmp.Or(reply.Body, s.describe(n))
	return reply
}

func (s *Batches) run(b *storedBatch, batch, i int) {
	line, status := &b.lines[i], http.StatusOK
	if s.Fate != nil {
		status = s.Fate(batch, i, string(line.Body)+string(line.Params))
	}
	problem := map[int]string{
		400: `{"error":{"type":"invalid_request_error","message":"temperature is not supported"}}`,
		413: `{"error":{"type":"request_too_large","message":"prompt is too long"}}`,
		500: `{"error":{"type":"api_error","message":"oops"}}`,
	}[status]
	add := func(to *[]string, rest string) { *to = append(*to, fmt.Sprintf(`{"custom_id":%q,%s}`, line.ID, rest)) }
	switch isAnthropic := line.Params != nil; {
	case isAnthropic && status == Expired:
		add(&b.results, `"result":{"type":"expired"}`)
	case isAnthropic && problem != "":
		add(&b.results, `"result":{"type":"errored","error":`+problem+`}`)
	case isAnthropic:
		add(&b.results, `"result":{"type":"succeeded","message":`+answer(line.Params, true)+`}`)
	case status == Expired:
		add(&b.failure, `"response":null,"error":{"code":"batch_expired","message":"too late"}`)
	case problem != "":
		add(&b.failure, fmt.Sprintf(`"response":{"status_code":%d,"body":%s},"error":null`, status, problem))
	default:
		add(&b.results, `"response":{"status_code":200,"body":`+answer(line.Body, false)+`},"error":null`)
	}
	line.Body, line.Params = nil, nil
}

func (s *Batches) describe(n int) string {
	b := s.batches[n]
	hasEnded := b.looks > 1
	if isAnthropic := b.metadata == nil; isAnthropic {
		return fmt.Sprintf(`{"id":"%d","processing_status":%q,"created_at":%q,"request_counts":{"processing":%d}}`,
			n, map[bool]string{false: "in_progress", true: "ended"}[hasEnded], time.Now().Format(time.RFC3339), len(b.lines))
	}
	status := map[bool]string{false: "in_progress", true: "completed"}[hasEnded]
	if b.refusal != "" {
		status = "failed"
	}
	return fmt.Sprintf(`{"id":"%d","status":%q,"metadata":%s,"output_file_id":"%[1]d","error_file_id":"%[1]d-failed",`+
		`"errors":{"data":[{"code":%[4]q,"message":"no"}]}}`, n, status, b.metadata, b.refusal)
}

func (s *Batches) look(r *http.Request) Reply {
	n, _ := strconv.Atoi(r.PathValue("id"))
	if n >= len(s.batches) {
		return Reply{Status: http.StatusNotFound}
	}
	s.batches[n].looks++
	return Reply{Body: s.describe(n)}
}

func (s *Batches) list(*http.Request) Reply {
	var newestFirst []string
	for n := range slices.Backward(s.batches) {
		newestFirst = append(newestFirst, s.describe(n))
	}
	return Reply{Body: `{"has_more":false,"data":[` + strings.Join(newestFirst, ",") + `]}`}
}

func (s *Batches) download(r *http.Request) Reply {
	id, isFailures := strings.CutSuffix(r.PathValue("id"), "-failed")
	n, _ := strconv.Atoi(id)
	if isFailures {
		return Reply{Body: strings.Join(s.batches[n].failure, "\n")}
	}
	return Reply{Body: strings.Join(s.batches[n].results, "\n") + "\n"}
}
