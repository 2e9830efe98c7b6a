// Package metrics is the home of haggle's measures. Each is a plain function on
// plain values, in a package that can be used alone:
//
//   - metrics/utility: what a price is worth to each side
//   - metrics/satisfaction: the 16-item survey's scores
//   - metrics/zopa: how close deals come to the midpoint of the zone
//   - metrics/pareto: joint gain and the Pareto frontier, over several issues
//   - metrics/concession: the shape of one side's offers, and its rigidity
//   - metrics/stats: intervals, paired tests, correlation and reliability
//
// The first four use only the standard library, and the last two gonum.
// Prices are float64 in any one unit. Where a measure is undefined, as with no
// data, the result is an error and never NaN.
package metrics
