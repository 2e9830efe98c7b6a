// Mcp offers the shop's seller to a customer's own agent, by the Model Context
// Protocol on standard input and output. Have an MCP client run it:
//
//	go run ./examples/mcp             with a bike of its own, which it forgets when it stops
//	go run ./examples/mcp -dir DIR    keeps its chat and quote there; examples/shop can sell the same bike
//
// A real shop would serve the same tools over HTTP, so that the limit stays on its own machine.
package main

import (
	"context"
	"errors"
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
	store, release, err := bikeshop.OpenStore(dir, "mcp")
	if err != nil {
		return err
	}
	server := newServer(bikeshop.Shop{Store: store, QuoteLife: 15 * time.Minute}, "mcp")
	return errors.Join(server.Run(ctx, &mcp.StdioTransport{}), release())
}
