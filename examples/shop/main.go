// Shop sells one bike to whoever bargains for it, on loopback. It has a chat page and a JSON API.
//
//	go run ./examples/shop                           plain sentences, and no key
//	go run ./examples/shop -model ollama:llama3.2    a model words them, and answers questions
//
//	curl -X POST localhost:8080/chats
//	curl localhost:8080/chats/ID/messages -d '{"version":1,"text":"Would you take $430?"}'
//	curl localhost:8080/chats/ID/confirm  -d '{"price":"$480"}'
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/haggle/haggle/examples/internal/bikeshop"
	"github.com/haggle/haggle/llm"
	"github.com/haggle/haggle/llm/provider"
)

func main() {
	port := flag.Int("port", 8080, "port on 127.0.0.1")
	dir := flag.String("dir", filepath.Join(os.TempDir(), "haggle-shop"), "folder to keep the chats and the sale in")
	name := flag.String("model", "", "PROVIDER:NAME (default: plain sentences)")
	baseURL := flag.String("base-url", "", "server for -model")
	quoteLife := flag.Duration("quote-life", 15*time.Minute, "how long an agreed price holds")
	flag.Parse()

	store, release, err := bikeshop.OpenStore(*dir, "shop")
	if err != nil {
		log.Fatal(err)
	}
	shop := bikeshop.Shop{Store: store, QuoteLife: *quoteLife, Logger: slog.Default()}
	if *name != "" {
		options := provider.Options{Getenv: os.Getenv, BaseURL: *baseURL, ServerKey: os.Getenv("HAGGLE_API_KEY")}
		model, err := provider.Open(*name, options)
		if err != nil {
			log.Fatal(err)
		}
		shop.Model = llm.Retry{Model: model, Attempts: 2}
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("selling a %s; open http://%s/ or start with: curl -X POST %[2]s/chats",
		bikeshop.Bike.Item, listener.Addr())
	log.Printf("it sells once; to restock, remove %s", filepath.Join(*dir, bikeshop.SaleFile))
	server := http.Server{Handler: routes(shop), ReadTimeout: 30 * time.Second}
	log.Fatal(errors.Join(server.Serve(listener), release()))
}

func routes(shop bikeshop.Shop) http.Handler {
	mux := http.NewServeMux()
	api{shop}.register(mux)
	pages{shop}.register(mux)
	return http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(mux, 4096))
}

const customerCookie = "customer"

// customerOf is where a real shop would use its login. Here a browser is known by
// a cookie that the page gave it, and any other client by its address.
func customerOf(r *http.Request) string {
	if cookie, err := r.Cookie(customerCookie); err == nil {
		return "cookie " + cookie.Value
	}
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return "address " + host
}
