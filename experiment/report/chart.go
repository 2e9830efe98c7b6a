package report

import (
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Okabe and Ito's colours, which readers with colour blindness can tell apart.
var palette = []color.NRGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}}

var glyphs = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}

// chart is a plot in the report's style, with its legend underneath.
type chart struct {
	*plot.Plot
	name, caption string
	rows          int // of a chart with a row for each name
	series        int
	legend        plot.Legend
	entries       int
}

func newChart(name, title, x, y string) *chart {
	c := &chart{Plot: plot.New(), name: name, legend: plot.NewLegend()}
	c.Title.Text, c.X.Label.Text, c.Y.Label.Text, c.Title.Padding = title, x, y, 6
	for _, style := range []*draw.TextStyle{&c.Title.TextStyle, &c.X.Label.TextStyle, &c.Y.Label.TextStyle, &c.X.Tick.Label, &c.Y.Tick.Label, &c.legend.TextStyle} {
		style.Font.Variant, style.Font.Size = "Sans", 10
	}
	c.Title.TextStyle.Font.Size, c.legend.Left, c.legend.Top, c.legend.XOffs, c.legend.Padding = 12, true, true, 30, 3
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 232}, color.Gray{Y: 232}
	c.Add(grid)
	return c
}

func shorten(name string) string {
	if runes := []rune(oneLine(name)); len(runes) > 42 {
		return string(runes[:41]) + "…"
	}
	return oneLine(name)
}

// newRowChart lists names down the side, the first on top.
func newRowChart(name, title, x string, names []string) *chart {
	c := newChart(name, title, x, "")
	var ticks plot.ConstantTicks
	for row, label := range names {
		lines := strings.SplitN(label, "\n", 2)
		for i := range lines {
			lines[i] = shorten(lines[i])
		}
		ticks = append(ticks, plot.Tick{Value: float64(-row), Label: strings.Join(lines, "\n")})
	}
	c.rows, c.Y.Tick.Marker, c.Y.Tick.Length, c.Y.Width = len(names), ticks, 0, 0
	c.Y.Min, c.Y.Max = 0.4-float64(len(names)), 0.6
	return c
}

func (c *chart) explain(label string, marks ...plot.Thumbnailer) {
	if c.series++; label != "" {
		c.legend.Add(shorten(label), marks...)
		c.entries++
	}
}

func dots(points plotter.XYs, style int) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: palette[style], Radius: 2.8, Shape: glyphs[style%len(glyphs)]}}
}

func line(points plotter.XYs, shade color.Color, width vg.Length) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: shade, Width: width}}
}

// addIntervals draws a cell in each row. Style 0 sits just above the row's line, and 1 just below.
func (c *chart) addIntervals(label string, style int, cells []Cell) {
	var points plotter.XYs
	for row, cell := range cells {
		y := float64(-row) + 0.15 - 0.3*float64(style)
		if cell.Value != nil {
			points = append(points, plotter.XY{X: *cell.Value, Y: y})
		}
		if cell.Low != nil {
			c.Add(line(plotter.XYs{{X: *cell.Low, Y: y}, {X: *cell.High, Y: y}}, palette[style], 1.5))
		}
	}
	if marks := dots(points, style); len(points) > 0 {
		c.Add(marks)
		c.explain(label, marks)
	}
}

func (c *chart) addLine(label string, style int, dashed bool, points plotter.XYs) {
	if len(points) == 0 {
		return
	}
	path, marks := line(points, palette[style], 1.3), dots(points, style)
	if marks.Radius = 2; dashed {
		path.Dashes, marks.Shape = []vg.Length{4, 3}, draw.RingGlyph{}
	}
	c.Add(path, marks)
	c.explain(label, path, marks)
}

func (c *chart) addBubble(x float64, row int, radius vg.Length) {
	bubble, shade := dots(plotter.XYs{{X: x, Y: float64(-row)}}, 0), palette[0]
	shade.A = 140
	bubble.Color, bubble.Radius = shade, radius
	c.Add(bubble)
	c.series++
}

func (c *chart) addRule(x float64) {
	c.Add(line(plotter.XYs{{X: x, Y: c.Y.Min}, {X: x, Y: c.Y.Max}}, color.Gray{Y: 90}, 0.7))
}

func (c *chart) write(w io.Writer) error {
	const width, margin = 400, 8
	legend, height := vg.Length(13*c.entries), vg.Length(250)
	if c.rows > 0 {
		height = vg.Length(70 + c.rows*max(20, 44-3*c.rows))
	}
	canvas := vgsvg.New(width, height+legend+2*margin)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	c.Draw(draw.Crop(whole, margin, -margin, margin+legend, -margin))
	c.legend.Draw(draw.Crop(whole, 0, 0, 0, -height-margin-2))
	_, err := canvas.WriteTo(w)
	return err
}
