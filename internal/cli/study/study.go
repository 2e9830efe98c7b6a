// Package study reads YAML study files into designs.
//
// A file may be a stranger's. It can name servers, but never a key or a
// variable that holds one, and nothing in it is expanded or run.
package study

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/haggle/haggle/experiment/report"
	"github.com/haggle/haggle/internal/cli/models"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/internal/cli/people"
	"github.com/haggle/haggle/internal/play/guest"
	"github.com/haggle/haggle/internal/plumbing/suggest"
	"github.com/haggle/haggle/prompt"
)

// Overrides are the flags that change how a file is read.
type Overrides struct {
	// Model and BaseURL replace those under "both".
	Model, BaseURL string
	Wording        *prompt.Wording
	Seed           *uint64
	// Listings replaces the scenarios. With it, or with OwnSample, the caller samples them.
	Listings  *dataset.ListingFile
	OwnSample bool
}

// Study is a design, and where its models are.
type Study struct {
	experiment.Design
	Servers map[string]models.Server
	// Agents has the URLs of the agents that play.
	Agents []string
	// HasPlayers says that it is a tournament, whose scenarios are to be given limits.
	HasPlayers bool
	// People has the settings for serving it.
	People people.Settings

	path  string
	lines map[string]int // of each condition
}

// Locate adds the file and the line to an error in one of the conditions.
func (s Study) Locate(err error) error {
	var fault interface{ Condition() string }
	if errors.As(err, &fault) && s.lines[fault.Condition()] > 0 {
		return fmt.Errorf("%s: %w", s.path, &lineError{s.lines[fault.Condition()], err})
	}
	return err
}

type reader struct {
	Study
	overrides Overrides
	dir       string
	files     load.Files
	examples  map[exampleSource][]dataset.Example
	// seats has the index of each side, by its role and by the name of its party.
	seats map[string]int
	// textSize counts the instructions and examples of all conditions so far.
	textSize int
	// stoodIn says that some side's prompt went unused, for want of a model.
	stoodIn bool
	// skippedRounds says that some critic had only a stand-in to advise.
	skippedRounds bool
	// shapesExamples says that some side has a key about examples.
	shapesExamples bool
}

// Load reads a study file. Paths in it are relative to the file.
func Load(path string, overrides Overrides, files load.Files) (Study, error) {
	source, err := files.Text(path, load.SmallText)
	if err != nil {
		return Study{}, err
	}
	return Read(path, source, overrides, files)
}

// Read is [Load] for a file's text.
func Read(path, source string, overrides Overrides, files load.Files) (Study, error) {
	r := reader{overrides: overrides, dir: filepath.Dir(path), files: files}
	r.examples = map[exampleSource][]dataset.Example{}
	r.path, r.Servers, r.seats = path, map[string]models.Server{}, map[string]int{"seller": 0, "buyer": 1}
	r.Design = experiment.Design{Name: "study", Seed: 1, Repeats: 1, MaxTurns: 20}
	r.Prices = map[string]experiment.TokenPrice{}
	root, err := parse(source)
	if err == nil {
		err = r.read(root)
	}
	if err != nil {
		return Study{}, fmt.Errorf("%s: %w", path, err)
	}
	if r.stoodIn {
		files.Warn("no model is named, so scripted stand-ins play; they ignore instructions and examples (add --model)")
	}
	if r.skippedRounds {
		files.Warn("a scripted stand-in takes no advice, so only the first round is played (add --model)")
	}
	if r.shapesExamples && len(r.examples) == 0 {
		files.Warn(`no side has "shots", so no example is shown`)
	}
	return r.Study, nil
}

