package tmux

import (
	"context"
	"slices"
	"strings"
)

// A Line is a logical line of output.
type Line struct {
	Text string
	Seen int  // how many of its bytes were consumed before
	New  bool // it has text that was not consumed, or is a new blank line
}

// An Update is a pane's output from a Position on.
type Update struct {
	Lines []Line
	// Scrolled counts the Lines that have left the screen. Finished counts the Lines above
	// the cursor, including those.
	Scrolled, Finished int
	// Gap means that output may have been lost or repeated since the Position.
	Gap bool

	transcript // and its Screen
	mainUnseen bool
	start      int // the index of Lines[0] in the transcript
	mainScreen []digest
}

// Consume returns the Position after the first count lines, plus that many bytes of the next.
func (u *Update) Consume(count, bytes int) Position {
	return u.position(min(count, u.Scrolled), count, bytes)
}

// Skip returns the Position after the lines that have left the screen.
func (u *Update) Skip() Position { return u.Consume(u.Scrolled, 0) }

// End returns the Position after all the output so far.
func (u *Update) End() Position { return u.Consume(max(u.textLines(), u.Finished), 0) }

// textLines counts the lines up to the last that is not blank.
func (u *Update) textLines() int { return max(len(trimBlank(u.lines))-u.start, 0) }

// position returns a Position at Lines[at]. count and bytes are as for Consume.
func (u *Update) position(at, count, bytes int) Position {
	line, row := u.start+at, len(u.above)
	if at < u.Scrolled {
		row, _ = slices.BinarySearch(u.lineOf, line)
	}
	p := Position{instance: u.Pane.instance(), mainScreen: u.mainScreen, extraRows: u.repeatSearchRows(), place: place{
		Width: int32(u.Pane.Width), Row: int32(u.history - len(u.above) + row), Above: int32(min(line, anchorLines)),
		Run: u.runAbove(line), Alternate: u.Alternate, MainUnseen: u.mainUnseen,
	}}
	if u.Scrolled > 0 {
		first, _ := slices.BinarySearch(u.lineOf, u.start)
		p.scrolled = len(u.above) - first
	}
	end := u.start + min(u.Finished, at+u.Pane.Height)
	if u.Alternate {
		end = u.top
	}
	for _, text := range u.lines[line-int(p.Above) : max(end, line)] {
		p.around = append(p.around, digestOf(text))
	}
	for i := at; i < len(u.Lines); i++ {
		line, d := u.Lines[i], digest{}
		if i == count {
			line.Seen = max(line.Seen, bytes)
		}
		if i < count || !line.New {
			d = digestOf(line.Text)
		} else if line.Seen > 0 {
			d = digestOf(line.Text[:line.Seen])
		}
		p.seen = append(p.seen, d)
	}
	for len(p.seen) > 0 && p.seen[len(p.seen)-1] == (digest{}) {
		p.seen = p.seen[:len(p.seen)-1]
	}
	return p
}

// newLines returns, whole, those of the first count lines that are new or have changed.
func (u *Update) newLines(count int) []string {
	var lines []string
	for _, line := range u.Lines[:count] {
		// A full-screen program has many blank rows, so each run of them becomes one.
		padding := u.Alternate && line.Text == "" && (len(lines) == 0 || lines[len(lines)-1] == "")
		if line.New && !padding {
			lines = append(lines, line.Text)
		}
	}
	return lines
}

// FinishedLines returns the lines above the cursor that are new or have changed, and
// the Position after them.
func (u *Update) FinishedLines() ([]string, Position) {
	return u.newLines(u.Finished), u.Consume(u.Finished, 0)
}

// Follow returns the output since a Position.
func (s *Server) Follow(ctx context.Context, p Pane, from Position) (*Update, error) {
	for depth := 2*from.scrolled + 2*anchorLines + int(from.Run.Length) + from.extraRows; ; {
		screen, err := s.capture(ctx, p, view{rows: depth, joined: depth})
		if err != nil {
			return nil, err
		}
		if update := follow(screen, from); update != nil {
			return update, nil
		}
		depth = max(4*depth, screen.history-int(from.Row)+4*anchorLines+screen.repeatSearchRows())
	}
}

