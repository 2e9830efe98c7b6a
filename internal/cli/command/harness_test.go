package command

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The test binary is also the command, so that tests see real exit codes and signals.
func TestMain(m *testing.M) {
	if os.Getenv("HAGGLE_TEST_AS_COMMAND") != "" {
		Main()
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// shell runs the command in a folder of its own.
type shell struct {
	*testing.T
	dir   string
	env   []string
	stdin string
}

func newShell(t *testing.T) *shell {
	t.Parallel()
	return &shell{T: t, dir: t.TempDir()}
}

func (s *shell) command(line string) (cmd *exec.Cmd, stdout, stderr *bytes.Buffer) {
	self, err := os.Executable()
	if err != nil {
		s.Fatal(err)
	}
	cmd, stdout, stderr = exec.CommandContext(s.Context(), self, strings.Fields(line)...), &bytes.Buffer{}, &bytes.Buffer{}
	// Only these variables: no test may find a real key.
	cmd.Env = append([]string{"HAGGLE_TEST_AS_COMMAND=1", "GORACE=atexit_sleep_ms=0", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")}, s.env...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.dir, strings.NewReader(s.stdin), stdout, stderr
	return cmd, stdout, stderr
}

// run returns the standard output of a command that must succeed.
func (s *shell) run(line string) string {
	s.Helper()
	stdout, _ := s.succeed(line)
	return stdout
}

// warnings returns its standard error instead.
func (s *shell) warnings(line string) string {
	s.Helper()
	_, stderr := s.succeed(line)
	return stderr
}

func (s *shell) succeed(line string) (string, string) {
	s.Helper()
	cmd, stdout, stderr := s.command(line)
	if err := cmd.Run(); err != nil {
		s.Fatalf("haggle %s: %v\n%s", line, err, stderr)
	}
	return stdout.String(), stderr.String()
}

// fails runs a command that must fail, saying each of wants.
func (s *shell) fails(line string, wants ...string) string {
	s.Helper()
	cmd, stdout, stderr := s.command(line)
	if cmd.Run() == nil {
		s.Errorf("haggle %s succeeded", line)
	}
	s.contains(stderr.String(), wants...)
	return stdout.String()
}

func (s *shell) contains(text string, wants ...string) {
	s.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			s.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
}

func (s *shell) write(name, text string) {
	path := filepath.Join(s.dir, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // WriteFile reports the failure
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s *shell) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.Fatal(err)
	}
	return string(data)
}

func decodeLines[T any](s *shell, text string) (values []T) {
	for line := range strings.Lines(text) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			s.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}
