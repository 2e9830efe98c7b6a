// Package studies holds the study files that "haggle init" prints.
package studies

import "embed"

// Files has one NAME.yaml for each study.
//
//go:embed *.yaml
var Files embed.FS
