// Package tmuxtest gives a test a real tmux server of its own.
package tmuxtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A Server has no configuration, a scratch home, and no session at first.
type Server struct {
	Home, Socket string
	// Env is the whole environment for a program that should use this server.
	Env []string

	t testing.TB
}

// New starts the tmux that is on PATH, and stops it when the test ends.
func New(t testing.TB) *Server {
	t.Helper()
	// A socket's path must be short, so t.TempDir will not do.
	home, err := os.MkdirTemp("", "tb")
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Home: home, Socket: filepath.Join(home, "socket"), t: t}
	s.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMUX_TMPDIR=" + home, "TMPDIR=" + home, "TMUX_BRIDGE_SOCKET=" + s.Socket,
		"SHELL=/bin/sh", "TERM=xterm", "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0",
	}
	t.Cleanup(func() {
		_, _ = s.Try("kill-server")
		// What the server ran may still be writing its last files.
		for start := time.Now(); os.RemoveAll(home) != nil && time.Since(start) < 5*time.Second; {
			time.Sleep(20 * time.Millisecond)
		}
	})
	s.Start()
	return s
}

// Start starts the server, as after kill-server.
func (s *Server) Start() {
	s.t.Helper()
	Eventually(s.t, "tmux to start", func() bool {
		output, err := s.Try("start-server", ";", "set-option", "-g", "exit-empty", "off")
		if err != nil && !strings.Contains(output, "server exited") {
			s.t.Fatalf("cannot start tmux: %v: %s", err, output)
		}
		return err == nil
	})
}

// Try runs a tmux client and returns its output, without the last newline.
func (s *Server) Try(args ...string) (string, error) {
	client := exec.Command("tmux", append([]string{"-u", "-f", "/dev/null", "-S", s.Socket}, args...)...)
	client.Env, client.Dir = s.Env, s.Home
	output, err := client.CombinedOutput()
	return strings.TrimSuffix(string(output), "\n"), err
}

// Tmux is Try for a command that must succeed.
func (s *Server) Tmux(args ...string) string {
	s.t.Helper()
	output, err := s.Try(args...)
	if err != nil {
		s.t.Fatalf("tmux %q: %v: %s", args, err, output)
	}
	return output
}

// Pane runs a shell command in a new 80x24 window of the session "main", gives the
// pane a label unless that is empty, and returns its id.
func (s *Server) Pane(label, command string) string {
	s.t.Helper()
	create := []string{"new-window", "-t", "=main:"}
	if _, err := s.Try("has-session", "-t", "=main"); err != nil {
		create = []string{"new-session", "-s", "main", "-x", "80", "-y", "24"}
	}
	id, height, _ := strings.Cut(s.Tmux(append(create, "-d", "-P", "-F", "#{pane_id} #{pane_height}", command)...), " ")
	if height != "24" { // tmux 3.2 keeps a row for the status line.
		s.Tmux("resize-window", "-t", id, "-x", "80", "-y", "24", ";", "set-option", "-wu", "-t", id, "window-size")
	}
	if label != "" {
		s.Tmux("set-option", "-p", "-t", id, "@name", label)
	}
	return id
}

// Bash is a Pane with an interactive bash that shows the prompt "$ ".
func (s *Server) Bash(label string) string {
	s.t.Helper()
	id := s.Pane(label, "PS1='$ ' exec bash --norc --noprofile")
	s.Await(id, "$")
	return id
}

// Screen returns a pane's history and screen.
func (s *Server) Screen(pane string) string {
	s.t.Helper()
	return s.Tmux("capture-pane", "-p", "-J", "-S", "-", "-t", pane)
}

// Await waits until a pane shows the text.
func (s *Server) Await(pane, text string) {
	s.t.Helper()
	var screen string
	if !poll(func() bool {
		screen = s.Screen(pane)
		// tmux 3.2 pads the lines.
		return strings.Contains(screen, text) || strings.Contains(regexp.MustCompile(` +\n`).ReplaceAllString(screen, "\n"), text)
	}) {
		s.t.Fatalf("pane %s never showed %q:\n%s", pane, text, strings.TrimSpace(screen))
	}
}

// A Recorder is a pane that stores every byte that it is given.
type Recorder struct {
	ID     string
	server *Server
	file   string
	marks  int
}

// Recorder starts one. setUp is shell code that runs once its terminal is raw.
func (s *Server) Recorder(label, setUp string) *Recorder {
	s.t.Helper()
	file, err := os.CreateTemp(s.Home, "bytes")
	if err != nil {
		s.t.Fatal(err)
	}
	_ = file.Close()
	id := s.Pane(label, "stty raw -echo\n"+setUp+"\nprintf recording; exec cat >>"+file.Name())
	s.Await(id, "recording")
	return &Recorder{ID: id, server: s, file: file.Name()}
}

// BracketedPaste is the set-up of a Recorder that asks for pastes to be marked.
const BracketedPaste = `printf '\033[?2004h'`

// Take returns what has arrived since the last Take. It sends a mark of its own
// and waits for that, so "" proves that nothing was sent.
func (r *Recorder) Take() string {
	r.server.t.Helper()
	mark := func() string { return "<take " + strconv.Itoa(r.marks) + ">\n" }
	previous := mark()
	r.marks++
	r.server.Tmux("set-buffer", "-b", "take", mark(), ";", "paste-buffer", "-d", "-r", "-b", "take", "-t", r.ID)
	var all string
	Eventually(r.server.t, "the recorder's input", func() bool {
		data, _ := os.ReadFile(r.file)
		var found bool
		all, _, found = strings.Cut(string(data), mark())
		return found
	})
	if _, after, found := strings.Cut(all, previous); found {
		return after
	}
	return all
}

// Eventually waits for a condition, for long enough on a busy machine.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	if !poll(condition) {
		t.Fatalf("timed out waiting for %s", what)
	}
}

func poll(condition func() bool) bool {
	for start, pause := time.Now(), time.Millisecond; !condition(); pause = min(2*pause, 50*time.Millisecond) {
		if time.Since(start) > time.Minute {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
