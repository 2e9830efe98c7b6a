// Package render writes tables for a terminal, as Markdown or LaTeX, and as a web page.
// It takes text that is already laid out, and escapes it for each.
package render

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Document is what there is to write.
type Document struct {
	Title   string
	Notices []string
	// Findings go before the tables, and the paragraphs of Methods after them.
	Findings, Methods []string
	Tables            []Table
}

// Table is one table. Its ID places it on the web page.
type Table struct {
	ID, Heading string
	Columns     []string
	Rows        [][]Cell
	Notes       []string
}

// Cell is a text, and what the web page styles it by.
type Cell struct {
	Text                  string
	IsNumber, IsPublished bool
}

// OneLine keeps a name or message from breaking a table or steering a terminal.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control,
			r) || r == 0xFFFE || r == 0xFFFF
	}), " ")
}

// grid returns the header and the rows, escaped.
func (t Table) grid(escape func(string) string) [][]string {
	grid := [][]string{slices.Clone(t.Columns)}
	for _, row := range t.Rows {
		texts := make([]string, len(row))
		for i, cell := range row {
			texts[i] = cell.Text
		}
		grid = append(grid, texts)
	}
	for _, row := range grid {
		for i := range row {
			row[i] = escape(row[i])
		}
	}
	return grid
}

func displayWidth(text string) (n int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
		n++
	}
	return n
}

// WriteText writes the tables for a terminal.
func (d Document) WriteText(w io.Writer) error {
	var out strings.Builder
	for _, notice := range d.Notices {
		fmt.Fprintln(&out, OneLine(notice))
	}
	writeProse(&out, "\nFindings\n\n", "  - %s\n", d.Findings, OneLine)
	for _, t := range d.Tables {
		fmt.Fprintf(&out, "\n%s\n\n", OneLine(t.Heading))
		grid, widths := t.grid(OneLine), make([]int, len(t.Columns))
		// A first column that repeats reads better as a group heading.
		for i := len(grid) - 1; i > 1; i-- {
			if grid[i][0] == grid[i-1][0] {
				grid[i][0] = ""
			}
		}
		for _, row := range grid {
			for i, text := range row {
				widths[i] = max(widths[i], displayWidth(text))
			}
		}
		for _, row := range grid {
			line := ""
			for i, text := range row {
				line += "  " + text + strings.Repeat(" ", widths[i]-displayWidth(text))
			}
			fmt.Fprintln(&out, strings.TrimRight(line, " "))
		}
		writeProse(&out, "\n", "  %s\n", t.Notes, OneLine)
	}
	writeProse(&out, "\nMethods, for a paper\n", "\n  %s\n", d.Methods, OneLine)
	_, err := io.WriteString(w, out.String())
	return err
}

// writeProse writes each text in a layout, under a heading if there is any.
func writeProse(out *strings.Builder, heading, layout string, texts []string, escape func(string) string) {
	if len(texts) > 0 {
		out.WriteString(heading)
	}
	for _, text := range texts {
		fmt.Fprintf(out, layout, escape(text))
	}
}

// Brackets make a link only before "(" or ":", and an underscore inside a word is no emphasis.
var markdownSyntax = regexp.MustCompile("[\\\\`*<>|&~$#@]|\\][(:]|\\b_+|_+\\b|://|www\\.|^[-+]|^\\d+[.)] ")

func markdown(text string) string {
	return markdownSyntax.ReplaceAllStringFunc(OneLine(text), func(found string) string {
		var escaped strings.Builder
		for _, r := range found {
			if unicode.IsPunct(r) || unicode.IsSymbol(r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		return escaped.String()
	})
}

// WriteMarkdown writes the tables as GitHub-flavoured Markdown.
func (d Document) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", markdown(d.Title))
	for _, notice := range d.Notices {
		fmt.Fprintf(&out, "\n%s\n", markdown(notice))
	}
	writeProse(&out, "\n## Findings\n\n", "- %s\n", d.Findings, markdown)
	for _, t := range d.Tables {
		fmt.Fprintf(&out, "\n## %s\n\n", markdown(t.Heading))
		for i, row := range t.grid(markdown) {
			fmt.Fprintf(&out, "| %s |\n", strings.Join(row, " | "))
			if i == 0 {
				fmt.Fprintf(&out, "|%s\n", strings.Repeat("---|", len(row)))
			}
		}
		for _, note := range t.Notes {
			fmt.Fprintf(&out, "\n%s\n", markdown(note))
		}
	}
	writeProse(&out, "\n## Methods, for a paper\n", "\n%s\n", d.Methods, markdown)
	_, err := io.WriteString(w, out.String())
	return err
}

var latexSyntax = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`,
	"|", `\textbar{}`, "[", "{[}", "*", "{*}",
	"±", `$\pm$`, "×", `$\times$`, "−", "$-$", "·", `$\cdot$`)

func latex(text string) string { return latexSyntax.Replace(OneLine(text)) }

// A float cannot break across pages, so a longer table is set as several.
const latexRowsPerPage = 45

const shrinkToFit = `\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%`

// WriteLaTeX writes the tables as a fragment to \input. It needs the packages
// booktabs and graphicx.
func (d Document) WriteLaTeX(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintln(&out, `% Needs \usepackage{booktabs,graphicx}, and XeLaTeX or LuaLaTeX for names in other scripts.`)
	for _, notice := range d.Notices {
		fmt.Fprintf(&out, "\n\\noindent %s\n", latex(notice))
	}
	writeProse(&out, "\n\\paragraph{Findings}\n", "%s\n", d.Findings, latex)
	for _, t := range d.Tables {
		out.WriteString(t.LaTeX())
	}
	writeProse(&out, "\n\\paragraph{Methods}\n", "%s\n\n", d.Methods, latex)
	_, err := io.WriteString(w, out.String())
	return err
}

// LaTeX returns the table as one float or more.
func (t Table) LaTeX() string {
	var out strings.Builder
	grid, caption := t.grid(latex), latex(t.Heading)
	for rows := range slices.Chunk(grid[1:], latexRowsPerPage) {
		fmt.Fprintf(&out, "\n\\begin{table}[htbp]\n\\centering\\small\n\\caption{%s}\n%s\n", caption, shrinkToFit)
		fmt.Fprintf(&out, "\\begin{tabular}{%s}\n\\toprule\n%s \\\\\n\\midrule\n",
			strings.Repeat("l", len(t.Columns)), strings.Join(grid[0], " & "))
		for _, row := range rows {
			fmt.Fprintf(&out, "%s \\\\\n", strings.Join(row, " & "))
		}
		fmt.Fprintf(&out, "\\bottomrule\n\\end{tabular}}\n\\par\\smallskip\\raggedright\\footnotesize %s\n\\end{table}\n",
			latex(strings.Join(t.Notes, " ")))
		caption = latex(t.Heading + " (continued)")
	}
	return out.String()
}
