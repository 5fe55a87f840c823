package tmux

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/option"
)

// An Input arrives whole, in one step, or not at all: first the pastes, then the text,
// then the keys. It is refused if the pane has been restarted since it was last seen.
type Input struct {
	Pastes []string // each pasted separately, bracketed if the program asks for that
	Text   string   // keystrokes if it is one short line, else a paste
	Keys   []string // tmux key names; other words are typed
	// Quoted types all of Text, with Ctrl-V before each newline and tab. A line editor
	// then inserts those, whether or not it knows bracketed paste.
	Quoted bool

	Command string   // the foreground command that the pane must still have
	Inner   *Program // what must still be running inside a wrapper, if that is known
	Mark    *Mark    // used up by this input
	Lock    *Lock    // without one, nobody else may hold the pane's lock
	Set     Options  // pane options to change in the same step
	// Untouched is a screen since which the cursor must not have moved. Nobody may be typing, either.
	Untouched *Screen
}

// ErrTouched is the error for an Input whose Untouched condition failed.
var ErrTouched = fail(Changed, "someone is typing in the pane")

// personTyping is true for one to two seconds after a key from a client that sends keys to the pane.
// tmux records a key before it passes it on, so this also covers one that is not echoed yet.
var personTyping = allOf(
	"#{window_active_clients}", "#{||:#{pane_active},#{pane_synchronized}}", equals("pane_in_mode", "0"),
	"#{e|<:#{e|-:"+serverNow+",#{session_activity}},2}",
)

// A condition is a tmux format that must be true for input to be sent, and the error if it is not.
type condition struct {
	format string
	err    *Error
}

func (in Input) conditions(p Pane) []condition {
	all := []condition{{p.exists(), p.gone()}}
	if seen := in.Untouched; seen != nil {
		all = append(all, condition{allOf(
			equals("cursor_x", itoa(seen.CursorX)), equals("cursor_y", itoa(seen.CursorY)),
			equals("history_size", itoa(seen.history)), not(personTyping),
		), ErrTouched})
	}
	all = append(all, []condition{
		// A paste into a dead pane crashes tmux 3.2 and 3.3.
		{equals("pane_dead", "0"), fail(Dead, "pane %s is dead: its program has exited", p)},
		{equals("pane_pid", itoa(p.PID)), fail(Changed, "pane %s was restarted", p)},
		{equals("pane_input_off", "0"), fail(Refused, "pane %s has its input turned off", p).
			hint("turn it on with: tmux select-pane -e -t %s", p.ID)},
	}...)
	if in.Mark != nil && in.Mark.reader.Name != "" {
		all = append(all, condition{equals(in.Mark.reader.option(option.ReadMark), in.Mark.value), p.markUsed()})
	}
	if in.Command != "" {
		all = append(all, condition{roughlyEquals("pane_current_command", in.Command), fail(Changed, "%s no longer runs in pane %s", in.Command, p)})
	}
	if in.Lock != nil {
		return append(all, condition{in.Lock.held(), fail(Busy, "the lock on pane %s passed to another sender", p)})
	}
	return append(all, condition{lockFree, fail(Busy, "another sender is delivering to pane %s", p).hint("read it again, then retry")})
}

// Send gives a pane input. After an error of kind Timeout or Unreachable, the input
// may have arrived. After any other error, none of it did.
func (s *Server) Send(ctx context.Context, p Pane, in Input) error {
	if err := s.prepareText(ctx, p, &in); err != nil {
		return err
	}
	if err := in.Set.check(); err != nil {
		return err
	}
	if err := s.checkInner(ctx, p, in.Inner); err != nil {
		return err
	}
	if m := in.Mark; m != nil && m.reader.Name != "" {
		set := Options{m.reader.option(option.ReadMark): ""}
		maps.Copy(set, in.Set)
		in.Set = set
	} else if m != nil && !m.reader.notes.CompareAndDelete(noteKey{s, p.ID, option.ReadMark}, m.value) {
		return p.markUsed()
	}
	return s.send(ctx, p, in, nil)
}

