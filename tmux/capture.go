package tmux

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// A Screen is a pane at one moment.
type Screen struct {
	// Pane is the pane as given, with its pid, size, command, terminal and Dead brought up to date.
	Pane             Pane
	CursorX, CursorY int
	CursorVisible    bool
	Alternate        bool // a full-screen program is showing
	Title            string
	ExitCode         int  // of a dead pane; -1 if a signal ended it
	Locked           bool // someone holds the pane's lock
	Rows             [][]Span
	// Options holds the values that were asked for.
	Options []string

	history, historyLimit int
	above                 [][]Span // the captured rows of history
	joined                string   // history and the screen, with wrapped rows joined
	depth                 int      // how many rows of history were requested for joined
}

var screenVariables = []string{
	"pid", "pane_pid", "pane_width", "pane_height", "pane_current_command", "pane_tty", "pane_dead", "pane_dead_status",
	"cursor_x", "cursor_y", "cursor_flag", "alternate_on", "pane_title", "history_size", "history_limit",
	"?" + lockFree + ",0,1",
}

// A view says how much to capture, in rows above the screen.
type view struct {
	rows    int
	joined  int // negative for no joined text
	options []string
}

// Capture returns the visible screen, and the values of these pane options.
func (s *Server) Capture(ctx context.Context, p Pane, options ...string) (*Screen, error) {
	return s.capture(ctx, p, view{joined: -1, options: options})
}

func (s *Server) capture(ctx context.Context, p Pane, v view) (*Screen, error) {
	if err := checkOptions(v.options...); err != nil {
		return nil, err
	}
	l := newLayout(slices.Concat(screenVariables, v.options)...)
	commands := []Command{
		{"capture-pane", "-p", "-e", "-t", p.ID, "-S", itoa(-v.rows)},
		{"display-message", "-p", "-t", p.ID, l.separator + l.format},
		echo(l.separator),
	}
	if v.joined >= 0 {
		commands = append(commands, Command{"capture-pane", "-p", "-J", "-t", p.ID, "-S", itoa(-v.joined)})
	}
	// Asking tmux about hooks costs half as much as the capture, so that waits until one shows.
	output, err := s.do(ctx, commands...)
	if IsKind(err, Failed) || err == nil && hasExtraLines(output, l, v.rows) {
		output, err = s.query(ctx, p.ID, commands...)
	}
	if err != nil {
		return nil, p.explain(err)
	}
	styled, output, _ := strings.Cut(output, l.separator)
	r, joined, ok := l.next(output)
	if !ok || r.number() != p.ServerPID {
		return nil, p.gone()
	}

	p.PID, p.Width, p.Height, p.Command, p.TTY, p.Dead = r.number(), r.number(), r.number(), r.text(), r.text(), r.flag()
	screen := &Screen{Pane: p, ExitCode: -1, joined: strings.TrimPrefix(joined, l.separator+"\n"), depth: v.joined}
	if code, err := strconv.Atoi(r.text()); err == nil {
		screen.ExitCode = code
	}
	screen.CursorX, screen.CursorY, screen.CursorVisible = r.number(), r.number(), r.flag()
	screen.Alternate, screen.Title = r.flag(), r.text()
	screen.history, screen.historyLimit, screen.Locked = r.number(), r.number(), r.flag()
	screen.Options = r
	rows := ParseStyled(styled)
	top := max(len(rows)-p.Height, 0)
	screen.above, screen.Rows = rows[:top], rows[top:]
	return screen, nil
}

// hasExtraLines reports whether a hook has printed after the rows or after the variables.
func hasExtraLines(output string, l layout, above int) bool {
	rows, rest, _ := strings.Cut(output, l.separator)
	r, rest, ok := l.next(rest)
	number := func(name string) int { return new(r[slices.Index(screenVariables, name):]).number() }
	return !ok || !strings.HasPrefix(rest, l.separator) ||
		strings.Count(rows, "\n") != number("pane_height")+min(above, number("history_size"))
}

// Plain returns a row's text, without the blanks at its end.
func Plain(row []Span) string {
	if len(row) == 1 {
		return trimEnd(row[0].Text)
	}
	var text strings.Builder
	for _, span := range row {
		text.WriteString(span.Text)
	}
	return trimEnd(text.String())
}

func trimEnd(line string) string { return strings.TrimRight(line, " \t") }
