//go:build agents

package rig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// agents are the CLIs that a Rig can start.
var agents = []string{"claude", "codex", "gemini", "opencode"}

// ready is a pattern for what each CLI shows once it takes input.
var ready = map[string]string{
	"claude": `mode on|for shortcuts`, "codex": `(default|low|medium|high|ultra) · `, "gemini": `Type your message`, "opencode": `Ask anything`,
}

// A Rig is a tmux server and a mock model in a network namespace of their own.
type Rig struct {
	Socket  string
	Project string // the folder in which panes start
	Home    string
	Bridge  string // tmux-bridge, which is on the panes' PATH

	state string
	t     *testing.T
}

// New starts a Rig whose one pane, %0, has a shell, and stops it when the test ends.
// Settings such as "RIG_TRUST=0" go to up.sh.
func New(t *testing.T, settings ...string) *Rig {
	t.Helper()
	started[t.Name()] = true
	folder := must(os.MkdirTemp("", "rig")) // t.TempDir is too long for a socket
	socket := filepath.Join(folder, "s")
	state := socket + ".rig"
	r := &Rig{Socket: socket, Project: state + "/demo", Home: state + "/home", Bridge: state + "/bin/tmux-bridge", state: state, t: t}
	t.Cleanup(func() {
		if t.Failed() {
			r.describePanes()
		}
		if out, err := exec.Command(scripts+"/down.sh", socket).CombinedOutput(); err != nil {
			t.Errorf("down.sh: %v\n%s", err, out)
		}
		_ = os.RemoveAll(folder)
	})
	up := exec.Command(scripts+"/up.sh", socket)
	up.Env = append(append(os.Environ(), "RIG_BIN="+installed+"/node_modules/.bin"), settings...)
	r.must(up)
	for _, program := range []string{"tmux-bridge", "standin"} {
		r.check(os.Link(filepath.Join(built, program), filepath.Join(state, "bin", program)))
	}
	return r
}

// useRelease installs a release such as claude-2.1.290, and returns the setting that makes a Rig use it.
func useRelease(t *testing.T, release string) string {
	t.Helper()
	if out, err := exec.Command(repository+"/.ci/need-agents", installed, release).CombinedOutput(); err != nil {
		t.Fatalf("need-agents: %v\n%s", err, out)
	}
	return fmt.Sprintf("RIG_BIN=%[1]s/%[2]s/node_modules/.bin:%[1]s/node_modules/.bin", installed, release)
}

// describePanes logs the status, the end of the mock's log and every screen. If $RIG_KEEP names a
// folder, it saves the screens there in the form of scripts/internal/agent/testdata/screens.
func (r *Rig) describePanes() {
	output := func(cmd *exec.Cmd) string { out, _ := cmd.CombinedOutput(); return string(out) }
	r.t.Logf("status --explain:\n%s", output(r.Command("status", "--explain")))
	heard := r.heard()
	r.t.Logf("the model last heard:\n%s", heard[max(len(heard)-1000, 0):])
	panes, _ := r.tmux("list-panes", "-a", "-F", "#{pane_id}").Output()
	for pane := range strings.FieldsSeq(string(panes)) {
		if screen := strings.TrimRight(output(r.tmux("capture-pane", "-p", "-t", pane)), "\n"); screen != "$" {
			r.t.Logf("pane %s:\n%s", pane, screen)
			if folder := os.Getenv("RIG_KEEP"); folder != "" {
				r.saveScreen(pane, folder)
			}
		}
	}
}

func (r *Rig) saveScreen(pane, folder string) {
	name := strings.ReplaceAll(r.t.Name(), "/", "-") + "-" + pane[1:]
	facts := r.Format(pane, "#{pane_width}\t#{pane_height}\t#{cursor_x}\t#{cursor_y}\t#{cursor_flag}\t#{alternate_on}\t#{pane_title}")
	r.write(filepath.Join(folder, name+".ansi"), r.Tmux("capture-pane", "-p", "-e", "-t", pane)+"\n")
	r.write(folder+"/index.tsv", r.file(folder+"/index.tsv")+name+"\t?\t"+facts+"\n")
}

func (r *Rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *Rig) must(cmd *exec.Cmd) string {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("%.300q: %v\n%s%s", cmd.Args[1:], err, out, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n")
}

func (r *Rig) expect(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Fatalf("no %q in:\n%.3000s", part, text)
		}
	}
}

// file returns a file's text, or nothing if it is absent.
func (r *Rig) file(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func (r *Rig) write(path, text string) string {
	r.t.Helper()
	r.check(os.MkdirAll(filepath.Dir(path), 0o700))
	r.check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// made says whether the project has a file of this name.
func (r *Rig) made(name string) bool {
	_, err := os.Stat(filepath.Join(r.Project, name))
	return err == nil
}

// Open runs a shell line in a new window, which the terminal then shows, and returns its pane at once.
func (r *Rig) Open(line string, width, height int) (pane string) {
	r.t.Helper()
	pane = r.Tmux("new-window", "-P", "-F", "#{pane_id}")
	r.Resize(pane, width, height)
	r.Keys(pane, "clear; "+line, "Enter")
	return pane
}

// Start runs a CLI at 120x40 and waits until it takes input. The arguments are shell words.
func (r *Rig) Start(agent string, args ...string) (pane string) {
	r.t.Helper()
	pane = r.Open(agent+" "+strings.Join(args, " "), 120, 40)
	r.WaitMatch(pane, ready[agent])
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
	return r.must(r.tmux(args...))
}

func (r *Rig) tmux(args ...string) *exec.Cmd {
	return r.command(r.state+"/bin/tmux", append([]string{"-u", "-S", r.Socket}, args...)...)
}

// Command returns a call of tmux-bridge from outside tmux, with the rig's HOME and server.
func (r *Rig) Command(args ...string) *exec.Cmd { return r.command(r.Bridge, args...) }

// Run runs a Command that must succeed, and returns its output.
func (r *Rig) Run(args ...string) string {
	r.t.Helper()
	return r.must(r.Command(args...))
}

func (r *Rig) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = r.Project
	cmd.Env = []string{"PATH=" + r.state + "/bin:" + os.Getenv("PATH"), "HOME=" + r.Home, "LANG=C.UTF-8", "TMUX_BRIDGE_SOCKET=" + r.Socket}
	return cmd
}

// Keys presses keys in a pane, as tmux's send-keys names them.
func (r *Rig) Keys(pane string, keys ...string) {
	r.t.Helper()
	r.Tmux(append([]string{"send-keys", "-t", pane}, keys...)...)
}

// Format expands a tmux format for a pane.
func (r *Rig) Format(pane, format string) string {
	r.t.Helper()
	return r.Tmux("display", "-p", "-t", pane, format)
}

// Screen returns what a pane shows.
func (r *Rig) Screen(pane string) string {
	r.t.Helper()
	return r.Tmux("capture-pane", "-p", "-t", pane)
}

func (r *Rig) shows(pane, pattern string) bool {
	r.t.Helper()
	return regexp.MustCompile(pattern).MatchString(r.Screen(pane))
}

// WaitMatch waits until a pane shows what a regular expression matches.
func (r *Rig) WaitMatch(pane, pattern string) {
	r.t.Helper()
	r.Wait(fmt.Sprintf("%#q in %s", pattern, pane), func() bool { return r.shows(pane, pattern) })
}

// Wait waits until done, or fails the test.
func (r *Rig) Wait(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(must(time.ParseDuration(stepSeconds + "s"))); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("timed out waiting for %s", what)
		}
	}
}
