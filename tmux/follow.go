package tmux

import (
	"context"
	"slices"
	"strings"
)

// A Line is a logical line of output.
type Line struct {
	Text string
	Seen int // how many of its bytes were consumed before
}

// An Update is a pane's output from a Position on.
type Update struct {
	Screen *Screen
	Lines  []Line
	// Scrolled lines have left the screen, and are in no later Update. Finished
	// lines, which include those, are above the cursor.
	Scrolled, Finished int
	// Gap means that lines left the scrollback before they were seen.
	Gap bool

	next        Position
	wasFinished int
	all         []string // every captured line
}

// Consume returns the Position after the first count lines and then bytes more.
func (u *Update) Consume(count, bytes int) Position {
	next := u.next
	for i := u.Scrolled; i < len(u.Lines); i++ {
		line := u.Lines[i]
		length := line.Seen
		if i < count {
			length = len(line.Text)
		} else if i == count {
			length = max(length, bytes)
		}
		next.seen = append(next.seen, digestOf(line.Text[:length]))
	}
	return next
}

// FinishedLines returns, whole, the lines above the cursor that are new or have
// changed, and the Position after them.
func (u *Update) FinishedLines() ([]string, Position) {
	var lines []string
	for i, line := range u.Lines[:u.Finished] {
		if line.Seen < len(line.Text) || line.Text == "" && i >= u.wasFinished {
			lines = append(lines, line.Text)
		}
	}
	return lines, u.Consume(u.Finished, 0)
}

// Follow returns the output since a Position.
func (s *Server) Follow(ctx context.Context, p Pane, from Position) (*Update, error) {
	for depth := 2*from.pace + 2*anchorLines; ; {
		screen, err := s.capture(ctx, p, view{rows: depth, joined: depth})
		if err != nil {
			return nil, err
		}
		if update := follow(screen, from); update != nil {
			return update, nil
		}
		depth = max(4*depth, screen.history-from.top+4*anchorLines)
	}
}

// follow returns nil when the capture does not reach back far enough.
func follow(screen *Screen, from Position) *Update {
	lines, lineOf := logicalLines(screen)
	cut := screen.depth < screen.history
	top := lineOf[len(screen.above)]
	if cut && top <= anchorLines {
		return nil
	}
	u := &Update{Screen: screen, all: lines, next: Position{
		life: screen.Pane.life(), width: screen.Pane.Width, top: screen.history, alternate: screen.Alternate,
		anchor: anchorOf(lines[max(top-anchorLines, 0):top]),
	}}

	start, seen := top, from.seen
	if from.life != "" {
		var found bool
		if start, found = from.locate(screen, lines, lineOf); !found {
			if cut {
				return nil
			}
			// History that is short of its limit was cleared on purpose, and lost nothing.
			start, u.Gap = 0, screen.mayHaveDropped()
		}
		start = min(start, top)
		if from.life != u.next.life || u.Gap {
			seen = nil
		}
	}
	switch {
	case screen.Alternate && from.alternate:
		u.next.beneath = from.beneath
	case screen.Alternate:
		u.next.beneath = seen[min(top-start, len(seen)):]
	case from.alternate:
		seen = from.beneath
	}

	for i, text := range lines[start:] {
		line := Line{Text: text}
		if i < len(seen) && seen[i].starts(text) {
			line.Seen = int(seen[i].Length)
		}
		// A full-screen program scrolls by drawing old lines in new places.
		if screen.Alternate && from.alternate && slices.Contains(seen, digestOf(text)) {
			line.Seen = len(text)
		}
		u.Lines = append(u.Lines, line)
	}
	u.Scrolled = top - start
	u.Finished = lineOf[min(len(screen.above)+screen.CursorY, len(lineOf)-1)] - start
	u.next.finished, u.wasFinished = u.Finished-u.Scrolled, min(from.finished, len(seen))
	u.next.pace = max(len(screen.above)-slices.Index(lineOf, start), 0)
	if u.Scrolled == 0 {
		u.next.pace = 0
	}
	return u
}

// mayHaveDropped reports whether history is long enough to have reached its limit,
// at which tmux drops a tenth of it.
func (s *Screen) mayHaveDropped() bool { return s.history >= s.historyLimit-s.dropStep() }

func (s *Screen) dropStep() int { return max(s.historyLimit/10, 1) }

// locate returns the line that was at the top of the screen.
func (from Position) locate(screen *Screen, lines []string, lineOf []int) (int, bool) {
	cut := screen.depth < screen.history
	fits := func(line int) bool {
		if from.anchor.Length == 0 && screen.mayHaveDropped() && screen.history > 0 {
			// Nothing was above the screen, so its own first line is all there is to go by.
			return line == 0 && !cut && len(from.seen) > 0 && from.seen[0].Length > 0 && from.seen[0].starts(lines[0])
		}
		first := line - int(from.anchor.Length)
		if from.anchor.Length == 0 {
			return first == 0 && !cut
		}
		return (first > 0 || first == 0 && !cut) && anchorOf(lines[first:line]) == from.anchor
	}
	// Counting rows tells equal lines apart.
	if from.width == screen.Pane.Width {
		for row := from.top - (screen.history - len(screen.above)); row >= 0; row -= screen.dropStep() {
			if row < len(lineOf) && fits(lineOf[row]) {
				return lineOf[row], true
			}
			if !screen.mayHaveDropped() {
				break
			}
		}
		if cut {
			return 0, false
		}
	}
	// After a resize, only the logical lines are as they were.
	for line := len(lines) - 1; line >= 0; line-- {
		if fits(line) {
			return line, true
		}
	}
	return 0, false
}

// logicalLines returns the joined lines, and for each row the line that it is part of.
func logicalLines(screen *Screen) (lines []string, lineOf []int) {
	lines = strings.Split(strings.TrimSuffix(screen.joined, "\n"), "\n")
	// Blanks at a wrap are in one capture and not in the other, so only ink counts.
	ink := func(text string) int { return len(text) - strings.Count(text, " ") - strings.Count(text, "\t") }
	rows := slices.Concat(screen.above, screen.Rows)
	lineOf = make([]int, max(len(rows), 1))
	line, left, blankRows := len(lines), 0, 0
	for i, row := range slices.Backward(rows) {
		inked := ink(Plain(row))
		switch {
		case left > 0:
		case blankRows > 0 && inked == 0:
			blankRows--
		default:
			for line > 0 && left <= 0 {
				if line, left = line-1, ink(lines[line-1]); inked == 0 {
					break
				}
			}
			indent := len(lines[line]) - len(strings.TrimLeft(lines[line], " "))
			blankRows = min(indent, len(lines[line])-1) / max(screen.Pane.Width, 1)
		}
		lineOf[i], left = line, left-inked
	}
	for i := range lines {
		lines[i] = trimEnd(lines[i])
	}
	return lines, lineOf
}

// End returns the Position after all that is on a screen from Recheck or Follow.
// It is false when the screen does not show enough history for that.
func (s *Screen) End() (Position, bool) {
	u := follow(s, Position{})
	if u == nil {
		return Position{}, false
	}
	return u.Consume(len(u.Lines), 0), true
}
