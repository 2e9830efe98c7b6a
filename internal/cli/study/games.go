package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/core/issues"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/terms"
)

// BuiltinGames has the sets of games by name.
var BuiltinGames = map[string]func() []terms.Game{"campsite": terms.Campsite, "rental": terms.Rental}

const mostPoints = 1e9

// gameSet is where a study names its games, and how many of them it is to draw.
type gameSet struct {
	place  *yaml.Node
	sample int
}

// readGames reads games of several issues, or which built-in ones to play. It returns nil if there is no such key.
func (r *reader) readGames(n *yaml.Node) (set *gameSet, err error) {
	if n == nil {
		return nil, nil //nolint:nilnil // a study of a price
	}
	if r.overrides.Listings != nil {
		return nil, at(n, errors.New("this study has games of several issues, so --listings would not be used"))
	}
	var builtin string
	var games []terms.Game
	set = &gameSet{place: n}
	known := keys{"builtin": oneOf(&builtin, "built-in game", "campsite", "rental"), "sample": whole(&set.sample, 1, 1e6)}
	switch {
	case n.Kind == yaml.ScalarNode:
		err = known.readOne(n, "builtin", n)
	case valueOf("builtin", n) != nil:
		err = known.read(n)
	default:
		games, err = r.readOwnGames(n)
	}
	if err != nil {
		return nil, err
	}
	if builtin != "" {
		games = BuiltinGames[builtin]()
	}
	r.Design = r.WithGames(games)
	for seat, party := range games[0].Parties {
		isAnother := func(g terms.Game) bool { return g.Parties[seat].Name != party.Name }
		if !slices.ContainsFunc(games, isAnother) {
			r.seats[party.Name], r.seats[strings.ToLower(party.Name)] = seat, seat
		}
	}
	return set, nil
}

// uncrossed gives a party that is named "seller" or "buyer" the seat of that role.
func uncrossed(g terms.Game) terms.Game {
	if !issues.AreCrossed(g) {
		return g
	}
	slices.Reverse(g.Parties[:])
	for i, issue := range g.Issues {
		if issue.Units > 0 { // its options count the first party's share
			slices.Reverse(g.Parties[0].Points[i])
			slices.Reverse(g.Parties[1].Points[i])
		}
	}
	return g
}

// A BATNA that a condition sets is a limit that loses all of the game's own.
const replacesBATNA = -100

var errBATNAAndLimit = errors.New(`this side has both "batna", which sets its BATNA, and "limit", which moves ` +
	`the game's own; give one, or first set the other to none`)

func readLimit(r *reader, s *experiment.Side, n *yaml.Node) error {
	if len(r.Games) > 0 && s.Limit.Percent == replacesBATNA {
		return errBATNAAndLimit
	}
	return r.change(&s.Limit)(n)
}

func readBATNA(r *reader, s *experiment.Side, n *yaml.Node) error {
	switch {
	case len(r.Games) == 0:
		return errors.New(`only a game of several issues has one; over a price, move the side's "limit"`)
	case isNone(n):
		s.Limit = experiment.Delta{}
		return nil
	case s.Limit != experiment.Delta{} && s.Limit.Percent != replacesBATNA:
		return errBATNAAndLimit
	case strings.ContainsAny(n.Value, "+%x"):
		return wrongType(n, `the points for no deal, such as 25 ("limit" moves them, as in limit: +10%)`)
	}
	s.Limit.Percent = replacesBATNA
	return points(&s.Limit.Amount)(n)
}

func (w *writer) setsBATNA(s *experiment.Side) bool {
	return len(w.Games) > 0 && s.Limit.Percent == replacesBATNA
}

func writeBATNA(w *writer, s *experiment.Side) *yaml.Node {
	if !w.setsBATNA(s) {
		return nil
	}
	return numberNode(s.Limit.Amount)
}

