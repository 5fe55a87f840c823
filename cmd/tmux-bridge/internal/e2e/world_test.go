package e2e

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-bridge/tmux/tmuxtest"
)

// A world is a private tmux server, and a user outside it.
type world struct {
	*tmuxtest.Server
	t     *testing.T
	env   []string
	stdin string
}

// newWorld also makes the test parallel.
func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	dependOnSource()
	return &world{Server: tmuxtest.New(t), t: t}
}

// with returns the same world with more environment variables.
func (w *world) with(env ...string) *world {
	other := *w
	other.env = slices.Concat(w.env, env)
	return &other
}

// given returns the same world with this text on stdin.
func (w *world) given(stdin string) *world {
	other := *w
	other.stdin = stdin
	return &other
}

// write creates a file under the home folder and returns its path.
func (w *world) write(name, content string) string {
	w.t.Helper()
	path := filepath.Join(w.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		w.t.Fatal(err)
	}
	return path
}

// internal returns Lua that runs source as a test of the internal modules, which it may then require.
func (w *world) internal(source string) string {
	name := "scripts/internal/e2e/tests/" + rand.Text()
	w.write(".config/tmux-bridge/lib/"+name+".lua", source)
	return fmt.Sprintf("local _ = require(%q)", name)
}

// command returns a tmux-bridge that has not started.
func (w *world) command(args ...string) *exec.Cmd {
	c := exec.Command("tmux-bridge", args...)
	c.Env, c.Dir, c.Stdin = slices.Concat(w.Env, w.env), w.Home, strings.NewReader(w.stdin)
	return c
}

type result struct {
	stdout, stderr string
	code           int
}

// A running is a tmux-bridge process that has been started.
type running struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
	limit          *time.Timer
}

func (w *world) start(args ...string) *running {
	w.t.Helper()
	r := &running{Cmd: w.command(args...)}
	r.Stdout, r.Stderr = &r.stdout, &r.stderr
	if err := r.Start(); err != nil {
		w.t.Error(err)
		return r
	}
	r.limit = time.AfterFunc(20*time.Minute, func() { _ = r.Process.Kill() })
	w.t.Cleanup(func() { _ = r.Process.Kill() })
	return r
}

func (r *running) result() result {
	if _ = r.Wait(); r.limit != nil {
		r.limit.Stop()
	}
	return result{r.stdout.String(), r.stderr.String(), r.ProcessState.ExitCode()}
}

func (w *world) run(args ...string) result {
	w.t.Helper()
	return w.start(args...).result()
}

// ok runs a command that must succeed, and returns its output.
func (w *world) ok(args ...string) string {
	w.t.Helper()
	r := w.run(args...)
	if r.code != 0 {
		w.t.Fatalf("%.300q: exit %d\n%s%s", args, r.code, r.stdout, r.stderr)
	}
	return r.stdout
}

// fails runs a command that must exit 1 with this text on stderr, and returns its stderr.
func (w *world) fails(says string, args ...string) string {
	w.t.Helper()
	r := w.run(args...)
	if r.code != 1 || !strings.Contains(r.stderr, says) {
		w.t.Fatalf("%.300q: want exit 1 and %q, got exit %d\n%s%s", args, says, r.code, r.stdout, r.stderr)
	}
	return r.stderr
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %.2000q\nwant %.2000q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}
