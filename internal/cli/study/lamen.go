package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/haggle/haggle/internal/cli/load"
	"github.com/haggle/haggle/terms"
)

// LAMEN (Davidson et al. 2024) has one file for a game's setting, and one for each issue.

// inFile reads the YAML file that a node names. An error has the line in both files.
func (r *reader) inFile(name *yaml.Node, read func(root *yaml.Node) error) error {
	var given string
	if err := text(&given)(name); err != nil {
		return err
	}
	path, err := r.existing(given)
	if err != nil {
		return at(name, err)
	}
	source, err := r.files.Text(path, load.SmallText)
	if err != nil {
		return at(name, err)
	}
	root, err := parse(source)
	if err == nil {
		err = at(root, read(root))
	}
	if err != nil {
		return &lineError{name.Line, fmt.Errorf("%s: %w", given, err)}
	}
	return nil
}

func skip(*yaml.Node) error { return nil }

func readLAMENGame(g *terms.Game, root *yaml.Node) error {
	if valueOf("parties", root) == nil {
		return errors.New(`a game's file has "parties"; name an issue's file under "issues"`)
	}
	return keys{
		"name": text(&g.Name), "description": text(&g.Setting),
		"sides": func(list *yaml.Node) error {
			return eachOfTwo(list, func(side int, n *yaml.Node) error { return text(&g.Parties[side].Brief)(n) })
		},
		"parties": func(list *yaml.Node) error {
			return eachOfTwo(list, func(side int, n *yaml.Node) error { return text(&g.Parties[side].Name)(n) })
		},
	}.read(root)
}

// readLAMENIssue takes a file's name, alone or with weights.
func (r *reader) readLAMENIssue(g *terms.Game, issue *scoredIssue, n *yaml.Node) error {
	issue.weights = &[2]float64{1, 1}
	file := n
	readWeight := func(side int, n *yaml.Node) error { return number(&issue.weights[side], 0, mostPoints)(n) }
	readWeights := func(weights *yaml.Node) error { return byParty(g, weights, readWeight) }
	if n.Kind != yaml.ScalarNode {
		if err := (keys{"file": keep(&file), "weights": readWeights}).read(n); err != nil {
			return err
		}
	}
	return r.inFile(file, issue.readLAMEN)
}

func (issue *scoredIssue) readLAMEN(root *yaml.Node) error {
	var payoffs, payoffLabels *yaml.Node
	// An issue's kind follows from its tables.
	if err := (keys{
		"name": text(&issue.Name), "issue_type": skip, "payoffs": keep(&payoffs), "payoff_labels": keep(&payoffLabels),
		"descriptions": func(list *yaml.Node) error {
			return eachOfTwo(list, func(side int, n *yaml.Node) error { return text(&issue.descriptions[side])(n) })
		},
	}).read(root); err != nil {
		return err
	}
	if payoffs == nil || payoffLabels == nil {
		return errors.New(`an issue's file needs "payoffs" and "payoff_labels"`)
	}
	var options [2][]string
	readLabels := func(side int, n *yaml.Node) error { return labels(&options[side])(unnested(n)) }
	if err := eachOfTwo(payoffLabels, readLabels); err != nil {
		return err
	}
	// Different labels may be shares from each seat, or one list in two orders. Either guess could swap the sides.
	issue.Options = options[0]
	if !slices.EqualFunc(options[0], options[1], strings.EqualFold) {
		err := errors.New(`the two sides' labels differ; give both the same, or write the issue with "units"`)
		return at(payoffLabels.Content[1], err)
	}
	return eachOfTwo(payoffs, func(side int, n *yaml.Node) (err error) {
		issue.points[side], err = pointsByOption(unnested(n), issue.Options)
		if err == nil && slices.Max(append(issue.points[side], 0)) == 0 {
			err = errors.New("the top payoff must be above 0")
		}
		return err
	})
}

// unnested reads "- - [1, 2]" as "- [1, 2]". The merger game's file of employees has that slip.
func unnested(list *yaml.Node) *yaml.Node {
	if list.Kind == yaml.SequenceNode && len(list.Content) == 1 && list.Content[0].Kind == yaml.SequenceNode {
		return list.Content[0]
	}
	return list
}

// applyWeights scores an option as 100 × its payoff over the top one × the issue's share of that party's weights.
func applyWeights(all []scoredIssue) {
	for side := range 2 {
		total := 0.0
		for _, issue := range all {
			total += cmp.Or(issue.weights, &[2]float64{})[side]
		}
		for _, issue := range all {
			if issue.weights == nil {
				continue
			}
			payoffs := issue.points[side]
			top := slices.Max(payoffs)
			for option, payoff := range payoffs {
				payoffs[option] = 100 * payoff * issue.weights[side] / (top * cmp.Or(total, 1))
			}
		}
	}
}
