package people

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"crypto/sha256"

	"github.com/haggle/haggle/internal/analysis/roster"
)

var (
	// An id starts with a letter or a digit and has no comma, so it is safe in a bonus list and in a spreadsheet.
	validID    = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)
	validToken = regexp.MustCompile(`^[A-Z2-7]{26,64}$`)
)

func idKey(id string) string { return strings.ToLower(id) }

func isSecret(given, secret string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// arrival reads who a link says has come. It reports false for a link that lacks the recruiter's id.
func (s *Server) arrival(r *http.Request) (_ roster.Person, isValid bool) {
	link := r.URL.Query()
	p := roster.Person{ID: link.Get(s.settings.ID), Parameters: map[string]string{}}
	for _, name := range s.settings.Keep {
		if validID.MatchString(link.Get(name)) {
			p.Parameters[name] = link.Get(name)
		}
	}
	if hasNoID := s.settings.ID == "" || s.run.Path == "" && p.ID == ""; hasNoID {
		p.ID = ""
		return p, true
	}
	return p, validID.MatchString(p.ID)
}

// returning sends someone who has been here before to their page, and returns nil for a newcomer.
// An id alone opens nobody's page, since another's may be known or guessed.
func (s *Server) returning(arrived roster.Person, r *http.Request) response {
	if p := s.byToken[r.PostForm.Get("token")]; p != nil && idKey(p.ID) == idKey(arrived.ID) {
		return redirect(p.address())
	}
	// Two people may share a browser, each with their own id. In a preview, each visit is a new person.
	isThem := func(p *person) bool { return arrived.ID == "" || idKey(p.ID) == idKey(arrived.ID) }
	if p := s.byToken[s.cookie(r, "person")]; p != nil && isThem(p) && s.run.Path != "" && !s.mayRejoin(p, r) {
		return redirect(p.address())
	}
	p := s.byID[idKey(arrived.ID)]
	switch {
	case p == nil:
		return nil
	case isSecret(arrived.Parameters[s.settings.Secret], p.Parameters[s.settings.Secret]):
		return s.withCookie("person", p.Token, redirect(p.address()))
	}
	return s.notice(http.StatusConflict, "elsewhere")
}

// mayRejoin lets a student whose negotiation was cut short begin another.
func (s *Server) mayRejoin(p *person, r *http.Request) bool {
	return s.settings.IsClass && r.Form.Has("again") && p.Stage == roster.Done && p.Ending != roster.Complete
}

// turnAway returns the answer for anyone but a newcomer who can take part, and nil for such a newcomer.
func (s *Server) turnAway(r *http.Request) response {
	arrived, isValid := s.arrival(r)
	if known := s.returning(arrived, r); known != nil {
		return known
	}
	switch {
	case !isValid:
		return s.notice(http.StatusBadRequest, "no_id")
	case s.isClosed():
		return s.notice(http.StatusServiceUnavailable, "closed")
	}
	return nil
}

// welcome shows the consent page, and stores nothing.
func (s *Server) welcome(r *http.Request) response {
	if refusal := s.turnAway(r); refusal != nil {
		return refusal
	}
	return s.consentPage(r, http.StatusOK, "")
}

// consentPage offers a token, so that two clicks or two tabs make one participant.
func (s *Server) consentPage(r *http.Request, status int, problem string) response {
	token := s.cookie(r, "person")
	if !validToken.MatchString(token) || s.byToken[token] != nil || s.run.Path == "" {
		token = rand.Text()
	}
	shown := page{Title: s.say("consent_title"), NewToken: token, Problem: problem}
	if s.settings.IsClass {
		shown.Title = s.say("class_title")
	}
	return s.withCookie("person", token, s.render(status, "consent", shown))
}

// consent makes a participant.
func (s *Server) consent(r *http.Request) response {
	if refusal := s.turnAway(r); refusal != nil {
		return refusal
	}
	arrived, _ := s.arrival(r)
	joinCode := strings.ToUpper(strings.Join(strings.Fields(r.PostForm.Get("code")), ""))
	switch {
	case r.PostForm.Has("decline"):
		arrived.Code = s.settings.Codes[declined]
		shown := page{Title: s.say("title"), Problem: s.say("declined"), Code: arrived.Code}
		shown.Exit = s.settings.exit(declined, arrived)
		return s.render(http.StatusOK, "notice", shown)
	case !validToken.MatchString(r.PostForm.Get("token")) || s.byToken[r.PostForm.Get("token")] != nil:
		return s.consentPage(r, http.StatusBadRequest, "")
	case s.settings.IsClass && s.guesses.Tokens() < 1:
		return s.consentPage(r, http.StatusTooManyRequests, s.say("busy"))
	case s.settings.IsClass && !isSecret(joinCode, s.venue.JoinCode):
		s.guesses.Allow()
		return s.consentPage(r, http.StatusForbidden, s.say("wrong_code"))
	case !s.arrivals.Allow():
		return s.consentPage(r, http.StatusTooManyRequests, s.say("busy"))
	}
	arrived.Name, arrived.Token, arrived.Stage = "P-"+randomCode(10), r.PostForm.Get("token"), roster.Instructions
	arrived.Began, arrived.Consent = time.Now().UTC(), fmt.Sprintf("%.4x", sha256.Sum256([]byte(s.say("consent"))))
	p := s.add(arrived)
	s.save(p)
	return s.withCookie("person", p.Token, redirect(p.address()))
}
