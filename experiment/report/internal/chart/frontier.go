package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A longer frontier is drawn as a line alone.
const mostMarked = 200

// Thin returns at most a thousand of the points, evenly spaced and with both ends.
func Thin(points [][2]float64) [][2]float64 {
	kept := make([][2]float64, min(len(points), 1000))
	for i := range kept {
		kept[i] = points[i*(len(points)-1)/max(1, len(kept)-1)]
	}
	return kept
}

// AddFrontier draws a game's best deals, its Nash points, and what no deal scores.
func (c *Chart) AddFrontier(frontier, nash [][2]float64, batna [2]float64) {
	grey := color.Gray{Y: 110}
	marks := func(shape draw.GlyphDrawer, radius vg.Length, shade color.Color, points ...[2]float64) *plotter.Scatter {
		s := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: shade, Radius: radius, Shape: shape}}
		for _, p := range Thin(points) {
			s.XYs = append(s.XYs, Point{X: p[0], Y: p[1]})
		}
		return s
	}
	optimal := marks(draw.CircleGlyph{}, 1.5, grey, frontier...)
	path := line(optimal.XYs, grey, 0.8)
	c.Add(path)
	if len(frontier) <= mostMarked {
		c.Add(optimal)
	}
	c.explain("Pareto frontier", path, optimal)
	if best := marks(draw.PlusGlyph{}, 6, color.Black, nash...); len(nash) > 0 {
		c.Add(best)
		c.explain("Nash point", best)
	}
	noDeal := marks(draw.CrossGlyph{}, 4, color.Black, batna)
	c.Add(noDeal)
	c.explain("no deal", noDeal)
}

// Bubble is a circle with a radius in points.
type Bubble struct{ X, Y, Radius float64 }

// AddBubbles draws one of so many series. Each has its own sector of a circle, so none hides another.
func (c *Chart) AddBubbles(label string, style, of int, bubbles []Bubble) {
	for i, b := range bubbles {
		mark := dots(plotter.XYs{{X: b.X, Y: b.Y}}, style)
		mark.Shape, mark.Radius = sector{style, of}, vg.Length(b.Radius)
		mark.Color = color.NRGBA{palette[style].R, palette[style].G, palette[style].B, 190}
		c.Add(mark)
		if i == 0 {
			key := *mark
			key.Radius = 5
			c.explain(label, &key)
		}
	}
}

// sector is one of so many equal parts of a circle.
type sector struct{ index, of int }

// DrawGlyph implements [draw.GlyphDrawer].
func (s sector) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, centre vg.Point) {
	angle := 2 * math.Pi / float64(s.of)
	var outline vg.Path
	outline.Move(centre)
	outline.Arc(centre, style.Radius, math.Pi/2+angle*float64(s.index), angle)
	outline.Close()
	c.Fill(outline)
}
