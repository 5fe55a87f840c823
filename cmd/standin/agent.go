package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
)

// An agent is the whole state of the program. Only its loop touches it.
type agent struct {
	options
	cwd                     string
	conversation, submitted io.Writer

	transcript   []string
	inputBox     []piece
	pastedAt     time.Time
	queue        []string
	unanswered   []string // the turn's message, until the answer begins
	dialog       *record
	turns, calls int

	starting, working, allowAll, quit bool
	err                               error

	timer   <-chan time.Time
	onTimer func()
	output  <-chan string // of the running command
	stop    context.CancelFunc
}

// A piece is a typed character or a paste in the input box.
type piece struct{ text, shown string }

// A record is one line of the stored conversation.
type record struct {
	Timestamp string         `json:"timestamp"`
	Type      string         `json:"type"` // user, call, result, done, interrupted or error
	Text      string         `json:"text,omitempty"`
	ID        string         `json:"id,omitempty"` // of a call and its result
	Tool      string         `json:"tool,omitempty"`
	Arguments map[string]any `json:"arguments,omitempty"`
	Cwd       string         `json:"cwd,omitempty"`

	// What a call's dialog shows.
	Kind    string `json:"-"` // command, edit or trust
	Command string `json:"-"`
	Path    string `json:"-"`
}

func (a *agent) write(w io.Writer, r record) {
	r.Timestamp = time.Now().UTC().Format(time.RFC3339Nano)
	if err := json.NewEncoder(w).Encode(r); err != nil {
		a.err = err
	}
}

func (a *agent) finishStarting() {
	a.starting = false
	if a.trust {
		a.dialog = &record{Kind: "trust", Path: a.cwd}
	}
}

func (a *agent) handle(in input) {
	switch {
	case in.key == ctrlD, in.key == ctrlC && len(a.inputBox) == 0:
		a.quit = true
	case a.starting:
	case a.dialog != nil:
		a.answerDialog(in.key)
	case in.paste != "":
		shown := in.paste
		if len(shown) > 800 || strings.Count(shown, "\n") > 5 {
			shown = fmt.Sprintf("[Pasted %d bytes]", len(shown))
		}
		a.inputBox, a.pastedAt = append(a.inputBox, piece{in.paste, shown}), time.Now()
	case in.key == enter, in.key == tab:
		if time.Since(a.pastedAt) >= a.ignoreEnter {
			a.submit()
		}
	case in.key == escape && a.working:
		a.interrupt()
	case in.key == ctrlC, in.key == ctrlU:
		a.inputBox = nil
	case in.key == backspace:
		a.inputBox = a.inputBox[:max(len(a.inputBox)-1, 0)]
	case in.key >= ' ', in.key == '\n':
		a.inputBox = append(a.inputBox, piece{string(in.key), string(in.key)})
	}
}

// answerDialog is as careless as the real ones: Enter or a stray letter approves.
func (a *agent) answerDialog(key rune) {
	call := *a.dialog
	switch key {
	case enter, 'y', 'a':
		a.dialog = nil
		if call.Kind != "trust" {
			a.allowAll = key == 'a'
			a.perform(call)
		}
	case escape:
		if a.quit = call.Kind == "trust"; !a.quit {
			a.interrupt()
		}
	}
}

// interrupt ends the turn. With giveBack, unanswered messages go back into the input box.
func (a *agent) interrupt() {
	if a.giveBack {
		var back []piece
		for _, text := range append(a.unanswered, a.queue...) {
			back = append(back, piece{text + "\n", text + "\n"})
		}
		a.inputBox, a.queue = append(back, a.inputBox...), nil
	}
	a.endTurn("interrupted", "")
}

func (a *agent) submit() {
	var message strings.Builder
	for _, p := range a.inputBox {
		message.WriteString(p.text)
	}
	text := strings.TrimSpace(message.String())
	if a.quit = text == "/exit"; a.quit || text == "" {
		return
	}
	a.inputBox = nil
	a.write(a.submitted, record{Type: "user", Text: text})
	a.queue = append(a.queue, text)
	if !a.working {
		a.nextTurn()
	}
}
