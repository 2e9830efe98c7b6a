package people

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/metrics/pareto"
)

// plot is every pair's deal on one scenario, laid out for the template's SVG.
type plot struct {
	Title, Caption string
	Height         int
	Dots           []dot
	Labels         []label
	// Over a price there is a Zone, from left to right. In a game there is a Frontier, and the point of no deal.
	Zone     *[2]int
	Frontier string
	NoDeal   *dot
}

type dot struct {
	X, Y  int
	IsOwn bool
	Text  string
}

type label struct {
	X, Y         int
	Anchor, Text string
}

// A plot is this wide, with a margin all round.
const plotWidth, plotMargin = 400, 40

// axis maps values to a plot's units.
type axis struct{ low, high, from, to float64 }

func axisOver(values []float64, from, to float64) axis {
	return axis{slices.Min(values), slices.Max(values), from, to}
}

func (a axis) at(value float64) int {
	if a.low == a.high {
		return int(a.from+a.to) / 2
	}
	return int(math.Round(a.from + (value-a.low)/(a.high-a.low)*(a.to-a.from)))
}

// plots returns one for each scenario that has been played, with a person's own deal marked.
func (s *Server) plots(own *person) (plots []plot) {
	var groups [][]*table
	for _, p := range s.people {
		t := p.table
		if t == nil || t.people[0] != p || t.isLive() || !t.counts() {
			continue
		}
		isAlike := func(group []*table) bool {
			other := group[0].trial
			return other.Scenario == t.trial.Scenario && (other.Game == nil || other.Game.Score(nil) == t.trial.Game.Score(nil))
		}
		if i := slices.IndexFunc(groups, isAlike); i >= 0 {
			groups[i] = append(groups[i], t)
		} else {
			groups = append(groups, []*table{t})
		}
	}
	for _, tables := range groups {
		plots = append(plots, s.plotOf(tables, own))
	}
	return plots
}

func (s *Server) plotOf(tables []*table, own *person) (p plot) {
	hasNoDeal := func(t *table) bool { return t.transcript.Outcome().End != dialogue.Agreed }
	deals := slices.DeleteFunc(slices.Clone(tables), hasNoDeal)
	if tables[0].trial.Game != nil {
		p = s.frontierPlot(tables[0], deals)
	} else {
		p = s.zonePlot(tables[0], deals)
	}
	p.Title = tables[0].trial.Scenario.Title
	p.Caption += " " + s.say("results_count", "$DEALS", strconv.Itoa(len(deals)), "$TOTAL", strconv.Itoa(len(tables)))
	if i := slices.IndexFunc(deals, func(t *table) bool { return slices.Contains(t.people, own) }); i >= 0 {
		p.Dots[i].IsOwn, p.Caption = true, p.Caption+" "+s.say("results_own")
	}
	return p
}

// zonePlot has a row for each deal, lowest first. It sorts the deals.
func (s *Server) zonePlot(first *table, deals []*table) plot {
	priceOf := func(t *table) dialogue.Money { return t.transcript.Outcome().Deal.Amount }
	slices.SortStableFunc(deals, func(a, b *table) int { return int(priceOf(a) - priceOf(b)) })
	item, format := first.trial.Scenario, first.trial.Scenario.Currency.Format
	floor, ceiling := item.SellerLimit.Amount, item.BuyerLimit.Amount
	// One wild deal must not squeeze the rest together, so it is drawn at the edge.
	reach := math.Abs(float64(ceiling-floor)) + 1
	drawn := func(t *table) float64 {
		return max(float64(min(floor, ceiling))-reach, min(float64(max(floor, ceiling))+reach, float64(priceOf(t))))
	}
	values := []float64{float64(floor), float64(ceiling)}
	for _, t := range deals {
		values = append(values, drawn(t))
	}
	x, rowHeight := axisOver(values, plotMargin, plotWidth-plotMargin), max(4, min(20, 300/(len(deals)+1)))
	p := plot{
		Height: 2*plotMargin + rowHeight*len(deals), Zone: &[2]int{x.at(float64(floor)), x.at(float64(ceiling))},
		Caption: s.say("results_price", "$LOW", format(floor), "$HIGH", format(ceiling)),
	}
	p.Labels = []label{{p.Zone[0], p.Height - 8, "middle", format(floor)}, {p.Zone[1], 16, "middle", format(ceiling)}}
	for i, t := range deals {
		p.Dots = append(p.Dots, dot{X: x.at(drawn(t)), Y: plotMargin + rowHeight*i + rowHeight/2, Text: format(priceOf(t))})
	}
	return p
}

// ZoneWidth is 0 where the limits do not overlap.
func (p plot) ZoneWidth() int { return max(0, p.Zone[1]-p.Zone[0]) }

// ZoneBottom leaves room for a label under the zone.
func (p plot) ZoneBottom() int { return p.Height - 24 }

// ZoneHeight leaves room for a label over it too.
func (p plot) ZoneHeight() int { return p.ZoneBottom() - 24 }

func (s *Server) frontierPlot(first *table, deals []*table) plot {
	game := first.trial.Game
	frontier, noDeal := pareto.Frontier(*game), game.Score(nil)
	all := append([][2]float64{noDeal}, frontier...)
	for _, t := range deals {
		all = append(all, game.Score(t.transcript.AgreedTerms()))
	}
	var xs, ys []float64
	for _, points := range all {
		xs, ys = append(xs, points[0]), append(ys, points[1])
	}
	const near, far = plotMargin + 10, plotWidth - plotMargin + 10
	x, y := axisOver(xs, near, far), axisOver(ys, plotWidth-near, plotWidth-far)
	place := func(points [2]float64) dot {
		text := fmt.Sprintf("%s %s, %s %s",
			game.Parties[0].Name, issues.Points(points[0]), game.Parties[1].Name, issues.Points(points[1]))
		return dot{X: x.at(points[0]), Y: y.at(points[1]), Text: text}
	}
	p := plot{Height: plotWidth, Caption: s.say("results_game"), NoDeal: new(place(noDeal))}
	var line []string
	for _, points := range frontier {
		line = append(line, fmt.Sprint(x.at(points[0]), ",", y.at(points[1])))
	}
	p.Frontier = strings.Join(slices.Compact(line), " ")
	for _, points := range all[1+len(frontier):] {
		p.Dots = append(p.Dots, place(points))
	}
	p.Labels = []label{
		{near, plotWidth - 24, "middle", issues.Points(x.low)}, {far, plotWidth - 24, "middle", issues.Points(x.high)},
		{plotMargin - 6, y.at(y.low) + 4, "end", issues.Points(y.low)},
		{plotMargin - 6, y.at(y.high) + 4, "end", issues.Points(y.high)},
		{plotWidth / 2, plotWidth - 6, "middle", s.say("results_points", "$ROLE", game.Parties[0].Name) + " →"},
		{4, 14, "start", "↑ " + s.say("results_points", "$ROLE", game.Parties[1].Name)},
	}
	return p
}
