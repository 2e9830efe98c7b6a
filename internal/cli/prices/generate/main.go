// Generate writes catalogue.json from the newest release of litellm, which it fetches with pip.
package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/haggle/haggle/internal/cli/prices"
)

var providers = []string{"openai", "anthropic", "gemini", "openrouter"}

func main() {
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	version, data, err := fetch()
	if err != nil {
		return err
	}
	entries, err := extract(data)
	if err != nil {
		return err
	}
	source := fmt.Sprintf("litellm %s (MIT, BerriAI), read on %s", version, time.Now().UTC().Format(time.DateOnly))
	// One model a line keeps an update's diff readable.
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry, err := json.Marshal(entries[name])
		if err != nil {
			return err
		}
		lines = append(lines, fmt.Sprintf("%q:%s", name, entry))
	}
	catalogue := fmt.Appendf(nil, "{\"source\":%q,\"models\":{\n%s\n}}\n", source, strings.Join(lines, ",\n"))
	return os.WriteFile("catalogue.json", catalogue, 0o666)
}

func fetch() (version string, catalogue []byte, err error) {
	dir, err := os.MkdirTemp("", "litellm")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	pip := exec.Command("python3", "-m", "pip", "download", "--no-deps", "--only-binary", ":all:",
		"--dest", dir, "litellm")
	if out, err := pip.CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("pip: %w\n%s", err, bytes.TrimSpace(out))
	}
	wheels, _ := filepath.Glob(filepath.Join(dir, "litellm-*.whl")) // the pattern is well formed
	if len(wheels) != 1 {
		return "", nil, errors.New("pip did not leave one wheel of litellm")
	}
	wheel, err := zip.OpenReader(wheels[0])
	if err != nil {
		return "", nil, err
	}
	defer wheel.Close()
	catalogue, err = fs.ReadFile(wheel, "litellm/model_prices_and_context_window_backup.json")
	return strings.Split(filepath.Base(wheels[0]), "-")[1], catalogue, err
}

// extract returns the chat models of haggle's providers, by PROVIDER:NAME.
func extract(data []byte) (map[string]prices.Entry, error) {
	all, err := prices.Parse("litellm's catalogue", data)
	entries := map[string]prices.Entry{}
	// In this order, "gemini/NAME" comes after a bare "gemini-NAME", and replaces it.
	for _, key := range slices.Sorted(maps.Keys(all.Models)) {
		var e struct {
			prices.Entry
			Mode string `json:"mode"`
		}
		if json.Unmarshal(all.Models[key], &e) != nil || e.Mode != "chat" || !slices.Contains(providers, e.Provider) {
			continue
		}
		// A zero there often means unknown, and would void a budget.
		if e.Input != nil && e.Output != nil && *e.Input > 0 && *e.Output > 0 {
			entries[e.Provider+":"+strings.TrimPrefix(key, e.Provider+"/")] = e.Entry
		}
	}
	return entries, err
}
