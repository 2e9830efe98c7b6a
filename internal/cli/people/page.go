package people

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"sync"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/internal/analysis/roster"
)

var (
	//go:embed assets
	assets embed.FS
	//go:embed templates
	templateFiles embed.FS

	// Every command links this package, so the templates wait until a page is asked for.
	templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.ParseFS(templateFiles, "templates/*.html"))
	})
)

// page is what a template is given. Its methods may be called only while the server is locked.
type page struct {
	server *Server
	Title  string
	// Problem is shown at the top of the page, or is all of it.
	Problem string
	// person is nil before consent, when a new token is offered instead.
	person   *person
	NewToken string
	// form has the answers of a check that was not passed.
	form url.Values
	// These two are for the way out.
	Code, Exit string
	Board      *board
	Plots      []plot
}

// render returns a page, which is sent only once the server is unlocked.
func (s *Server) render(status int, name string, p page) response {
	p.server = s
	var body bytes.Buffer
	if err := templates().ExecuteTemplate(&body, name, p); err != nil {
		return plain(http.StatusInternalServerError, err.Error())
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_, _ = body.WriteTo(w) // the browser has gone
	}
}

// notice returns a page that has only one of the texts.
func (s *Server) notice(status int, text string) response {
	return s.render(status, "notice", page{Title: s.say("title"), Problem: s.say(text)})
}

// pageOf returns the page of a person's stage.
func (s *Server) pageOf(p *person, form url.Values) response {
	shown := page{Title: s.say(string(p.Stage) + "_title"), person: p, form: form}
	if p.Stage == roster.Done {
		shown.Title = s.say("debrief_title")
		shown.Code, shown.Exit = p.Code, s.settings.exit(s.settings.wayOut(p.Ending), p.Person)
		if s.settings.IsClass && s.venue.ShowsResults {
			shown.Plots = s.plots(p)
		}
	}
	return s.render(http.StatusOK, string(p.Stage), shown)
}

func (p page) Say(name string, values ...string) string { return p.server.say(name, values...) }

func (p page) Language() string    { return p.server.settings.Texts.Language }
func (p page) IsClass() bool       { return p.server.settings.IsClass }
func (p page) IsPreview() bool     { return p.server.run.Path == "" }
func (p page) LongestMessage() int { return longestMessage }
func (p page) Stage() roster.Stage { return p.person.Stage }
func (p page) Name() string        { return p.server.pageName(p.person) }
func (p page) Brief() shownBrief   { return p.server.briefFor(p.person) }
func (p page) Turns() []shownTurn  { return p.server.turnsFor(p.person) }
func (p page) Outcome() string     { return p.server.outcomeFor(p.person) }
func (p page) Truth() string       { return p.server.truthFor(p.person) }

func (p page) IsGame() bool     { return len(p.server.run.Design.Games) > 0 }
func (p page) HasBonus() bool   { return p.server.settings.Bonus > 0 }
func (p page) IsComplete() bool { return p.person.Ending == roster.Complete }

// Earned is empty in a study with no bonus.
func (p page) Earned() string {
	if p.person.Ending != roster.Complete || p.server.settings.Bonus == 0 && p.person.Bonus == 0 {
		return ""
	}
	return p.Say("earned", "$AMOUNT", p.person.Currency.Format(p.person.Bonus))
}

// LastTurns has the end of the conversation, which a person may not have seen before their page changed.
func (p page) LastTurns() []shownTurn {
	if p.person.Ending != roster.Complete {
		return nil
	}
	turns := p.Turns()
	return turns[max(0, len(turns)-2):]
}

// shownCheck is a question with the answer that was last given.
type shownCheck struct {
	Check
	Given   string
	IsWrong bool
}

func (p page) Checks() []shownCheck { return p.server.mark(p.form) }

// mark sets the answers in a form, if there is one, beside the checks.
func (s *Server) mark(form url.Values) (marked []shownCheck) {
	for i, check := range s.checks() {
		shown := shownCheck{Check: check}
		if option, err := strconv.Atoi(form.Get(fieldOf(i))); err == nil && option >= 0 && option < len(check.Options) {
			shown.Given = check.Options[option]
		}
		shown.IsWrong = form != nil && shown.Given != check.Answer
		marked = append(marked, shown)
	}
	return marked
}

// fieldOf names the field of a form's question.
func fieldOf(question int) string { return "q" + strconv.Itoa(question) }

// shownSurvey has no Ratings if there are too many for buttons, and is then answered by typing.
type shownSurvey struct {
	agent.Questionnaire
	Ratings []int
}

func (p page) Survey() shownSurvey {
	const mostButtons = 11
	shown := shownSurvey{Questionnaire: p.server.questionnaire()}
	for rating := shown.Low; rating <= shown.High && shown.High-shown.Low < mostButtons; rating++ {
		shown.Ratings = append(shown.Ratings, rating)
	}
	return shown
}
