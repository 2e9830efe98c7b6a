package report

// NewUnchecked is [New] for a design that the runner need not be able to play.
func NewUnchecked(runs ...Run) (*Report, error) { return build(Options{}, runs) }
