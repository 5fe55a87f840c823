package tmux

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/option"
)

// A Pane is a snapshot of a pane's properties.
type Pane struct {
	ID, Label            string
	Session, SessionID   string
	WindowName, WindowID string
	Window, Index        int
	Width, Height        int
	Command, Cwd, TTY    string
	PID                  int
	Dead                 bool
	ServerPID            int
	Socket               string
	// Inner does not come from tmux. The caller sets it after inspecting the pane's processes.
	Inner Program

	active, windowActive bool
	ownLabel             string
}

var paneVariables = []string{
	"pane_id", option.Label, "session_name", "session_id", "window_name", "window_id",
	"window_index", "pane_index", "pane_width", "pane_height",
	"pane_current_command", "pane_current_path", "pane_tty", "pane_pid", "pane_dead",
	"pid", "socket_path", "pane_active", "window_active", option.OwnLabel,
}

func readPane(r record) Pane {
	return Pane{
		r.text(), r.text(), r.text(), r.text(), r.text(), r.text(),
		r.number(), r.number(), r.number(), r.number(),
		r.text(), r.text(), r.text(), r.number(), r.flag(),
		r.number(), r.text(), Program{}, r.flag(), r.flag(), r.text(),
	}
}

func (p Pane) String() string {
	if p.Label == "" {
		return p.ID
	}
	return p.Label + " (" + p.ID + ")"
}

// Position returns session:window.pane.
func (p Pane) Position() string { return p.Session + ":" + itoa(p.Window) + "." + itoa(p.Index) }

// instance is the pids of the server and the pane, so it changes when either restarts. A
// pane's id does not: a new server reuses ids, and respawn-pane keeps them.
func (p Pane) instance() string { return itoa(p.ServerPID) + "-" + itoa(p.PID) }

func (p Pane) gone() *Error { return fail(Dead, "pane %s is gone", p) }

func itoa(n int) string { return strconv.Itoa(n) }

// rows lists the panes that pass the filter, once for each session they are in.
// Their labels may be inherited: see list.
func (s *Server) rows(ctx context.Context, filter string) ([]Pane, error) {
	l := newLayout(paneVariables...)
	output, err := s.query(ctx, "", Command{"list-panes", "-a", "-f", filter, "-F", l.format})
	if IsKind(err, Failed) && strings.Contains(err.Error(), "no current target") {
		return nil, nil // The server has no session.
	}
	var panes []Pane
	for {
		fields, rest, ok := l.next(output)
		if !ok {
			return panes, err
		}
		panes, output = append(panes, readPane(fields)), rest
	}
}

// list is rows without the labels that are inherited from a window, a session or the
// server. A format cannot tell those from the pane's own, so this takes a second
// request, unless option.OwnLabel equals the label.
func (s *Server) list(ctx context.Context, filter string) ([]Pane, error) {
	panes, err := s.rows(ctx, filter)
	var labelled []*Pane
	var commands []Command
	mark := host.Token()
	for i := range panes {
		if p := &panes[i]; p.Label != "" && p.Label != p.ownLabel {
			labelled = append(labelled, p)
			commands = append(commands, Command{"show-options", "-pq", "-t", p.ID, option.Label}, echo(mark))
		}
	}
	if len(labelled) == 0 {
		return panes, err
	}
	output, err := s.do(ctx, commands...)
	if IsKind(err, Failed) { // On tmux 3.2, all the commands fail if one pane has just closed.
		now, _ := s.rows(ctx, filter)
		if !slices.EqualFunc(now, panes, func(a, b Pane) bool { return a.ID == b.ID }) {
			return s.list(ctx, filter)
		}
	}
	for _, p := range labelled {
		var own string
		if own, output, _ = strings.Cut(output, mark+"\n"); !strings.HasPrefix(own, option.Label+" ") {
			p.Label = ""
		}
	}
	return panes, err
}

// Panes returns every pane once.
func (s *Server) Panes(ctx context.Context) ([]Pane, error) {
	panes, err := s.list(ctx, "1")
	return distinct(panes), err
}

func distinct(panes []Pane) []Pane {
	seen := make(map[string]bool, len(panes))
	return slices.DeleteFunc(panes, func(p Pane) bool {
		again := seen[p.ID]
		seen[p.ID] = true
		return again
	})
}

// Refresh returns a new snapshot of the pane.
func (s *Server) Refresh(ctx context.Context, p Pane) (Pane, error) {
	panes, err := s.list(ctx, equals("pane_id", p.ID))
	if err != nil {
		return p, p.explain(err)
	}
	if len(panes) == 0 || panes[0].ServerPID != p.ServerPID {
		return p, p.gone()
	}
	return panes[0], nil
}

// explain rewrites an error to name the pane, and to say so if the pane is gone.
func (p Pane) explain(err error) error {
	switch {
	case IsKind(err, NoServer):
		return fail(Dead, "pane %s is gone: %v", p, err)
	case IsKind(err, Unreachable):
		e := *err.(*Error)
		e.Message = "pane " + p.String() + ": " + e.Message
		return &e
	case IsKind(err, Failed):
		for _, words := range []string{"can't find", "no such pane", "no such session", "no such window", "no current target"} {
			if strings.Contains(err.Error(), words) {
				return p.gone()
			}
		}
	}
	return err
}

// Jobs returns the foreground job of each pane. Where its processes cannot be
// seen, as from a container, the job has one process, with tmux's name for it.
func (s *Server) Jobs(ctx context.Context, panes ...Pane) ([]host.Job, error) {
	if len(panes) == 0 {
		return nil, nil
	}
	roots := make([]int, len(panes))
	for i, p := range panes {
		roots[i] = p.PID
	}
	jobs, err := s.Host.Foreground(ctx, panes[0].ServerPID, roots)
	all := make([]host.Job, len(panes))
	for i, p := range panes {
		if all[i] = jobs[p.PID]; len(all[i].Processes) == 0 && !p.Dead {
			all[i].Processes = []host.Process{{Argv: []string{p.Command}}}
		}
	}
	return all, err
}
