package main

import (
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"
	"strconv"

	"github.com/haggle/haggle/examples/internal/bikeshop"
)

//go:embed page.html
var pageSource string

// The page is plain forms with no script. The template escapes every text, whoever wrote it.
var pageTemplate = template.Must(template.New("page").Parse(pageSource))

type pageData struct {
	Item, Description, Asking string
	Chat                      bikeshop.Chat
	// Notice says why the last form did nothing, and Unsent is its text, to try again.
	Notice, Unsent string
}

// pages is the shop in a browser.
type pages struct{ bikeshop.Shop }

func (p pages) register(mux *http.ServeMux) {
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie(customerCookie); err != nil {
			http.SetCookie(w, &http.Cookie{
				Name: customerCookie, Value: rand.Text(), Path: "/", MaxAge: 365 * 24 * 60 * 60,
				HttpOnly: true, SameSite: http.SameSiteLaxMode,
			})
		}
		render(w, r, bikeshop.Chat{}, nil)
	})
	mux.HandleFunc("GET /talk/{id}", func(w http.ResponseWriter, r *http.Request) {
		chat, err := p.Store.Load(r.PathValue("id"))
		render(w, r, chat, err)
	})
	mux.Handle("POST /talk", form(p.start))
	mux.Handle("POST /talk/{id}", form(p.send))
}

const errTooLong bikeshop.Refusal = "that message is too long"

func (p pages) start(r *http.Request) (bikeshop.Chat, error) {
	if r.ParseForm() != nil {
		return bikeshop.Chat{}, errTooLong
	}
	chat, err := p.Open(r.Context(), customerOf(r))
	if err != nil {
		return bikeshop.Chat{}, err
	}
	return p.Say(r.Context(), chat.ID, chat.Version, r.PostFormValue("text"))
}

func (p pages) send(r *http.Request) (bikeshop.Chat, error) {
	id := r.PathValue("id")
	if r.ParseForm() != nil {
		chat, _ := p.Store.Load(id) // only to show it again
		return chat, errTooLong
	}
	if r.PostForm.Has("price") {
		return p.Confirm(id, r.PostFormValue("quote"), r.PostFormValue("price"))
	}
	version, _ := strconv.Atoi(r.PostFormValue("version")) // a bad one is a stale one
	return p.Say(r.Context(), id, version, r.PostFormValue("text"))
}

type form func(*http.Request) (bikeshop.Chat, error)

// ServeHTTP redirects after a change, so that a reload does not send it again.
func (step form) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	chat, err := step(r)
	if err != nil {
		render(w, r, chat, err)
		return
	}
	http.Redirect(w, r, "/talk/"+chat.ID, http.StatusSeeOther)
}

func render(w http.ResponseWriter, r *http.Request, chat bikeshop.Chat, err error) {
	const policy = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'self'"
	status, notice := explain(err)
	bike := bikeshop.Bike
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = pageTemplate.Execute(w, pageData{ // the customer has gone
		Item: bike.Item, Description: bike.Description, Asking: chat.Transcript.Format(bike.Target.Amount),
		Chat: chat, Notice: notice, Unsent: r.PostFormValue("text"),
	})
}
