package render

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
)

//go:embed assets
var assets embed.FS

// Page is a document with plots and a transcript browser.
type Page struct {
	Document
	Figures []Figure
	Trials  []Trial
	// Played is how many trials the transcripts are a sample of.
	Played int
	// Texts has groups of prompts, each by its name.
	Texts map[string]map[string]string
}

// Leads reports a table that goes above the plots.
func (t Table) Leads() bool {
	ids := []string{"leaderboard", "side_by_side", "ranking", "head_to_head", "counts", "manipulation"}
	return slices.Contains(ids, t.ID)
}

// IsFolded reports a table so long that it would bury the rest. A paper's own stays open.
func (t Table) IsFolded() bool { return len(t.Rows) > 40 && t.ID != "midpoint_table_3" }

// Figure is a plot.
type Figure struct {
	Name, Caption string
	SVG           []byte
}

// Trial is a transcript as the page's script takes it.
type Trial struct {
	// ID is for a link to it.
	ID        string `json:"id"`
	Pair      string `json:"pair"`
	Condition string `json:"condition"`
	Title     string `json:"title"`
	End       string `json:"end"`
	Deal      string `json:"deal,omitempty"`
	// Score, if set, follows the outcome in a list of trials.
	Score string `json:"score,omitempty"`
	// Ending says in a sentence how it ended.
	Ending string    `json:"ending"`
	Names  [2]string `json:"names"`
	Sides  [2]string `json:"sides"`
	Turns  []Turn    `json:"turns"`
}

// Turn is one of a [Trial]'s.
type Turn struct {
	Role      string `json:"role"`
	Text      string `json:"text"`
	Reading   string `json:"reading"`
	Reasoning string `json:"reasoning,omitempty"`
	// Mark, if set, singles the turn out.
	Mark string `json:"mark,omitempty"`
}

// Write writes one page that works offline.
func (p Page) Write(w io.Writer) error {
	layout, err := template.New("page.html").Funcs(template.FuncMap{
		// As an image, a plot can run no script and can be saved as it is.
		"dataURL": func(svg []byte) template.URL {
			return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
		},
	}).ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	// All the assets are embedded, as a test shows.
	style, _ := assets.ReadFile("assets/page.css")
	browser, _ := assets.ReadFile("assets/browser.js")
	tables, _ := assets.ReadFile("assets/tables.js")
	script := slices.Concat(browser, tables)
	hash := sha256.Sum256(script)
	return layout.Execute(w, struct {
		Page
		Style  template.CSS
		Script template.JS
		// ScriptHash lets the page's own script run, and no other.
		ScriptHash string
	}{p, template.CSS(style), template.JS(script), base64.StdEncoding.EncodeToString(hash[:])})
}