func (r *reader) readOwnGames(list *yaml.Node) (games []terms.Game, _ error) {
	lines := map[string]int{}
	for i, n := range items(list) {
		g, err := r.readGame(n, i+1)
		if first, twice := lines[g.Name]; err == nil && twice {
			err = fmt.Errorf("the game on line %d is also named %q", first, g.Name)
		}
		if err != nil {
			return nil, at(n, err)
		}
		games, lines[g.Name] = append(games, uncrossed(g)), n.Line
	}
	if len(games) == 0 {
		return nil, at(list, errors.New("there is no game in the list"))
	}
	return games, nil
}

func (r *reader) readGame(n *yaml.Node, position int) (g terms.Game, err error) {
	var name, setting string
	var file, parties, briefs, batnas, list *yaml.Node
	if err := (keys{
		"name": text(&name), "setting": text(&setting), "file": keep(&file), "parties": keep(&parties),
		"briefs": keep(&briefs), "batna": keep(&batnas), "issues": keep(&list),
	}).read(n); err != nil {
		return g, err
	}
	if file != nil {
		err = r.inFile(file, func(root *yaml.Node) error { return readLAMENGame(&g, root) })
	} else if parties == nil {
		err = errors.New(`a game needs "parties", such as [landlord, tenant]`)
	}
	if err != nil {
		return g, err
	}
	g.Name, g.Setting = cmp.Or(name, g.Name, "game "+strconv.Itoa(position)), cmp.Or(setting, g.Setting)
	if err := cmp.Or(
		eachOfTwo(parties, func(side int, n *yaml.Node) error { return text(&g.Parties[side].Name)(n) }),
		byParty(&g, briefs, func(side int, n *yaml.Node) error { return text(&g.Parties[side].Brief)(n) }),
		byParty(&g, batnas, func(side int, n *yaml.Node) error { return points(&g.Parties[side].BATNA)(n) }),
		r.readIssues(&g, items(list)),
	); err != nil {
		return g, err
	}
	err = g.Validate()
	var fault interface{ Issue() int }
	if errors.As(err, &fault) {
		err = at(items(list)[fault.Issue()], err)
	}
	return g, err
}

func points(into *float64) func(*yaml.Node) error { return number(into, -mostPoints, mostPoints) }

// eachOfTwo reads a list with an item for each party, if there is one.
func eachOfTwo(list *yaml.Node, read func(side int, n *yaml.Node) error) error {
	if list == nil {
		return nil
	}
	if list.Kind != yaml.SequenceNode {
		return wrongType(list, "a list of two, one for each party")
	}
	if len(list.Content) != 2 {
		return at(list, fmt.Errorf("expected a list of two, one for each party, and found %d", len(list.Content)))
	}
	return cmp.Or(at(list.Content[0], read(0, list.Content[0])), at(list.Content[1], read(1, list.Content[1])))
}

// byParty is eachOfTwo that also takes the parties' names for keys.
func byParty(g *terms.Game, n *yaml.Node, read func(side int, n *yaml.Node) error) error {
	if n == nil || n.Kind != yaml.MappingNode {
		return eachOfTwo(n, read)
	}
	return eachNamed(n, "party", []string{g.Parties[0].Name, g.Parties[1].Name}, read)
}

// eachNamed reads a mapping that must have every one of the names, and no other.
func eachNamed(n *yaml.Node, kind string, names []string, read func(i int, n *yaml.Node) error) error {
	all, err := pairs(n)
	if err != nil {
		return err
	}
	given := make([]bool, len(names))
	for _, pair := range all {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, pair[0].Value) })
		if i < 0 {
			return at(pair[0], suggest.Unknown(kind, pair[0].Value, names))
		}
		if given[i] {
			return at(pair[0], fmt.Errorf("the %s %q is there twice", kind, names[i]))
		}
		if err := read(i, pair[1]); err != nil {
			return at(pair[1], err)
		}
		given[i] = true
	}
	if missing := slices.Index(given, false); missing >= 0 {
		return at(n, fmt.Errorf("nothing is given for the %s %q", kind, names[missing]))
	}
	return nil
}
