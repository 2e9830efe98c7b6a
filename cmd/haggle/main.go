// Haggle runs price negotiations between language models as resumable
// experiments, and reports on them. Run "haggle --help" for its commands.
package main

import "github.com/haggle/haggle/internal/cli/command"

func main() { command.Main() }