func (r *reader) read(root *yaml.Node) error {
	// The games come first, since their parties' names are keys.
	games, err := r.readGames(valueOf("games", root))
	if err != nil {
		return err
	}
	var wording, scenarios, labeler, conditions, players, withoutModel *yaml.Node
	var layers layer
	top := keys{
		"name": text(&r.Name), "seed": whole(&r.Seed, 0, math.MaxUint64), "repeats": whole(&r.Repeats, 1, 1_000_000),
		"max_turns": whole(&r.MaxTurns, 2, 1000), "opening": flag(&r.Opening), "survey": flag(&r.Survey),
		"wording": keep(&wording), "scenarios": keep(&scenarios), "games": skip, "labeler": keep(&labeler),
		"conditions": keep(&conditions), "without_model": keep(&withoutModel), "players": keep(&players),
		"kind": r.readKind, "tables": r.readTables, "questionnaire": r.readQuestionnaire, "primary": skip,
		"people": skip,
	}
	top = r.withLayer(top, &layers)
	delete(top, "fork")
	if err := top.read(root); err != nil {
		return err
	}
	r.Seed = *cmp.Or(r.overrides.Seed, &r.Seed)
	if err := r.readWording(wording); err != nil {
		return err
	}
	if games == nil {
		err = r.readScenarios(scenarios)
	} else if priced := cmp.Or(scenarios, labeler); priced != nil {
		err = at(priced, errors.New(`a study with "games" takes no "scenarios" or "labeler"`))
	} else if !r.overrides.OwnSample {
		r.Scenarios, err = r.files.Sample(r.Scenarios, games.sample, r.Seed)
		err = at(games.place, err)
	}
	if err != nil {
		return err
	}
	shared, err := r.sharedCondition(layers)
	if err != nil {
		return err
	}
	if err := r.readConditions(conditions, shared); err != nil {
		return err
	}
	if err := r.readPlayers(players, shared); err != nil {
		return err
	}
	if err := r.readWithoutModel(withoutModel, shared); err != nil {
		return err
	}
	if len(r.Conditions) == 0 {
		return at(cmp.Or(conditions, root), errors.New(`a study needs "conditions", a list in which each has a "name"`))
	}
	if err := r.readPeople(valueOf("people", root)); err != nil {
		return err
	}
	hasPeople := slices.ContainsFunc(r.Conditions, hasPerson)
	if hasPeople {
		r.Kind = guest.Study
	}
	isImplied := (r.Questionnaire != nil || hasPeople) && valueOf("survey", root) == nil
	r.Survey = (r.Survey || isImplied) && (len(r.Models()) > 0 || hasPeople)
	if !r.Survey {
		r.Questionnaire = nil
	}
	if games == nil {
		err = r.readLabeler(labeler, shared.sides)
	}
	hasOtherConditions := withoutModel != nil && len(r.Models()) == 0
	if primary := valueOf("primary", root); err == nil && primary != nil && !hasOtherConditions {
		err = at(primary, r.readPrimary(primary))
	}
	return err
}

// readPrimary takes a measure's name, or a mapping that may have the comparisons too.
func (r *reader) readPrimary(n *yaml.Node) error {
	read := text(&r.Primary.Measure)
	if n.Kind == yaml.MappingNode {
		read = keys{"measure": read, "compare": textList(&r.Primary.Compare)}.read
	}
	if err := read(n); err != nil {
		return err
	}
	return report.CheckPrimary(r.Design)
}

func (r *reader) readKind(n *yaml.Node) error {
	var kind string
	err := oneOf(&kind, "kind", "plain", "anchoring", "midpoint", "tournament")(n)
	r.Kind = experiment.Kind(kind)
	return err
}

func (r *reader) readTables(list *yaml.Node) error {
	for _, n := range items(list) {
		var id string
		if err := text(&id)(n); err != nil {
			return err
		}
		if err := report.CheckTables([]string{id}); err != nil {
			return at(n, err)
		}
		r.Tables = append(r.Tables, id)
	}
	return nil
}

