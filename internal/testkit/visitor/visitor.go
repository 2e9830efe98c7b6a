// Package visitor takes part in a served study over HTTP, as a participant's page does.
package visitor

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Visitor is one browser. Its methods fail the test, and may be called from any one goroutine.
type Visitor struct {
	testing.TB
	Client *http.Client
	// Site is the server's address, and Path that of the latest page.
	Site, Path string
	Status     int
	Page       string
}

// New returns a browser with no cookies.
func New(t testing.TB, site string) *Visitor {
	jar, _ := cookiejar.New(nil) // it has no options to refuse
	transport := &http.Transport{}
	t.Cleanup(transport.CloseIdleConnections)
	return &Visitor{TB: t, Site: site, Client: &http.Client{Jar: jar, Transport: transport, Timeout: time.Minute}}
}

func (v *Visitor) read(response *http.Response, err error) string {
	if err != nil {
		v.Error(err)
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // a short page fails the test that reads it
	v.Status = response.StatusCode
	if last := path.Base(response.Request.URL.Path); last != "move" && last != "news" {
		v.Path, v.Page = response.Request.URL.RequestURI(), string(body)
	}
	return string(body)
}

// Get opens a path.
func (v *Visitor) Get(path string) *Visitor {
	v.read(v.Client.Get(v.Site + path))
	return v
}

// Post sends a form, written as a query, to the present page.
func (v *Visitor) Post(form string) *Visitor {
	v.post(v.Path, form)
	return v
}

func (v *Visitor) post(path, form string) string {
	const kind = "application/x-www-form-urlencoded"
	return v.read(v.Client.Post(v.Site+path, kind, strings.NewReader(form)))
}

// Find returns the first group of a pattern in the page, or nothing.
func (v *Visitor) Find(pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(v.Page); match != nil {
		return html.UnescapeString(match[1])
	}
	return ""
}

// Code returns the code that the page shows.
func (v *Visitor) Code() string { return v.Find(`id="code">(.*?)<`) }

// Consent opens a link and agrees, with any further fields.
func (v *Visitor) Consent(link, fields string) *Visitor {
	v.Get(link)
	return v.Post("token=" + v.Find(`name="token" value="(.*?)"`) + "&" + fields)
}

// Pass goes from the instructions through the built-in check.
func (v *Visitor) Pass() *Visitor { return v.Post("stage=instructions").Post("stage=check&q0=1&q1=2") }

// Start goes from the brief to the bargaining.
func (v *Visitor) Start() *Visitor { return v.Post("stage=brief") }

// News is what a page is told.
type News struct {
	Version      int64
	Page, Status string
	Accept       string
	CanMove      bool
	Turns        []struct{ Text, Act string }
}

// Await follows the news until it is as wanted.
func (v *Visitor) Await(isWanted func(News) bool) (news News) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		address := v.Site + v.Path + "/news?seen=" + strconv.FormatInt(news.Version, 10)
		body := v.read(v.Client.Get(address))
		if err := json.Unmarshal([]byte(body), &news); err != nil {
			break
		}
		if isWanted(news) {
			return news
		}
	}
	v.Errorf("the wanted news did not come: %+v", news)
	return news
}

// AwaitTurn returns once the visitor can move, or the bargaining is over.
func (v *Visitor) AwaitTurn() News {
	return v.Await(func(n News) bool { return n.CanMove || n.Page != "bargaining" })
}

// AwaitPage opens the named page once the visitor is sent to it.
func (v *Visitor) AwaitPage(name string) *Visitor {
	v.Await(func(n News) bool { return n.Page == name })
	return v.Get(v.Path)
}

// Receipt answers a move.
type Receipt struct{ Problem, Question string }

// Send sends a move for a turn, counted from 0.
func (v *Visitor) Send(turn int, form string) (receipt Receipt) {
	body := v.post(v.Path+"/move", "turn="+strconv.Itoa(turn)+"&"+form)
	if err := json.Unmarshal([]byte(body), &receipt); err != nil {
		receipt.Problem = "status " + strconv.Itoa(v.Status)
	}
	return receipt
}

// Move waits for the visitor's turn, and makes a confirmed move.
func (v *Visitor) Move(form string) *Visitor {
	if receipt := v.Send(len(v.AwaitTurn().Turns), form+"&confirmed"); receipt != (Receipt{}) {
		v.Errorf("%s: %+v", form, receipt)
	}
	return v
}

// Say returns the form of a typed message.
func Say(message string) string {
	return url.Values{"act": {"talk"}, "message": {message}, "keys": {strconv.Itoa(len(message))}}.Encode()
}
