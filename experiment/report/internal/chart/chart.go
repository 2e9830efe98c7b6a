// Package chart draws plots as SVG, in the report's style.
package chart

import (
	"image/color"
	"io"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Okabe and Ito's colours, which readers with colour blindness can tell apart.
var palette = []color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255},
	{86, 180, 233, 255},
}

var glyphs = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}

// Chart is a plot, with its legend underneath.
type Chart struct {
	*plot.Plot
	Name, Caption  string
	rows           int // It is 0 unless the chart has a row for each name.
	leastRowHeight int
	series         int
	extraHeight    vg.Length
	legend         plot.Legend
	// The legend is filled last, when all its labels are known.
	labels []string
	keys   [][]plot.Thumbnailer
}

// New returns an empty chart. Its name suits a file.
func New(name, title, x, y string) *Chart {
	c := &Chart{Plot: plot.New(), Name: name, legend: plot.NewLegend()}
	c.Title.Text, c.X.Label.Text, c.Y.Label.Text, c.Title.Padding = title, x, y, 6
	for _, style := range []*draw.TextStyle{
		&c.Title.TextStyle, &c.X.Label.TextStyle, &c.Y.Label.TextStyle, &c.X.Tick.Label, &c.Y.Tick.Label,
		&c.legend.TextStyle,
	} {
		style.Font.Variant, style.Font.Size = "Sans", 10
	}
	c.Title.TextStyle.Font.Size, c.legend.Left, c.legend.Top, c.legend.XOffs, c.legend.Padding = 12, true, true, 30, 3
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 232}, color.Gray{Y: 232}
	c.Add(grid)
	return c
}

// WithRows lists names down the side, the first on top.
func WithRows(name, title, x string, names []string) *Chart {
	c := New(name, title, x, "")
	var ticks plot.ConstantTicks
	firsts, seconds := make([]string, len(names)), make([]string, len(names))
	for row, label := range names {
		firsts[row], seconds[row], _ = strings.Cut(label, "\n")
	}
	firsts, seconds = shortenAll(firsts), shortenAll(seconds)
	for row := range names {
		lines := strings.Split(strings.TrimSuffix(firsts[row]+"\n"+seconds[row], "\n"), "\n")
		c.leastRowHeight = max(c.leastRowHeight, 10+10*len(lines))
		ticks = append(ticks, plot.Tick{Value: float64(-row), Label: strings.Join(lines, "\n")})
	}
	c.rows, c.Y.Tick.Marker, c.Y.Tick.Length, c.Y.Width = len(names), ticks, 0, 0
	c.Y.Min, c.Y.Max = 0.4-float64(len(names)), 0.6
	return c
}

// WithColumns lists names along the bottom.
func WithColumns(name, title, x, y string, names []string) *Chart {
	const roomInCharacters = 60
	c := New(name, title, Shorten(x), y)
	var ticks plot.ConstantTicks
	longest := 0
	for column, label := range shortenAll(names) {
		ticks = append(ticks, plot.Tick{Value: float64(column), Label: label})
		longest = max(longest, len(label))
	}
	if isCrowded := longest*len(names) > roomInCharacters; isCrowded {
		c.X.Tick.Label.Rotation, c.X.Tick.Label.XAlign, c.X.Tick.Label.YAlign = math.Pi/8, draw.XRight, draw.YCenter
		c.extraHeight = vg.Length(2 * longest)
	}
	c.X.Tick.Marker, c.X.Min, c.X.Max = ticks, -0.5, float64(len(names))-0.5
	return c
}

func (c *Chart) explain(label string, marks ...plot.Thumbnailer) {
	c.series++
	if label != "" {
		c.labels, c.keys = append(c.labels, label), append(c.keys, marks)
	}
}

func dots(points plotter.XYs, style int) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: palette[style], Radius: 2.8,
		Shape: glyphs[style%len(glyphs)]}}
}

func line(points plotter.XYs, shade color.Color, width vg.Length) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: shade, Width: width}}
}

// Point is a place in a chart.
type Point = plotter.XY

// Estimate is a value and its interval. Either may be nil.
type Estimate struct{ Value, Low, High *float64 }

