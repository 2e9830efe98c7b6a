package report

import (
	"encoding/json"
	"io"

	"github.com/haggle/haggle/experiment/report/internal/render"
)

// WriteText writes the tables for a terminal.
func (r *Report) WriteText(w io.Writer) error { return r.document().WriteText(w) }

// WriteMarkdown writes the tables as GitHub-flavoured Markdown.
func (r *Report) WriteMarkdown(w io.Writer) error { return r.document().WriteMarkdown(w) }

// WriteLaTeX writes the tables as a fragment to \input. It needs the packages
// booktabs and graphicx.
func (r *Report) WriteLaTeX(w io.Writer) error { return r.document().WriteLaTeX(w) }

// WriteJSON writes the report with its unrounded numbers.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", " ")
	return encoder.Encode(r)
}

// WriteHTML writes one page that works offline: the tables, the plots, the
// wording, and a browser for up to 1,500 transcripts, in whole pairs.
func (r *Report) WriteHTML(w io.Writer) error {
	figures, err := r.Figures()
	if err != nil {
		return err
	}
	page := render.Page{Document: r.document(), Trials: []render.Trial{}, Texts: map[string]map[string]string{}}
	for _, figure := range figures {
		page.Figures = append(page.Figures, render.Figure(figure))
	}
	for _, a := range r.runs {
		page.Trials, page.Played = append(page.Trials, a.shownTrials()...), page.Played+a.Transcripts.Seen
		page.Texts[prefixed(a.label, "Wording")] = a.wording()
		page.Texts[prefixed(a.label, "Instructions")] = a.instructions()
	}
	return page.Write(w)
}

func (r *Report) document() render.Document {
	d := render.Document{Title: r.Title, Notices: r.Notices, Findings: r.Findings, Methods: r.Methods}
	for _, t := range r.Tables {
		rows := make([][]render.Cell, len(t.Rows))
		for i, row := range t.Rows {
			for _, c := range row {
				rows[i] = append(rows[i], render.Cell{Text: c.Text, IsNumber: c.Value != nil, IsPublished: c.Published})
			}
		}
		d.Tables = append(d.Tables, render.Table{ID: t.ID, Heading: t.Heading(), Columns: t.Columns, Rows: rows,
			Notes: t.Notes})
	}
	return d
}
