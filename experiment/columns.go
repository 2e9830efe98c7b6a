package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/haggle/haggle/dataset/scenario"
	"github.com/haggle/haggle/internal/core/placeholder"
)

// fillColumns puts a scenario's values in an instruction.
func (d *Design) fillColumns(instruction, scenarioID string) string {
	return placeholder.Fill(instruction, func(name string) (string, bool) {
		column, known := d.Columns[name]
		return column[scenarioID], known
	})
}

// columnsUsedBy returns the names of the columns that a condition's instructions use.
func (d *Design) columnsUsedBy(c *Condition) []string {
	used := map[string]bool{}
	for _, instruction := range slices.Concat(c.Seller.Instructions, c.Buyer.Instructions) {
		placeholder.Fill(instruction, func(name string) (string, bool) {
			_, known := d.Columns[name]
			if known {
				used[name] = true
			}
			return "", known
		})
	}
	return slices.Sorted(maps.Keys(used))
}

// usedColumns leaves out the values that no trial is told, which are no part of the design.
func (d *Design) usedColumns() (used scenario.Columns) {
	for i := 0; i < len(d.Conditions) && len(d.Columns) > 0; i++ {
		for _, name := range d.columnsUsedBy(&d.Conditions[i]) {
			for j := 0; j < len(d.Scenarios) && len(used[name]) < len(d.Scenarios); j++ {
				used.Set(name, d.Scenarios[j].ID, d.Columns[name][d.Scenarios[j].ID])
			}
		}
	}
	return used
}

func (d *Design) validateColumns(c *Condition) error {
	if len(d.Columns) == 0 {
		return nil
	}
	for _, name := range d.columnsUsedBy(c) {
		for _, s := range d.Scenarios {
			if strings.TrimSpace(d.Columns[name][s.ID]) == "" {
				return fmt.Errorf("an instruction uses $%s, which is blank for scenario %s; fill it in", name, s.ID)
			}
		}
	}
	return nil
}
