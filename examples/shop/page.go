package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"strconv"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/examples/internal/bikeshop"
)

//go:embed page.html page.js
var files embed.FS

// The page is plain forms, which work without its script. The template escapes every text, whoever wrote it.
var pageTemplate = template.Must(template.New("page.html").
	Funcs(template.FuncMap{"price": dialogue.Transcript{}.Format, "dollars": dialogue.USD.Major}).
	ParseFS(files, "page.html"))

type pageData struct {
	Bike agent.Brief
	// Chat is the one on show, if any, and Own the one that the customer would go back to.
	Chat, Own bikeshop.Chat
	// Notice says why the last form did nothing, and Unsent is its text, to try again.
	Notice, Unsent string
}

// Action is where the page's forms go.
func (d pageData) Action() string {
	if d.Chat.ID == "" {
		return "/talk"
	}
	return "/talk/" + d.Chat.ID
}

// Version is the one that the page's forms answer. The home page stands for a chat's opening.
func (d pageData) Version() int { return cmp.Or(d.Chat.Version, 1) }

// pages is the shop in a browser.
type pages struct{ bikeshop.Shop }

func (p pages) register(mux *http.ServeMux) {
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie(customerCookie); err != nil {
			cookie := &http.Cookie{
				Name: customerCookie, Value: rand.Text(), Path: "/", MaxAge: 365 * 24 * 60 * 60,
				HttpOnly: true, SameSite: http.SameSiteLaxMode,
			}
			http.SetCookie(w, cookie)
			r.AddCookie(cookie)
		}
		p.render(w, r, bikeshop.Chat{}, nil)
	})
	mux.HandleFunc("GET /talk/{id}", func(w http.ResponseWriter, r *http.Request) {
		chat, err := p.Store.Load(r.PathValue("id"))
		p.render(w, r, chat, err)
	})
	mux.Handle("GET /page.js", http.FileServerFS(files))
	mux.HandleFunc("POST /talk", p.post)
	mux.HandleFunc("POST /talk/{id}", p.post)
}

const (
	errTooLong   bikeshop.Refusal = "that message is too long"
	errBadButton bikeshop.Refusal = "give a price in dollars, such as 450"
)

// post redirects after a change, so that a reload does not send it again.
func (p pages) post(w http.ResponseWriter, r *http.Request) {
	// A browser drops one request to send the next, and both must arrive.
	chat, err := p.submit(context.WithoutCancel(r.Context()), r)
	hasBought := r.PostForm.Has("price") && chat.Status() == bikeshop.Sold // perhaps by the first of two taps
	if err != nil && !errors.Is(err, bikeshop.ErrDealStands) && !hasBought {
		p.render(w, r, chat, err)
		return
	}
	http.Redirect(w, r, "/talk/"+chat.ID, http.StatusSeeOther)
}

func (p pages) submit(ctx context.Context, r *http.Request) (bikeshop.Chat, error) {
	id := r.PathValue("id")
	in, err := inputOf(r)
	if err != nil {
		chat, _ := p.Store.Load(id) // only to show it again
		return chat, err
	}
	if r.PostForm.Has("price") {
		return p.Confirm(id, r.PostFormValue("quote"), r.PostFormValue("price"))
	}
	version, _ := strconv.Atoi(r.PostFormValue("version")) // a bad one is a stale one
	if id == "" {
		find := p.Resume // so that two taps on the home page make one chat
		if version != 1 {
			find = p.Open
		}
		chat, err := find(ctx, customerOf(r))
		if err != nil {
			return chat, err
		}
		id, version = chat.ID, 1
	}
	return p.Send(ctx, id, version, in)
}

func inputOf(r *http.Request) (bikeshop.Input, error) {
	if r.ParseForm() != nil {
		return bikeshop.Input{}, errTooLong
	}
	dollars, _ := strconv.ParseFloat(r.PostFormValue("amount"), 64)
	amount, err := dialogue.USD.FromMajor(dollars)
	switch state := dialogue.State(r.PostFormValue("act")); {
	case state == "":
		return bikeshop.Input{Text: r.PostFormValue("text")}, nil
	case state == dialogue.Breakdown:
		return bikeshop.Input{Act: dialogue.Act{State: state}}, nil
	case (state == dialogue.Offer || state == dialogue.Accept) && err == nil && amount > 0:
		return bikeshop.Input{Act: dialogue.Act{State: state, Price: dialogue.PriceOf(amount)}}, nil
	}
	return bikeshop.Input{}, errBadButton
}

func (p pages) render(w http.ResponseWriter, r *http.Request, chat bikeshop.Chat, err error) {
	const policy = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; " +
		"form-action 'self'; frame-ancestors 'self'"
	own, ownErr := p.Store.Latest(customerOf(r))
	status, notice := explain(cmp.Or(err, ownErr))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	data := pageData{Bike: bikeshop.Bike, Chat: chat, Own: own, Notice: notice, Unsent: r.PostFormValue("text")}
	_ = pageTemplate.Execute(w, data) // the customer has gone
}
