package repl

import (
	"os"
	"path/filepath"
	"strings"

	"tmux-bridge/luamod"
)

// historyLines is how many lines a new session starts with.
const historyLines = 1000

// A history is a term.History that is kept in a file. If that cannot be written, it
// lasts for the session.
type history struct {
	path      string
	lines     []string
	discarded func() bool // whether Ctrl-C discarded the latest line
}

func loadHistory(discarded func() bool) *history {
	h := &history{discarded: discarded}
	if folder := luamod.StateFolder(); folder != "" && os.MkdirAll(folder, 0o700) == nil {
		h.path = filepath.Join(folder, "repl_history")
	}
	saved, _ := os.ReadFile(h.path)
	all := strings.FieldsFunc(string(saved), func(r rune) bool { return r == '\n' })
	if h.lines = all[max(len(all)-historyLines, 0):]; len(all) > 2*historyLines {
		_ = os.WriteFile(h.path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
	return h
}

func (h *history) Len() int { return len(h.lines) }

func (h *history) At(back int) string { return h.lines[len(h.lines)-1-back] }

// Add appends to the file, so that sessions side by side lose nothing.
func (h *history) Add(line string) {
	if h.discarded() || strings.TrimSpace(line) == "" || h.Len() > 0 && h.At(0) == line {
		return
	}
	h.lines = append(h.lines, line)
	if file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.WriteString(line + "\n")
		_ = file.Close()
	}
}
