// Package rig runs the real agent CLIs against a mock model, for tests with the
// build tag "agents". The CLIs are found in $RIG_BIN. See testdata/rig/README.md.
package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Agents are the CLIs that a Rig can start.
var Agents = []string{"claude", "codex", "gemini", "opencode"}

// ready is text that each CLI shows once it takes input.
var ready = map[string]string{
	"claude": "manual mode", "codex": "mock default", "gemini": "Type your message", "opencode": "Ask anything",
}

// A Rig is a tmux server and a mock model that only each other can reach.
type Rig struct {
	Socket  string
	Project string // the folder in which panes start
	Home    string
	Bridge  string // a fresh build of tmux-bridge, which is on the panes' PATH

	t testing.TB
}

// New starts a Rig whose one pane, %0, has a shell, and stops it when the test ends.
// Settings such as "RIG_TRUST=0" go to up.sh.
func New(t testing.TB, settings ...string) *Rig {
	t.Helper()
	folder, err := os.MkdirTemp("", "rig") // t.TempDir is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	socket := filepath.Join(folder, "s")
	state := socket + ".rig"
	r := &Rig{Socket: socket, Project: state + "/demo", Home: state + "/home", Bridge: state + "/bin/tmux-bridge", t: t}

	const program = "tmux-bridge/cmd/tmux-bridge"
	scripts := r.must(exec.Command("go", "list", "-f", "{{.Dir}}", program)) + "/testdata/rig/"
	t.Cleanup(func() {
		if out, err := exec.Command(scripts+"down.sh", socket).CombinedOutput(); err != nil {
			t.Errorf("down.sh: %v\n%s", err, out)
		}
		_ = os.RemoveAll(folder)
	})
	up := exec.Command(scripts+"up.sh", socket)
	up.Env = append(os.Environ(), settings...)
	r.must(up)
	r.must(exec.Command("go", "build", "-o", r.Bridge, program))
	return r
}

func (r *Rig) must(cmd *exec.Cmd) string {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%v: %v\n%s%s", cmd.Args, err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// Open starts a CLI under an interactive shell in a new 120x40 window, and
// returns its pane at once. The arguments are shell words.
func (r *Rig) Open(agent string, args ...string) (pane string) {
	r.t.Helper()
	pane = r.Tmux("new-window", "-d", "-P", "-F", "#{pane_id}")
	r.Resize(pane, 120, 40)
	r.Tmux("send-keys", "-t", pane, "clear; "+agent+" "+strings.Join(args, " "), "Enter")
	return pane
}

// Start is Open, and waits until the CLI takes input.
func (r *Rig) Start(agent string, args ...string) (pane string) {
	r.t.Helper()
	pane = r.Open(agent, args...)
	r.WaitText(pane, ready[agent])
	return pane
}

// Resize sets the size of a pane's window.
func (r *Rig) Resize(pane string, width, height int) {
	r.t.Helper()
	r.Tmux("resize-window", "-t", pane, "-x", fmt.Sprint(width), "-y", fmt.Sprint(height))
}

// Tmux runs a tmux command that must succeed, and returns its output.
func (r *Rig) Tmux(args ...string) string {
	r.t.Helper()
	return r.must(r.command("tmux", append([]string{"-u", "-S", r.Socket}, args...)))
}

// Command returns a call of tmux-bridge from outside tmux, with the rig's HOME and server.
func (r *Rig) Command(args ...string) *exec.Cmd { return r.command(r.Bridge, args) }

// Run runs a Command that must succeed, and returns its output.
func (r *Rig) Run(args ...string) string {
	r.t.Helper()
	return r.must(r.Command(args...))
}

func (r *Rig) command(program string, args []string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = r.Project
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.Home, "LANG=C.UTF-8", "TMUX_BRIDGE_SOCKET=" + r.Socket}
	return cmd
}

// Screen returns what a pane shows.
func (r *Rig) Screen(pane string) string {
	r.t.Helper()
	return r.Tmux("capture-pane", "-p", "-t", pane)
}

// WaitText waits until a pane shows text.
func (r *Rig) WaitText(pane, text string) {
	r.t.Helper()
	r.Wait(pane, fmt.Sprintf("%q", text), func() bool { return strings.Contains(r.Screen(pane), text) })
}

// Wait waits until done, or fails the test with the pane's screen.
func (r *Rig) Wait(pane, what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("timed out waiting for %s in %s:\n%s", what, pane, r.Screen(pane))
		}
	}
}

// A Request is a call that a CLI made to the model.
type Request struct {
	N    int
	Time float64
	API  string // messages (Claude), responses (Codex), gemini or chat (OpenCode)
	Turn bool   // false when the CLI only asks for a session title
	// User holds the user's texts since the model last spoke, and context that the CLI adds.
	User        []string
	ToolResults []any `json:"tool_results"`
}

// Requests returns the requests so far that were turns, oldest first.
func (r *Rig) Requests() []Request {
	r.t.Helper()
	log, err := os.ReadFile(r.Socket + ".rig/requests.jsonl")
	if err != nil {
		r.t.Fatal(err)
	}
	var requests []Request
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) {
		var request Request
		if err := json.Unmarshal(line, &request); err != nil {
			r.t.Fatal(err)
		}
		if request.Turn {
			requests = append(requests, request)
		}
	}
	return requests
}
