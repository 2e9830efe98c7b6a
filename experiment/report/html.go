package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
)

//go:embed assets
var assets embed.FS

type page struct {
	*Report
	Figures []Figure
	Trials  []shownTrial
	// Played is how many trials the transcripts are a sample of.
	Played int
	Texts  map[string]map[string]string
	Style  template.CSS
	Script template.JS
	// ScriptHash lets the page's own script run, and no other.
	ScriptHash string
}

// WriteHTML writes one page that works offline: the tables, the plots, the
// wording, and a browser for up to 1,500 transcripts, in whole pairs.
func (r *Report) WriteHTML(w io.Writer) error {
	figures, err := r.Figures()
	if err != nil {
		return err
	}
	// All three assets are embedded, as a test shows.
	style, _ := assets.ReadFile("assets/page.css")
	script, _ := assets.ReadFile("assets/browser.js")
	hash := sha256.Sum256(script)
	p := page{Report: r, Figures: figures, Trials: []shownTrial{}, Texts: map[string]map[string]string{},
		Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:])}
	for _, a := range r.runs {
		p.Trials, p.Played = append(p.Trials, a.shownTrials()...), p.Played+a.sample.seen
		p.Texts[prefixed(a.label, "Wording")], p.Texts[prefixed(a.label, "Instructions")] = a.Design.Wording.Texts(), a.instructions()
	}
	layout, err := template.New("page.html").Funcs(template.FuncMap{
		// As an image, a plot can run no script and can be saved as it is.
		"dataURL": func(svg []byte) template.URL {
			return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
		},
	}).ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}

func (a *analysis) instructions() map[string]string {
	texts := map[string]string{}
	for _, g := range a.groups {
		for side, role := range roles {
			for i, text := range g.side(side).Instructions {
				texts[fmt.Sprintf("%s, %s, %d", g.Name, role, i+1)] = text
			}
		}
	}
	return texts
}
