package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/term"

	"tmux-bridge/engine"
)

// A lineEditor has the terminal in raw mode only while it reads a line. It is built
// on x/term, which can print the output of tasks above the line that is being typed.
type lineEditor struct {
	terminal *term.Terminal
	keys     *keyboard

	mu    sync.Mutex
	saved *term.State // set while a line is being read
}

// errDiscarded is Ctrl-C at the prompt.
var errDiscarded = errors.New("the line was discarded")

func newLineEditor() *lineEditor {
	keys := &keyboard{Writer: os.Stdout}
	ed := &lineEditor{terminal: term.NewTerminal(keys, ""), keys: keys}
	ed.terminal.History = loadHistory(func() bool { return keys.interrupted })
	return ed
}

func (ed *lineEditor) makeRaw() (err error) {
	ed.mu.Lock()
	defer ed.mu.Unlock()
	if width, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		_ = ed.terminal.SetSize(width, height)
	}
	if ed.saved, err = term.MakeRaw(int(os.Stdin.Fd())); err == nil {
		ed.terminal.SetBracketedPasteMode(true)
	}
	return err
}

func (ed *lineEditor) restore() {
	ed.mu.Lock()
	defer ed.mu.Unlock()
	if ed.saved != nil {
		ed.terminal.SetBracketedPasteMode(false)
		_ = term.Restore(int(os.Stdin.Fd()), ed.saved)
		ed.saved = nil
	}
}

// A completer returns the word that ends some text, and the names that start with it.
type completer func(before string) (word string, names []string)

// readLine lets other tasks run while it waits, but not while it calls complete.
func (ed *lineEditor) readLine(L *lua.LState, prompt string, complete completer) (string, error) {
	jobs, done := make(chan func()), make(chan error, 1)
	ed.terminal.AutoCompleteCallback = ed.onTab(func(before string) (word string, names []string) {
		finished := make(chan struct{})
		select {
		case jobs <- func() { word, names = complete(before); close(finished) }:
			<-finished
		case <-time.After(5 * time.Second): // A busy task has the interpreter.
		}
		return word, names
	})
	ed.terminal.SetPrompt(prompt)
	if err := ed.makeRaw(); err != nil {
		return "", err
	}
	var line string
	go func() {
		var err error
		ed.keys.interrupted = false
		if line, err = ed.terminal.ReadLine(); ed.keys.interrupted {
			err = errDiscarded
		} else if errors.Is(err, term.ErrPasteIndicator) {
			err = nil
		}
		ed.restore()
		done <- err
	}()
	for {
		var job func()
		err := engine.Try(L, func(ctx context.Context) (err error) {
			select {
			case job = <-jobs:
			case err = <-done:
			case <-ctx.Done():
				ed.restore()
				err = context.Cause(ctx)
			}
			return err
		})
		switch {
		case job != nil:
			job()
		case err == nil:
			return line, nil
		case errors.Is(err, errDiscarded):
			return "", err
		default:
			_, _ = io.WriteString(os.Stdout, "\n")
			return "", err
		}
	}
}

// onTab extends the word at the cursor as far as is certain, or else lists the choices.
func (ed *lineEditor) onTab(complete completer) func(string, int, rune) (string, int, bool) {
	return func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		more := "  "
		if strings.TrimSpace(line[:at]) != "" {
			word, names := complete(line[:at])
			if more = strings.TrimPrefix(commonPrefix(names), word); more == "" && len(names) > 1 {
				_, _ = io.WriteString(ed.terminal, strings.Join(names, "  ")+"\n")
			}
		}
		return line[:at] + more + line[at:], at + len(more), true
	}
}

func commonPrefix(sorted []string) string {
	if len(sorted) == 0 {
		return ""
	}
	prefix := sorted[0]
	for !strings.HasPrefix(sorted[len(sorted)-1], prefix) {
		prefix = prefix[:len(prefix)-1]
	}
	return prefix
}

// A keyboard gives the editor one byte at a time, so that it knows which line a
// Ctrl-C belongs to. The editor itself would take that for the end of input.
type keyboard struct {
	io.Writer
	pending     string
	interrupted bool
}

func (k *keyboard) Read(p []byte) (int, error) {
	if k.pending == "" {
		n, err := os.Stdin.Read(p)
		if n == 0 {
			return 0, err
		}
		// Home and End as tmux sends them, and Alt-b and Alt-f, which the editor does not know.
		k.pending = strings.NewReplacer("\x1b[1~", "\x01", "\x1b[4~", "\x05", "\x1bb", "\x1b[1;3D", "\x1bf", "\x1b[1;3C").Replace(string(p[:n]))
	}
	key := k.pending[:1]
	if k.pending = k.pending[1:]; key == "\x03" {
		// "~" ends an escape sequence that was left open; Ctrl-E goes to the end of the line.
		k.interrupted, key = true, "\x1b~\x05^C\r"
	}
	return copy(p, key), nil
}

// above returns a writer whose text does not disturb the line that is being typed.
func (ed *lineEditor) above(w io.Writer) io.Writer {
	if !isTerminal(w) {
		return w
	}
	return abovePrompt{w, ed}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}

type abovePrompt struct {
	plain  io.Writer
	editor *lineEditor
}

func (w abovePrompt) Fd() uintptr { return os.Stdout.Fd() }

// Unwrap gives a child process the terminal, unless it is raw.
func (w abovePrompt) Unwrap() io.Writer {
	w.editor.mu.Lock()
	defer w.editor.mu.Unlock()
	if w.editor.saved != nil {
		return struct{ io.Writer }{w}
	}
	return w.plain
}

func (w abovePrompt) Write(p []byte) (int, error) {
	w.editor.mu.Lock()
	defer w.editor.mu.Unlock()
	if w.editor.saved == nil || len(p) == 0 {
		return w.plain.Write(p)
	}
	// The prompt is drawn again after it, and needs a line of its own.
	_, err := io.WriteString(w.editor.terminal, strings.TrimSuffix(string(p), "\n")+"\n")
	return len(p), err
}