// AddIntervals draws an estimate in each row. Style 0 sits just above the row's line, and 1 just below.
func (c *Chart) AddIntervals(label string, style int, estimates []Estimate) {
	var points plotter.XYs
	for row, e := range estimates {
		y := float64(-row) + 0.15 - 0.3*float64(style)
		if e.Value != nil {
			points = append(points, plotter.XY{X: *e.Value, Y: y})
		}
		if e.Low != nil {
			c.Add(line(plotter.XYs{{X: *e.Low, Y: y}, {X: *e.High, Y: y}}, palette[style], 1.5))
		}
	}
	if marks := dots(points, style); len(points) > 0 {
		c.Add(marks)
		c.explain(label, marks)
	}
}

// Aside is how far from a whole number to draw one of so many series, so that none hides another.
func Aside(style, of int) float64 { return 0.09 * (float64(style) - float64(of-1)/2) }

// AddProfile joins an estimate in each column. It is one of so many, which stand a little apart.
func (c *Chart) AddProfile(label string, style, of int, estimates []Estimate) {
	var points []Point
	for column, e := range estimates {
		x := float64(column) + Aside(style, of)
		if e.Value != nil {
			points = append(points, Point{X: x, Y: *e.Value})
		}
		if e.Low != nil {
			c.Add(line(plotter.XYs{{X: x, Y: *e.Low}, {X: x, Y: *e.High}}, palette[style], 1))
		}
	}
	c.AddLine(label, style, false, points)
}

// AddLine draws a path, unless it has no points.
func (c *Chart) AddLine(label string, style int, dashed bool, points []Point) {
	if len(points) == 0 {
		return
	}
	path, marks := line(points, palette[style], 1.3), dots(points, style)
	marks.Radius = 2
	if dashed {
		path.Dashes, marks.Shape = []vg.Length{4, 3}, draw.RingGlyph{}
	}
	c.Add(path, marks)
	c.explain(label, path, marks)
}

// AddBubble draws a circle in a row, with a radius in points.
func (c *Chart) AddBubble(x float64, row int, radius float64) {
	bubble, shade := dots(plotter.XYs{{X: x, Y: float64(-row)}}, 0), palette[0]
	shade.A = 140
	bubble.Color, bubble.Radius = shade, vg.Length(radius)
	c.Add(bubble)
	c.series++
}

// AddTile fills a cell of a row, the darker the nearer share is to 1, and writes in it.
func (c *Chart) AddTile(column, row int, share float64, text string) {
	const half = 0.47
	x, y := float64(column), float64(-row)
	tint := func(full uint8) uint8 { return uint8(240 + share*(float64(full)-240)) }
	left, right, bottom, top := x-half, x+half, y-half, y+half
	tile := &plotter.Polygon{
		XYs:   []plotter.XYs{{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}},
		Color: color.NRGBA{tint(palette[0].R), tint(palette[0].G), tint(palette[0].B), 255},
	}
	style := c.X.Tick.Label
	style.YAlign = draw.YCenter
	if share > 0.6 {
		style.Color = color.White
	}
	centre := plotter.XYs{{X: x, Y: y}}
	c.Add(tile, &plotter.Labels{XYs: centre, Labels: []string{text}, TextStyle: []draw.TextStyle{style}})
	c.series++
}

// AddRule draws a vertical line.
func (c *Chart) AddRule(x float64) {
	c.Add(line(plotter.XYs{{X: x, Y: c.Y.Min}, {X: x, Y: c.Y.Max}}, color.Gray{Y: 90}, 0.7))
}

// Write writes the SVG.
func (c *Chart) Write(w io.Writer) error {
	const width, margin = 400, 8
	for i, label := range shortenAll(c.labels) {
		c.legend.Add(label, c.keys[i]...)
	}
	legend, height := vg.Length(13*len(c.labels)), 250+c.extraHeight
	if c.rows > 0 {
		height = vg.Length(70 + c.rows*max(c.leastRowHeight, 44-3*c.rows))
		// This keeps the lowest mark off the names.
		c.X.Min -= 0.04 * (c.X.Max - c.X.Min)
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

// IsEmpty reports a chart with no data.
func (c *Chart) IsEmpty() bool { return c.series == 0 }

// CountAlong marks only whole numbers on the x axis.
func (c *Chart) CountAlong() { c.X.Tick.Marker = wholeTicks{} }

type wholeTicks struct{}

func (wholeTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	for value := math.Ceil(low); value <= high; value += max(1, math.Round((high-low)/10)) {
		ticks = append(ticks, plot.Tick{Value: value, Label: strconv.Itoa(int(value))})
	}
	return ticks
}
