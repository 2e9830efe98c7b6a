// Package version says which haggle this is.
package version

import "runtime/debug"

const (
	module  = "github.com/haggle/haggle"
	release = "v0.1.0"
)

// String returns the module's version as the Go tool recorded it, which for a
// build from a clone names the commit. Failing that, it returns the release.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Replace == nil && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return release
}
