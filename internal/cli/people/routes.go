package people

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/haggle/haggle/internal/analysis/roster"
)

// response is made while the server is locked, and sent afterwards, so that a slow browser holds nobody up.
type response = http.HandlerFunc

func plain(status int, text string) response {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, text, status) }
}

func redirect(to string) response {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, to, http.StatusSeeOther) }
}

func inJSON[T news | receipt](value T) response {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(value) // the browser has gone
	}
}

// withCookie also sets a cookie. Its name has the run's own tag, since the ports of a host share their cookies.
func (s *Server) withCookie(name, value string, then response) response {
	const month = 30 * 24 * 60 * 60
	cookie := http.Cookie{
		Name: s.cookieName(name), Value: value, Path: "/", MaxAge: month, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
	return func(w http.ResponseWriter, r *http.Request) {
		cookie.Secure = r.Header.Get("X-Forwarded-Proto") == "https"
		http.SetCookie(w, &cookie)
		then(w, r)
	}
}

func (s *Server) cookieName(name string) string {
	return fmt.Sprintf("haggle-%s-%.4x", name, sha256.Sum256([]byte(s.venue.Secret)))
}

func (s *Server) cookie(r *http.Request, name string) string {
	cookie, err := r.Cookie(s.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// Handler returns the study's pages.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, answer := range map[string]func(*http.Request) response{
		"GET /{$}":                 s.welcome,
		"POST /{$}":                s.consent,
		"GET /p/{token}":           s.forPerson(func(p *person, _ *http.Request) response { return s.pageOf(p, nil) }),
		"POST /p/{token}":          s.forPerson(s.goOn),
		"GET /p/{token}/news":      s.forPerson(s.tellNews),
		"POST /p/{token}/move":     s.forPerson(s.takeMove),
		"GET /researcher/{secret}": s.signIn,
		"GET /researcher":          s.forResearcher(s.showBoard),
		"POST /researcher":         s.forResearcher(s.direct),
		"GET /results":             s.forResearcher(s.showResults),
		"/":                        func(*http.Request) response { return s.notice(http.StatusNotFound, "not_found") },
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.respond(r, answer)(w, r) })
	}
	mux.Handle("GET /assets/", http.FileServerFS(assets))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; base-uri 'none'")
		w.Header().Set("Referrer-Policy", "same-origin") // a page's address is its secret
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// respond acknowledges nothing once the server has stopped, since its change may not have been stored.
func (s *Server) respond(r *http.Request, answer func(*http.Request) response) response {
	if err := r.ParseForm(); err != nil {
		return plain(http.StatusBadRequest, "The request cannot be read: "+err.Error())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return tryAgain
	}
	answered := answer(r)
	if s.ctx.Err() != nil {
		return tryAgain
	}
	return answered
}

var tryAgain = plain(http.StatusServiceUnavailable, "The study is restarting. Please load this page again shortly.")

func (s *Server) forPerson(answer func(*person, *http.Request) response) func(*http.Request) response {
	return func(r *http.Request) response {
		p := s.byToken[r.PathValue("token")]
		switch {
		case p == nil:
			return s.notice(http.StatusNotFound, "not_found")
		case r.Method == http.MethodPost && !p.posts.Allow():
			return s.notice(http.StatusTooManyRequests, "too_fast")
		}
		return answer(p, r)
	}
}

// goOn takes a page's form. One from a stage that the person has left does nothing, as from a second tab.
func (s *Server) goOn(p *person, r *http.Request) response {
	switch {
	case r.PostForm.Has("stop"):
		s.dropOut(p, roster.Quit)
	case r.PostForm.Get("stage") != string(p.Stage):
	case p.Stage == roster.Instructions && len(s.checks()) > 0:
		p.moveTo(roster.Check)
		s.save(p)
	case p.Stage == roster.Instructions:
		s.assign(p)
	case p.Stage == roster.Check:
		p.CheckTries++
		if slices.ContainsFunc(s.mark(r.PostForm), func(c shownCheck) bool { return c.IsWrong }) {
			s.save(p)
			return s.pageOf(p, r.PostForm)
		}
		s.assign(p)
	case p.Stage == roster.Brief:
		p.moveTo(roster.Bargaining)
		s.save(p)
		if p.table.due == "" {
			p.table.advance()
		}
	case p.Stage == roster.Survey:
		s.takeSurvey(p, r)
	}
	return redirect(p.address())
}

func (p *person) address() string { return "/p/" + p.Token }

// takeSurvey leaves an answer missing if it was skipped, or is off the scale.
func (s *Server) takeSurvey(p *person, r *http.Request) {
	q := s.questionnaire()
	p.Answers = make([]*int, len(q.Items))
	for i := range p.Answers {
		if rating, err := strconv.Atoi(r.PostForm.Get(fieldOf(i))); err == nil && q.Low <= rating && rating <= q.High {
			p.Answers[i] = &rating
		}
	}
	s.finish(p)
	s.save(p)
	p.table.amend()
}

// tellNews answers once there is something that the page has not seen, or after a while.
func (s *Server) tellNews(p *person, r *http.Request) response {
	if p.pages >= mostOpenPages {
		return s.notice(http.StatusTooManyRequests, "too_fast")
	}
	wait := 25 * time.Second
	p.pages, p.lastSeen = p.pages+1, time.Now()
	if p.Stage == roster.Waiting {
		wait = lobbyHeartbeat
		s.pairTheWaiting()
	}
	ctx, cancel := context.WithTimeout(r.Context(), wait)
	defer cancel()
	s.await(ctx, p, func() bool { return strconv.FormatInt(p.version, 10) != r.Form.Get("seen") })
	p.pages--
	if hasClosedThePage := r.Context().Err() != nil; hasClosedThePage && p.pages == 0 {
		p.lastSeen = time.Time{}
	}
	return inJSON(s.newsFor(p))
}

func (s *Server) takeMove(p *person, r *http.Request) response {
	ctx, cancel := context.WithTimeout(r.Context(), 25*time.Second)
	defer cancel()
	answer, err := s.submit(ctx, p, r.PostForm)
	if err != nil {
		return tryAgain
	}
	return inJSON(answer)
}