// sharedCondition returns what every condition starts from.
func (r *reader) sharedCondition(l layer) (c condition, err error) {
	c, err = r.apply(c, layer{setup: l.setup, both: l.both})
	if err != nil {
		return c, err
	}
	if o, seller := r.overrides, &c.sides[0]; o.Model != "" {
		if o.Model != seller.name {
			seller.switchTo(o.Model, &yaml.Node{})
		}
		seller.baseURL = cmp.Or(o.BaseURL, seller.baseURL)
		c.sides[1].player = seller.player
		// The model must have its plain name, which --base-url and --price go by.
		if _, err := r.register(seller.server); err != nil {
			return c, errors.Unwrap(err)
		}
	}
	return r.apply(c, layer{each: l.each})
}

// readWithoutModel swaps in the conditions meant for a run with no model. They
// are checked either way.
func (r *reader) readWithoutModel(n *yaml.Node, shared condition) error {
	var conditions *yaml.Node
	other := *r
	other.Conditions, other.stoodIn, other.skippedRounds = nil, false, false
	err := keys{"repeats": whole(&other.Repeats, 1, 1_000_000), "conditions": keep(&conditions)}.read(n)
	if err == nil {
		err = other.readConditions(conditions, shared)
	}
	if err == nil && len(r.Models())+len(r.Agents) == 0 {
		r.Repeats = other.Repeats
		if conditions != nil {
			r.Conditions, r.lines = other.Conditions, other.lines
			r.stoodIn, r.skippedRounds = other.stoodIn, other.skippedRounds
		}
	}
	return err
}

func (r *reader) readWording(n *yaml.Node) (err error) {
	if r.overrides.Wording != nil || n == nil {
		r.Wording = *cmp.Or(r.overrides.Wording, &r.Wording)
		return nil
	}
	r.Wording, err = r.wordingOver(r.Wording, n)
	return err
}

func (r *reader) readLabeler(n *yaml.Node, shared sides) error {
	var kind string
	side := shared[0]
	if side.server == (server{}) {
		side = shared[1]
	}
	p := player{server: side.server, sampling: experiment.AutoLabeler("").Sampling}
	// The sides' own model is asked as they ask it. Another may not take those settings.
	if model := valueOf("model", n); model == nil || model.Value == side.name {
		s := side.sampling
		p.sampling.ReasoningEffort, p.sampling.ServiceTier = s.ReasoningEffort, s.ServiceTier
		p.sampling.ExtraBody = s.ExtraBody
	}
	known := p.keys()
	known["kind"] = oneOf(&kind, "labeler", "rules", "model", "auto")
	var err error
	if n != nil && n.Kind == yaml.ScalarNode && !isNull(n) {
		err = known.readOne(n, "kind", n)
	} else {
		err = p.read(known, n)
	}
	playing := r.Models()
	readsAgents := len(r.Agents) > 0 && p.name != ""
	switch {
	case err != nil || kind == "rules":
		return err
	case len(playing) == 0 && !readsAgents && len(r.Agents) > 0 && kind != "":
		return at(n, fmt.Errorf("the %s labeler needs a model; name one, or use the rules", kind))
	case len(playing) == 0 && !readsAgents:
		return nil
	case p.name == "":
		p.server = server{name: r.Servers[playing[0]].Model, baseURL: r.Servers[playing[0]].BaseURL}
	}
	r.Labeler = experiment.Labeler{Kind: cmp.Or(kind, "auto"), Sampling: p.sampling}
	r.Labeler.Model, err = r.register(p.server)
	return err
}

// existing returns where a path in the file points, or an error that names the nearest file.
func (r *reader) existing(name string) (string, error) {
	path := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.dir, path)
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir() && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is neither a file nor a folder", path)
	case err == nil:
		return path, nil
	}
	var neighbours []string
	entries, _ := os.ReadDir(filepath.Dir(path)) // with none, nothing is suggested
	for _, entry := range entries {
		neighbours = append(neighbours, entry.Name())
	}
	if len(neighbours) == 0 {
		return "", err
	}
	return "", fmt.Errorf("there is no %s; did you mean %q?", path, suggest.Nearest(filepath.Base(path), neighbours))
}
