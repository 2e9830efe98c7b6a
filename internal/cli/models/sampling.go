package models

import (
	"slices"

	"github.com/haggle/haggle/experiment"
	"github.com/haggle/haggle/llm"
)

// ChangeSampling visits the settings of each side that has a model, each critic's and the labeler's.
func ChangeSampling(d *experiment.Design, change func(model string, s *llm.Sampling)) {
	d.Conditions = slices.Clone(d.Conditions)
	for i := range d.Conditions {
		for _, side := range []*experiment.Side{&d.Conditions[i].Seller, &d.Conditions[i].Buyer} {
			if side.Model != "" {
				change(side.Model, &side.Sampling)
			}
		}
		if critic := &d.Conditions[i].Critic; critic.Model != "" {
			change(critic.Model, &critic.Sampling)
		}
	}
	if d.Labeler.Model != "" {
		change(d.Labeler.Model, &d.Labeler.Sampling)
	}
}
