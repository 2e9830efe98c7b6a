package gym

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/haggle/haggle/agent"
	"github.com/haggle/haggle/dialogue"
	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/internal/analysis/scorecard"
	"github.com/haggle/haggle/internal/analysis/sides"
	"github.com/haggle/haggle/internal/play/bench"
	"github.com/haggle/haggle/internal/play/guest"
)

// BenchLike returns a study of the benchmark's kind of game, over items that the benchmark does not have.
// Its conditions have the counterpart in each role, and each game draws its own prices.
func BenchLike() experiment.Design {
	d := experiment.Design{Name: "training", Seed: 1, MaxTurns: bench.MaxTurns, Wording: scorecard.Wording()}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, item := range bench.TrainingItems {
		d.Scenarios = append(d.Scenarios, bench.Draw(rng, item))
	}
	counterpart := scorecard.Counterpart()
	d.Conditions = []experiment.Condition{{Name: bench.Opponent, Seller: counterpart, Buyer: counterpart}}
	return d
}

// Design returns a study as it is served. The trainee takes each of the roles in each of its conditions,
// against whoever the study has there. If opponents are given, they take that place in its first condition.
func Design(study experiment.Design, roles []dialogue.Role, opponents []experiment.Side) (experiment.Design, error) {
	d := experiment.Design{
		Name: study.Name, Kind: guest.Training, Seed: study.Seed, Repeats: 1, MaxTurns: study.MaxTurns,
		Games: study.Games, Columns: study.Columns, Wording: study.Wording, Prices: study.Prices,
	}
	for _, s := range study.Scenarios {
		d.Scenarios = append(d.Scenarios, s.WithLimits())
	}
	follows := func(c experiment.Condition) bool { return c.Fork.From+c.Critic.After != "" }
	conditions := slices.DeleteFunc(slices.Clone(study.Conditions), follows)
	if len(conditions) == 0 {
		return d, errors.New("the study has no condition but forks and later rounds")
	}
	if len(opponents) > 0 {
		conditions = against(conditions[0], opponents)
	}
	for _, c := range conditions {
		for _, role := range roles {
			seated := seat(c, role, len(d.Games) == 0)
			if sides.Of(&seated, role.Other()).Agent != guest.Person {
				d.Conditions = append(d.Conditions, seated)
			}
		}
	}
	if len(d.Conditions) == 0 {
		return d, errors.New("a trainee cannot play a person; name its opponents with --opponent")
	}
	return d, nil
}

// against returns a condition for each opponent, who plays either role with that role's prices and knowledge.
func against(c experiment.Condition, opponents []experiment.Side) (all []experiment.Condition) {
	for _, opponent := range opponents {
		c.Name = opponent.Player()
		for _, side := range []*experiment.Side{&c.Seller, &c.Buyer} {
			*side = recast(*side, opponent)
		}
		all = append(all, c)
	}
	return all
}

// recast gives a side to another player. What the study tells that side stays.
func recast(side, player experiment.Side) experiment.Side {
	player.Instructions, player.Target, player.Limit = side.Instructions, side.Target, side.Limit
	player.KnowsTarget, player.KnowsLimit, player.DelayCost = side.KnowsTarget, side.KnowsLimit, side.DelayCost
	return player
}

// seat puts the trainee in a role. Over a price, a guard keeps an opponent that could be talked past its limit.
func seat(c experiment.Condition, role dialogue.Role, isPrice bool) experiment.Condition {
	c.Name, c.Opening, c.Factors, c.Check = c.Name+", trainee as "+string(role), nil, nil, ""
	trainee, opponent := sides.Of(&c, role), sides.Of(&c, role.Other())
	*trainee = recast(*trainee, experiment.Side{Agent: guest.Trainee})
	if opponent.Agent == bench.Opponent {
		c.First = role.Other()
		return c
	}
	trainee.Instructions = append(slices.Clip(trainee.Instructions), patienceWarning)
	opponent.Guard = isPrice && opponent.Strategy == ""
	if sides.IsModel(*opponent) {
		opponent.Moves = agent.Declared
	}
	return c
}
