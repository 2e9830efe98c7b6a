package dataset_test

import (
	"github.com/haggle/haggle/dataset"
	"github.com/haggle/haggle/dataset/scenario"
)

// Programs name these types through either package, so each pair must be one type.
var (
	_ *dataset.Scenario = (*scenario.Scenario)(nil)
	_ *dataset.Example  = (*scenario.Example)(nil)
	_ *dataset.Line     = (*scenario.Line)(nil)
)
