package tmux

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// personTyping is true for one to two seconds after a key from a client that sends keys to the pane.
// tmux notes a key before it passes it on, so this also covers one that is not echoed yet.
var personTyping = allOf(
	"#{window_active_clients}", "#{||:#{pane_active},#{pane_synchronized}}", equals("pane_in_mode", "0"),
	"#{e|<:#{e|-:"+serverNow+",#{session_activity}},2}",
)

// Press gives the pane keys, and reports false instead if a person is typing there or the
// cursor has moved since a screen. The test and the keys are one step.
func (t *Tap) Press(ctx context.Context, seen *Screen, in Input) (bool, error) {
	s, p := t.server, seen.Pane
	if err := s.prepareText(ctx, p, &in); err != nil {
		return false, err
	}
	if err := in.Set.check(); err != nil {
		return false, err
	}
	untouched := allOf(
		equals("cursor_x", itoa(seen.CursorX)), equals("cursor_y", itoa(seen.CursorY)),
		equals("history_size", itoa(seen.history)), not(personTyping),
	)
	usual := []string{equals("pane_synchronized", "0")}
	for _, c := range in.conditions(p) {
		usual = append(usual, c.format)
	}
	steps := slices.Concat([]Command{{"copy-mode", "-q", "-t", p.ID}}, in.Set.commands(p), sendKeys(p, in.Keys))
	if pressed, err := s.when(ctx, p, allOf(untouched, allOf(usual...)), steps...); pressed || err != nil {
		return pressed, err
	}
	// Send names the condition that failed, or keeps the keys from synchronized panes.
	if unusual, err := s.when(ctx, p, allOf(untouched, not(allOf(usual...)))); !unusual {
		return false, err
	}
	return true, s.Send(ctx, p, in)
}

// sendKeys types other words than key names as bytes, since tmux drops characters that it has
// no width for. It uses no buffers, which is quicker than Send, but tmux logs the bytes.
func sendKeys(p Pane, words []string) []Command {
	var commands []Command
	for len(words) > 0 {
		var typed, pressed []string
		typed, words = cutWhile(words, func(word string) bool { return !isKeyName(word) })
		pressed, words = cutWhile(words, isKeyName)
		for text := range slices.Chunk([]byte(strings.Join(typed, "")), 500) {
			commands = append(commands, append(Command{"send-keys", "-t", p.ID, "-H"}, strings.Fields(fmt.Sprintf("% x", text))...))
		}
		for keys := range slices.Chunk(pressed, 500) {
			commands = append(commands, append(Command{"send-keys", "-t", p.ID, "--"}, keys...))
		}
	}
	return commands
}

func not(condition string) string { return "#{?" + condition + ",0,1}" }
