// Mcp offers the shop's seller to a customer's own agent, by the Model Context
// Protocol on standard input and output. Have an MCP client run it:
//
//	go run ./examples/mcp             with a bike of its own
//	go run ./examples/mcp -dir DIR    with the one that examples/shop sells from that folder
//
// A real shop would serve the same tools over HTTP, so that the limit stays on its own machine.
package main

import (
	"context"
	"flag"
	"log"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/haggle/haggle/examples/internal/bikeshop"
)

func main() {
	dir := flag.String("dir", "", "folder to keep the chat and the sale in (default: a temporary one)")
	flag.Parse()
	if err := serve(context.Background(), *dir); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, dir string) (err error) {
	if dir == "" {
		dir, err = os.MkdirTemp("", "haggle-mcp")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	server, err := newServer(ctx, bikeshop.Shop{Store: &bikeshop.Store{Dir: dir}, QuoteLife: 15 * time.Minute}, "mcp")
	if err != nil {
		return err
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}
