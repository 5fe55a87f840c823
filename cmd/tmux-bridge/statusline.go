package main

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

// A statusLine says on the terminal what a long wait is waiting for.
type statusLine struct {
	sync.Mutex
	waits   []*pending // oldest first
	showing bool
	midLine bool // the script's own output has not ended its line
	ticking bool
}

type pending struct {
	what  string
	since time.Time
}

// showWaits adds a status line if stderr is a terminal.
func (a *app) showWaits() {
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return
	}
	s := &statusLine{}
	a.onWait, a.stderr = s.begin, aroundStatus{os.Stderr, s}
	if term.IsTerminal(int(os.Stdout.Fd())) {
		a.stdout = aroundStatus{os.Stdout, s}
	}
}

func (s *statusLine) begin(what string) (done func()) {
	s.Lock()
	defer s.Unlock()
	wait := &pending{what, time.Now()}
	if s.waits = append(s.waits, wait); what == "" {
		s.erase()
	}
	if !s.ticking {
		s.ticking = true
		go s.tick()
	}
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
	if len(s.waits) == 0 || s.midLine || time.Since(s.waits[0].since) < time.Second ||
		slices.ContainsFunc(s.waits, func(w *pending) bool { return w.what == "" }) {
		return
	}
	text := fmt.Sprintf("waiting %s for %s", time.Since(s.waits[0].since).Round(time.Second), s.waits[0].what)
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

// aroundStatus writes to the terminal with the status line out of the way.
type aroundStatus struct {
	file *os.File
	line *statusLine
}

func (w aroundStatus) Fd() uintptr { return w.file.Fd() }

// Unwrap gives a child process the terminal itself.
func (w aroundStatus) Unwrap() io.Writer { return w.file }

func (w aroundStatus) Write(p []byte) (int, error) {
	w.line.Lock()
	defer w.line.Unlock()
	if w.line.erase(); len(p) > 0 {
		w.line.midLine = p[len(p)-1] != '\n'
	}
	return w.file.Write(p)
}
