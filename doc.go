// Package haggle is a library for price negotiation between language-model
// agents. This package holds no code; start with the one for your job.
//
//   - To put an agent in a program: agent, and agent/strategy or a model from llm/provider.
//   - To run an experiment: experiment, with the papers' designs in experiment/anchoring
//     and experiment/midpoint.
//   - To read offers from free text: dialogue/label.
//   - To score prices and surveys: the packages under metrics.
package haggle
