package people_test

import (
	"strings"
	"testing"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/testkit/browsertest"
)

const phone, desktop = 360, 1200

// passCheck goes by keyboard from the instructions to whatever follows the check.
func passCheck(tab *browsertest.Tab) *browsertest.Tab {
	tab.Await(`document.querySelector("[value=instructions]")`).Inspect("instructions").Press("#next")
	tab.Keys("[name=q0][value='0']", " ").Keys("[name=q1][value='2']", " ").Press("#next")
	return tab.Await(`document.querySelector(".problem")`).Inspect("check").Keys("[name=q0][value='1']", " ").Press("#next")
}

func confirm(tab *browsertest.Tab, button string) *browsertest.Tab {
	return tab.Press(button).Await(`document.querySelector("dialog").open`).Inspect("confirm").Press("#yes")
}

func TestTwoPeopleInBrowsers(t *testing.T) {
	s := newSite(t, bike+inPairs+"people: {bonus: 2, recruiter: prolific, codes: {complete: WELLDONE}}").start()
	a, b := browsertest.NewTab(t, "phone", phone), browsertest.NewTab(t, "desktop", desktop)
	passCheck(a.Open(s.url + "/?PROLIFIC_PID=a").Inspect("consent").Press("#next")).Sees("Finding a partner").Inspect("waiting")
	passCheck(b.Open(s.url + "/?PROLIFIC_PID=b").Inspect("consent").Press("#next"))
	if a.Sees("Start bargaining").Eval(`document.body.innerText.includes("selling")`) != "true" {
		a, b = b, a
	}
	for _, tab := range []*browsertest.Tab{a, b} {
		tab.Sees("Start bargaining").Inspect("brief").Press("#next")
	}
	const markup = `<b>Hi</b> <img src=x onerror="document.title='run'">`
	a.Keys("#message", markup).Keys("#price", "470").Press("#offer")
	b.Sees(markup).Keys("#message", "A bit less?").Reload().Await(`document.querySelector("#message").value === "A bit less?"`)

	b.Keys("#price", "420").Await(`document.querySelector("#offer").ariaDisabled === "false"`)
	s.stop()
	b.Press("#offer").Sees("The connection was lost").Inspect("offline")
	s.start()
	b.Sees("Offer: $420").Await(`document.querySelector("#message").value === ""`)
	confirm(a.Sees("Accept $420").Inspect("bargaining"), "#accept")

	for _, tab := range []*browsertest.Tab{a, b} {
		tab.Sees("You agreed on $420.").Keys("[name=q0][value='6']", " ").Inspect("survey").Press("#next")
		tab.Sees("WELLDONE").Sees("was another participant").Inspect("done")
	}
	a.Sees("Your bonus is $0.74.")
	b.Sees("Your bonus is $1.26.").Open(s.url + s.server.ResearcherPath()).Sees("1 of 1").Inspect("researcher")
	a.Open(s.url + s.server.ResearcherPath()).Inspect("researcher")
	r := s.results(1)[0]
	if len(r.Transcript.Turns) != 3 || r.Outcome().Deal != dialogue.PriceOf(420_00) || r.SellerSurvey[0]+r.BuyerSurvey[0] != 12 || len(r.Notes) > 0 {
		t.Errorf("got %+v", r)
	}
}

func TestAClassInBrowsers(t *testing.T) {
	s := newSite(t, "games: {builtin: campsite}\nconditions: [{name: a}]\n"+atOnce)
	s.isClass = true
	s.start()
	teacher, student := browsertest.NewTab(t, "teacher", desktop), browsertest.NewTab(t, "student", phone)
	code := teacher.Open(s.url + s.server.ResearcherPath()).Eval(`document.querySelector("#code").innerText`)

	a, b := s.visitor().Consent("/", "code="+code).Pass(), s.visitor().Consent("/", "code="+code).Pass()
	if strings.Contains(a.AwaitPage("brief").Page, "You are the south") {
		a, b = b, a
	}
	a.Start().Move("act=offer&option=2&option=1&option=2")
	s.hides(b.Start().Move("act=accept").AwaitPage("done"), "<svg")

	student.Open(s.url).Keys("#join", "nope\r").Sees("not the code").Inspect("join").Keys("#join", strings.ToLower(code)+"\r")
	passCheck(student).Sees("Finding a partner")
	teacher.Await(`document.querySelector("tbody td").innerText === "1"`).Inspect("board").Press("#start")
	student.Sees("a computer program").Inspect("brief").Press("#next").Press("#offer").Sees("Choose an option")
	for _, issue := range []string{"#issue0", "#issue1", "#issue2"} {
		student.Keys(issue, "you get 3")
	}
	student.Await(`document.querySelector("#score").value === "36"`).Press("#offer").Sees("worth 36 points to you")
	confirm(student.Await(`document.querySelectorAll(".turn").length === 3`).Inspect("bargaining"), "#accept")
	student.Sees("Your teacher will show")
	teacher.Press("#show")
	student.Sees("2 of 2 pairs made a deal").Await(`document.querySelectorAll("circle.own").length === 1`).Inspect("results")
	teacher.Sees("Hide the results").Press("a.button").Await(`document.querySelectorAll("circle").length === 2`).Inspect("results")
}

func TestJapaneseAgainstAModelInABrowser(t *testing.T) {
	s := newSite(t, bike+againstAModel+"wording: ja\npeople: {typing: 1000}").withModel(asks450).start()
	tab := passCheck(browsertest.NewTab(t, "japanese", phone).Open(s.url).Inspect("consent").Press("#next"))
	tab.Sees("相手はAIモデルです").Press("#next").Sees("提案：$450").Inspect("bargaining")
	confirm(tab, "#accept").Sees("$450で合意しました").Inspect("survey").Press("#next").Sees("完了コード").Inspect("done")
	tab.Open(s.url + s.server.ResearcherPath()).Open(s.url + "/results").Await(`document.querySelector("rect.zone")`).Inspect("results")
}
