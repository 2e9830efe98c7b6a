package gym

import (
	_ "embed"
	"io"
	"net/http"
)

//go:embed schema.json
var schema string

// OpenEnv's own server plays each of these calls in a new environment, so none could go on with a game.
const overTheSocket = `{"post":{"responses":{"501":{"description":"Play over the WebSocket at /ws."}}}}`

// documents are what OpenEnv's tools ask of a server, by route.
var documents = map[string]string{
	"GET /health":   `{"status":"healthy"}`,
	"GET /metadata": `{"name":"haggle","description":"Negotiate with declared moves, for a share of the surplus."}`,
	"GET /schema":   schema,
	"POST /mcp":     `{"jsonrpc":"2.0","id":null,"error":{"code":-32601,"message":"This environment has no tools."}}`,
	"GET /openapi.json": `{"openapi":"3.1.0","info":{"title":"haggle","version":"1.0.0"},"paths":{` +
		`"/reset":` + overTheSocket + `,"/step":` + overTheSocket + `,"/state":` + overTheSocket + `}}`,
}

// Handler returns the server's routes.
func (g *Gym) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /ws", g.play)
	for route, document := range documents {
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, document) // the client has gone
		})
	}
	for _, path := range []string{"/{$}", "/reset", "/step", "/state"} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "Games are played over the WebSocket at /ws, as OpenEnv's client does.", http.StatusNotImplemented)
		})
	}
	return mux
}