func (p Pane) markUsed() *Error {
	return fail(Unread, "pane %s has had input since it was last read", p)
}

// checkInner cannot be one of the conditions, since tmux does not see inside a wrapper.
func (s *Server) checkInner(ctx context.Context, p Pane, want *Program) error {
	if want == nil || *want == (Program{}) && !host.MayWrap(p.Command) {
		return nil
	}
	jobs, err := s.Jobs(ctx, p)
	if err != nil || InnerProgram(jobs[0]) == *want {
		return err
	}
	if _, err := s.Refresh(ctx, p); err != nil {
		return err
	}
	return fail(Changed, "%s no longer runs in pane %s", cmp.Or(want.Name, p.Command), p)
}

// send is first called without restoreSync. If synchronize-panes turns out to be on, it tries
// again with that option off for the pane, and with the command that restores it.
func (s *Server) send(ctx context.Context, p Pane, in Input, restoreSync Command) error {
	var texts bufferSet
	steps := append([]Command{{"copy-mode", "-q", "-t", p.ID}}, in.Set.commands(p)...)
	for _, text := range in.Pastes {
		steps = append(steps, Command{"paste-buffer", "-p", "-r", "-b", texts.name(text), "-t", p.ID})
	}
	keys, err := s.keystrokes(ctx, p, in, &texts)
	if err != nil {
		return p.explain(err)
	}
	conditions := in.conditions(p)
	synchronized := fail(Changed, "pane %s has synchronize-panes on", p)
	if restoreSync != nil {
		keys = slices.Concat([]Command{{"set-option", "-p", "-t", p.ID, "synchronize-panes", "off"}}, keys, []Command{restoreSync})
	} else if slices.ContainsFunc(in.Keys, isKeyName) {
		conditions = append(conditions, condition{equals("pane_synchronized", "0"), synchronized})
	}
	var formats []string
	for _, c := range conditions {
		formats = append(formats, c.format)
	}
	sent := host.Token()
	// This prints 0 or 1 for each condition. display-message would treat % as strftime does.
	printConditions := Command{"list-panes", "-a", "-f", equals("pane_id", p.ID), "-F", sent + strings.Join(formats, "")}
	output, err := s.doWith(ctx, texts.all, unhooked(p.ID, Command{
		"if-shell", "-F", "-t", p.ID, allOf(formats...),
		join(slices.Concat(steps, keys, []Command{echo(sent + "!")})...),
		join(printConditions, Command{"show-options", "-pq", "-t", p.ID, "synchronize-panes"}),
	})...)
	if _, abandoned := errors.AsType[inFlight](err); abandoned || IsKind(err, Timeout) || IsKind(err, Unreachable) {
		kind := Timeout
		if IsKind(err, Unreachable) {
			kind = Unreachable
		}
		return fail(kind, "%v; the input may or may not reach pane %s", err, p).hint("read the pane before you send it again")
	} else if err != nil {
		return p.explain(err)
	}

	_, result, _ := strings.Cut(output, sent)
	result, ownSetting, _ := strings.Cut(result, "\n")
	if result == "!" {
		return nil
	}
	failed := strings.IndexByte(result, '0')
	switch {
	case failed < 0 && result != "" && in.Untouched != nil:
		return ErrTouched // personTyping depends on the clock, and has turned false since the test.
	case failed < 0 || failed >= len(conditions):
		if _, err := s.Refresh(ctx, p); err != nil {
			return err
		}
		return fail(Failed, "tmux did not take all of the input for pane %s", p).hint("a read-only client may be attached")
	case conditions[failed].err != synchronized:
		return conditions[failed].err
	case strings.HasPrefix(ownSetting, "synchronize-panes on\n"):
		return s.send(ctx, p, in, Command{"set-option", "-p", "-t", p.ID, "synchronize-panes", "on"})
	}
	return s.send(ctx, p, in, Command{"set-option", "-pu", "-t", p.ID, "synchronize-panes"})
}
