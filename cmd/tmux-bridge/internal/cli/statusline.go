package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"tmux-bridge/engine"
)

// A Wait is something that a script has been waiting for since some time.
type Wait struct {
	What  string // "" while the script itself uses the terminal
	Since time.Time
}

func (w *Wait) String() string {
	return fmt.Sprintf("waiting %s for %s", time.Since(w.Since).Round(time.Second), w.What)
}

// A statusLine shows on the terminal what a script has been waiting for, after 1 second.
type statusLine struct {
	sync.Mutex
	waits   []*Wait // oldest first
	showing bool
	midLine bool // the script's own output has not ended its line
	ticking sync.Once
}

// showWaits adds a status line if stderr is a terminal.
func (a *App) showWaits() {
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return
	}
	s := &statusLine{}
	a.onWait, a.Stderr = s.begin, statusWriter{os.Stderr, s}
	if term.IsTerminal(int(os.Stdout.Fd())) {
		a.Stdout = statusWriter{os.Stdout, s}
	}
}

func (s *statusLine) begin(what string) (done func()) {
	s.Lock()
	defer s.Unlock()
	wait := &Wait{what, time.Now()}
	if s.waits = append(s.waits, wait); what == "" {
		s.erase()
	}
	s.ticking.Do(func() { go s.tick() })
	return func() {
		s.Lock()
		defer s.Unlock()
		i := slices.Index(s.waits, wait)
		if s.waits = slices.Delete(s.waits, i, i+1); i == 0 {
			s.erase()
		}
	}
}

func (s *statusLine) tick() {
	for range time.Tick(time.Second) {
		s.Lock()
		s.draw()
		s.Unlock()
	}
}

func (s *statusLine) draw() {
	if len(s.waits) == 0 || s.midLine || time.Since(s.waits[0].Since) < time.Second ||
		slices.ContainsFunc(s.waits, func(w *Wait) bool { return w.What == "" }) {
		return
	}
	text := s.waits[0].String()
	if more := len(s.waits) - 1; more > 0 {
		text += fmt.Sprintf(", and %d more", more)
	}
	// With wrapping off, a long line cannot scroll the screen.
	_, _ = io.WriteString(os.Stderr, "\r\x1b[K\x1b[?7l\x1b[2m"+strings.Join(strings.Fields(engine.Printable(text)), " ")+"\x1b[0m\x1b[?7h")
	s.showing = true
}

func (s *statusLine) erase() {
	if s.showing {
		_, _ = io.WriteString(os.Stderr, "\r\x1b[K")
		s.showing = false
	}
}

// A statusWriter erases the status line before it writes to the terminal.
type statusWriter struct {
	file *os.File
	line *statusLine
}

func (w statusWriter) Fd() uintptr { return w.file.Fd() }

// Unwrap gives a child process the terminal itself.
func (w statusWriter) Unwrap() io.Writer { return w.file }

func (w statusWriter) Write(p []byte) (int, error) {
	w.line.Lock()
	defer w.line.Unlock()
	if w.line.erase(); len(p) > 0 {
		w.line.midLine = p[len(p)-1] != '\n'
	}
	return w.file.Write(p)
}
