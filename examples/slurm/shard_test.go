package slurm_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// These run one task with no Slurm. Stand-ins take the place of the server, of curl and of haggle.
func TestATaskStartsOrFailsWithTheCause(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	const curl = `[ -s "$DIR/seed" ] || exit 7; if grep -q "Bearer right"; then printf %s "$STATUS"; else printf 401; fi`
	seeds := map[string]bool{}
	for job, c := range map[string]struct{ key, status, want string }{
		"11": {"right", "200", "played"},
		"12": {"wrong", "200", "refused the key in HAGGLE_API_KEY"},
		"13": {"right", "503", "not ready in 3 s"},
	} {
		dir := t.TempDir()
		for name, script := range map[string]string{"serve": `echo "$3" >"$DIR/seed"; exec sleep 60`, "curl": curl, "haggle": "echo played"} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		task := exec.CommandContext(t.Context(), "bash", "shard.sbatch", dir, "2", "anchoring")
		task.Env = append(os.Environ(), "PATH="+dir+":"+os.Getenv("PATH"), "DIR="+dir, "HAGGLE=haggle", "SERVE=serve", "MODEL=m",
			"SLURM_JOB_ID="+job, "SLURM_ARRAY_TASK_ID=1", "HAGGLE_API_KEY="+c.key, "STATUS="+c.status)
		if c.status != "200" {
			task.Env = append(task.Env, "SERVE_TIMEOUT=3")
		}
		out, err := task.CombinedOutput()
		seed, _ := os.ReadFile(filepath.Join(dir, "seed"))
		if !strings.Contains(string(out), c.want) || (err == nil) != (c.want == "played") || seeds[string(seed)] {
			t.Errorf("%+v with the seed %s: %v\n%s", c, seed, err, out)
		}
		seeds[string(seed)] = true
	}
}
