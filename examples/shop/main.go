// Shop is a selling agent behind stateless HTTP handlers, on loopback.
//
//	go run ./examples/shop                           a scripted seller
//	go run ./examples/shop -model ollama:llama3.2    a model, behind the guard
//
//	curl -X POST localhost:8080/chats
//	curl localhost:8080/chats/ID/messages -d '{"version":1,"text":"Would you take $430?"}'
//	curl localhost:8080/chats/ID/confirm  -d '{"price":"$470"}'
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/agent/strategy"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

var bike = agent.Brief{Item: "road bike", Description: "Aluminium frame, 54 cm, with a new chain.",
	Target: dialogue.PriceOf(520_00), Limit: dialogue.PriceOf(410_00)}

func main() {
	port := flag.Int("port", 8080, "port on 127.0.0.1")
	dir := flag.String("dir", filepath.Join(os.TempDir(), "haggle-shop"), "folder to keep the chats in")
	name := flag.String("model", "", "PROVIDER:NAME (default: a scripted seller)")
	baseURL := flag.String("base-url", "", "server for -model")
	flag.Parse()

	var seller agent.Agent = strategy.Agent{Strategy: strategy.TimeDependent{}}
	if *name != "" {
		model, err := provider.Open(*name, provider.Options{Getenv: os.Getenv, BaseURL: *baseURL, ServerKey: os.Getenv("HAGGLE_API_KEY")})
		if err != nil {
			log.Fatal(err)
		}
		seller = agent.LLM{Model: llm.Retry{Model: model, Attempts: 3}}
	}
	if err := os.MkdirAll(*dir, 0o700); err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("selling a %s; start with: curl -X POST %s/chats", bike.Item, listener.Addr())
	server := http.Server{Handler: newShop(seller, &chatStore{dir: *dir}), ReadTimeout: 30 * time.Second}
	log.Fatal(server.Serve(listener))
}
