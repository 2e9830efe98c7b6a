package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/terms"
)

// BuiltinGames has the sets of games by name.
var BuiltinGames = map[string]func() []terms.Game{"campsite": terms.Campsite, "rental": terms.Rental}

const mostPoints = 1e9

// readGames reads games of several issues, or says which built-in ones to play.
func (r *reader) readGames(n *yaml.Node) error {
	if r.overrides.Listings != nil {
		return at(n, errors.New("this study has games of several issues, so --listings would not be used"))
	}
	var builtin string
	var sample int
	var games []terms.Game
	var err error
	set := keys{"builtin": oneOf(&builtin, "built-in game", "campsite", "rental"), "sample": whole(&sample, 1, 1_000_000)}
	switch {
	case n.Kind == yaml.ScalarNode:
		err = set.readOne(n, "builtin", n)
	case valueOf("builtin", n) != nil:
		err = set.read(n)
	default:
		games, err = r.readOwnGames(n)
	}
	if err != nil {
		return err
	}
	if builtin != "" {
		games = BuiltinGames[builtin]()
	}
	if r.Design = r.WithGames(games); !r.overrides.OwnSample {
		r.Scenarios, err = r.files.Sample(r.Scenarios, sample, r.Seed)
	}
	return at(n, err)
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
		games, lines[g.Name] = append(games, g), n.Line
	}
	if len(games) == 0 {
		return nil, at(list, errors.New("there is no game in the list"))
	}
	return games, nil
}

func (r *reader) readGame(n *yaml.Node, position int) (g terms.Game, err error) {
	var name, setting string
	var file, parties, briefs, batnas, issues *yaml.Node
	if err := (keys{
		"name": text(&name), "setting": text(&setting), "file": keep(&file), "parties": keep(&parties),
		"briefs": keep(&briefs), "batna": keep(&batnas), "issues": keep(&issues),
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
		r.readIssues(&g, items(issues)),
	); err != nil {
		return g, err
	}
	err = g.Validate()
	var fault interface{ Issue() int }
	if errors.As(err, &fault) {
		err = at(items(issues)[fault.Issue()], err)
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