// follow returns nil when the capture does not reach back far enough.
func follow(screen *Screen, from Position) *Update {
	t := transcribe(screen)
	if t.cut && t.top <= anchorLines {
		return nil
	}
	u := &Update{transcript: t, start: t.top, mainUnseen: t.Alternate}
	var seen []digest
	if from.instance != "" {
		line, sure := t.locate(from)
		if sure == needsHistory {
			return nil
		}
		respawned := from.instance != screen.Pane.instance()
		u.start, u.Gap = min(max(line, 0), t.top), sure != certain || respawned || from.MainUnseen && !t.Alternate
		if sure != noMatch && !respawned {
			seen, u.mainUnseen = u.carrySeen(from, line), from.MainUnseen && t.Alternate
		}
	}
	for i, text := range t.lines[u.start:] {
		line := Line{Text: text, New: true}
		if i < len(seen) {
			end := seen[i].prefix(text)
			line.Seen, line.New = max(end, 0), end < len(text)
		}
		// A full-screen program scrolls by drawing old lines in new places.
		if screen.Alternate && from.Alternate && text != "" && slices.Contains(seen, digestOf(text)) {
			line.Seen, line.New = len(text), false
		}
		u.Lines = append(u.Lines, line)
	}
	u.Scrolled = t.top - u.start
	u.Finished = t.cursorLine() - u.start
	if last := len(t.lines) - 1; screen.Pane.Dead && strings.HasPrefix(t.lines[last], "Pane is dead") {
		// tmux has moved the cursor to the last row to write that.
		u.Finished = max(len(trimBlank(t.lines[:last]))-u.start, 0)
	}
	return u
}

// carrySeen returns what was consumed of each of Lines, given the transcript line where from is now.
func (u *Update) carrySeen(from Position, line int) []digest {
	seen := from.seen
	if from.Alternate && !u.Alternate {
		seen = from.mainScreen
	}
	// A pane that grows takes lines back from its history.
	var returned []digest
	for _, text := range u.lines[u.start:max(line, 0)] {
		returned = append(returned, digestOf(text))
	}
	seen = append(returned, seen[min(max(-line, 0), len(seen)):]...)
	if i := int(from.Above) - line; line <= 0 && len(seen) > 0 && u.mayHaveDropped() && i < len(from.around) && seen[0] == from.around[i] {
		seen[0] = digestOf(u.lines[0]) // tmux may have dropped the start of this line.
	}
	seen = u.followSplits(seen)
	if u.Alternate && from.Alternate {
		u.mainScreen = from.mainScreen
	} else if u.Alternate {
		scrolled := min(u.top-u.start, len(seen))
		seen, u.mainScreen = seen[:scrolled], seen[scrolled:]
	}
	return seen
}

// followSplits splits the digests of lines that tmux has split. It does that to a
// wrapped line at the top of the screen when a full-screen program starts.
func (u *Update) followSplits(seen []digest) []digest {
	lines := u.lines[u.start:]
	for i := 0; i < min(len(seen), len(lines)-1); i++ {
		head := digestOf(lines[i])
		restHidden := u.Alternate && u.start+i == u.top-1
		if head.Length < seen[i].Length && (restHidden || seen[i].prefix(lines[i]+lines[i+1]) > 0) {
			seen = slices.Replace(seen, i, i+1, head, digest{Length: seen[i].Length - head.Length})
		}
	}
	return seen
}

// End returns the Position after all that is on a screen from Recheck or Follow.
// It is false when the screen does not show enough history for that.
func (s *Screen) End() (Position, bool) {
	u := follow(s, Position{})
	if u == nil {
		return Position{}, false
	}
	return u.End(), true
}
