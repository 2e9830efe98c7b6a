package visitor

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"
)

// StartServer starts a command that prints its address as its first line, and returns that address.
// The server is killed when the test ends.
func StartServer(t testing.TB, cmd *exec.Cmd) string {
	cmd.Stdout = nil
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() }) // it may have ended already
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("the server printed no address: %v\n%v", cmd.Wait(), cmd.Stderr)
	}
	return strings.TrimSpace(line)
}
