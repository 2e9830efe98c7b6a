// Package haggle is a library for negotiation between language-model agents. This package
// holds no code. It is a tour of those that do, and "go doc NAME" shows any name in it.
//
// Most programs need only these:
//
//   - [github.com/haggle/haggle/agent] plays one side, or both.
//   - [github.com/haggle/haggle/dialogue] has the transcript, and money.
//   - [github.com/haggle/haggle/llm/provider] opens a model.
//   - [github.com/haggle/haggle/experiment] plays a study, and its package report makes the tables.
//
// Studies with people, the benchmark and training are commands, and have no Go API.
//
// # A negotiation
//
// A dialogue.Transcript is the public record, and a plain value. An
// agent.Agent is shown one, with its own private agent.Brief, and makes a move.
// agent.Negotiate plays two agents to the end. A label.Labeler reads free text
// as an offer, an acceptance or neither.
//
// agent.LLM is an agent that a model drives, and provider.Open gives it an
// llm.Model. strategy.Agent decides in code.
//
// # In front of customers
//
// agent.Chat takes a person's messages and adds the answer. Only a button, or a
// message that is wholly one act, binds the person. Give it an agent.Voice, in
// which a model only words a strategy's moves, or an agent.Guard round a model that decides.
//
// # An experiment
//
// An experiment.Design is conditions, scenarios and repeats, as plain data.
// anchoring.Design and midpoint.Design are the two papers'. An
// experiment.Runner plays one, in memory or into the file of store.OpenWriter,
// from which it resumes. report.New makes the tables, with no model.
//
// An agent or a labeler of your own is made from an experiment.Kit, or plays over
// HTTP as in package agent/remote. An experiment.Measure adds a number to the report.
//
// # Several issues
//
// A terms.Game has issues, and each party's private points. Design.WithGames plays
// such games in place of a price, and package metrics/pareto measures their deals.
// With no runner, put a game's Seat in each agent.Brief: an agent.LLM or a
// strategy.Trader then plays it, in agent.Negotiate or in an agent.Chat.
//
// # The equations
//
//   - Each side's utility, and the 3:4:3 limits that it is scored against: utility.Scale, utility.FromTargets.
//   - What an anchor costs the buyer: utility.Scale.Susceptibility.
//   - Satisfaction, from the 16 items: satisfaction.Aggregate.
//   - The midpoint rate and the RMSE: zopa.Zone.
//   - Concession curves and rigidity: concession.Fit.
//   - Concession by the clock: strategy.TimeDependent.
//   - Intervals and tests: package metrics/stats.
package haggle
