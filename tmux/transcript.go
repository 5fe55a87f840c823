package tmux

import (
	"slices"
	"strings"
)

// A transcript is a capture as logical lines.
type transcript struct {
	*Screen
	lines  []string
	lineOf []int // for each captured row, the index of its line
	top    int   // the first line on the screen
	cut    bool  // history goes further back than the capture
}

func transcribe(screen *Screen) transcript {
	lines, lineOf := logicalLines(screen)
	if top := lineOf[len(screen.above)]; screen.historyLimit == 0 && screen.history > 0 {
		// With history off, only a resize puts lines there. Later lines never join them, so ignore them.
		bare := *screen
		bare.history, bare.above = 0, nil
		screen, lines, lineOf = &bare, lines[top:], lineOf[len(screen.above):]
		for i := range lineOf {
			lineOf[i] -= top
		}
	}
	return transcript{screen, lines, lineOf, lineOf[len(screen.above)], screen.depth < screen.history}
}

// dropStep is how many rows tmux drops at a time from a full history. It keeps no count of them.
func (s *Screen) dropStep() int { return max(s.historyLimit/10, 1) }

func (s *Screen) mayHaveDropped() bool { return s.history > s.historyLimit-s.dropStep() }

// repeatSearchRows is how many rows above a position are searched for the same text. In a full
// history, a position can be confused with a repeat of it, which would hide dropped rows.
func (s *Screen) repeatSearchRows() int {
	if !s.mayHaveDropped() {
		return 0
	}
	return min(s.dropStep(), 500)
}

// repeatsEarlier reports whether the lines just above a line may also appear earlier.
func (t transcript) repeatsEarlier(line int) bool {
	if row, _ := slices.BinarySearch(t.lineOf, line-anchorLines); t.cut && row < t.repeatSearchRows() {
		return true
	}
	for earlier := line - 1; earlier > anchorLines; earlier-- {
		if slices.Equal(t.lines[earlier-anchorLines:earlier], t.lines[line-anchorLines:line]) {
			return true
		}
	}
	return false
}

// A run is the lines just above a line that repeat with a short period. Only its length and
// the line before it distinguish one position in it from another.
type run struct {
	Length    int32 // 0 if it is short enough for the anchor lines to cover
	Before    digest
	Unbounded bool // it reaches the top of the capture
}

func (t transcript) runAbove(line int) run {
	for period := 1; period <= anchorLines/2; period++ {
		first := line - period
		for first > 1 && t.lines[first-1] == t.lines[first-1+period] {
			first--
		}
		if first > 0 && line-first >= anchorLines-1 {
			return run{int32(line - first), digestOf(t.lines[first-1]), first == 1}
		}
	}
	return run{}
}

// enoughLines is how many different lines identify a position when the other anchor lines are gone.
const enoughLines = 3

// A fit is how well a line matches a Position.
type fit int

const (
	noMatch      fit = iota
	needsHistory     // the capture does not reach back far enough to tell
	likely           // it matches, but little is left to compare
	repeated         // it matches, and other lines may too
	certain
)

// fit compares the text around a line, whose index is negative if it has left the history.
func (t transcript) fit(from Position, line int) fit {
	first := line - int(from.Above)
	if first <= 0 && t.cut {
		return needsHistory
	} else if first < 0 && !t.mayHaveDropped() {
		return noMatch
	}
	anchored, around := from.Above == anchorLines && first >= 0, from.around
	if anchored {
		around = around[:from.Above] // What was on the screen may have been redrawn.
	}
	matched := map[digest]bool{}
	for i, d := range around {
		if at := first + i; at >= 0 && at < len(t.lines) && digestOf(t.lines[at]) == d {
			matched[d] = true
		} else if at <= 0 {
			continue // tmux may have dropped the start of line 0.
		} else if i < int(from.Above) || len(matched) < enoughLines {
			return noMatch
		} else {
			break
		}
	}
	switch was, now := from.Run, t.runAbove(max(line, 0)); {
	case was.Length == 0 && (anchored || len(matched) >= enoughLines):
		return certain
	case len(matched) == 0:
		return noMatch
	case was.Length == 0 || first <= 0:
		return likely
	case now.Unbounded && t.cut:
		return needsHistory
	case now == was && !now.Unbounded:
		return certain
	case now.Unbounded && now.Length <= was.Length, was.Unbounded && now.Length >= was.Length:
		return repeated
	}
	return noMatch
}

// candidates returns the lines that a Position may have moved to, the likeliest first.
func (t transcript) candidates(from Position) (lines []int) {
	oldest := len(t.lines) - 1
	// Row numbers distinguish equal lines, unless a resize has wrapped the text again.
	if int(from.Width) == t.Pane.Width {
		oldest = 0
		for row := int(from.Row) - (t.history - len(t.above)); row >= 0; row -= t.dropStep() {
			if row < len(t.lineOf) {
				lines = append(lines, t.lineOf[row], t.lineOf[row]-1) // See followSplits.
			}
		}
	}
	for line := oldest; line > int(from.Above)-len(from.around); line-- {
		lines = append(lines, line)
	}
	tried := map[int]bool{}
	return slices.DeleteFunc(lines, func(line int) bool {
		again := tried[line]
		tried[line] = true
		return again
	})
}

// atFirstLine reports whether a Position that had no line above it is still at line 0.
func (t transcript) atFirstLine(from Position) bool {
	kept := 0
	for i, d := range from.around[:min(len(from.around), len(t.lines))] {
		if d == digestOf(t.lines[i]) {
			kept++
		}
	}
	if !t.mayHaveDropped() {
		return kept > 0 || len(from.around) == 0 || t.Alternate // or else it was cleared
	}
	unscrolled := t.history == 0 && t.CursorY < t.Pane.Height-1
	sameStart := len(from.seen) > 0 && from.seen[0].prefix(t.lines[0]) > 0
	return t.history == 0 && t.Alternate ||
		kept == len(from.around) && (unscrolled && !from.Alternate || sameStart && kept < enoughLines)
}

func (t transcript) showsAgain(from Position) bool {
	same := func(d digest, line string) bool { return d == digestOf(line) }
	return t.Alternate || slices.EqualFunc(from.around[from.Above:], t.lines[t.top:t.cursorLine()], same)
}

func (t transcript) cursorLine() int { return t.lineOf[min(len(t.above)+t.CursorY, len(t.lineOf)-1)] }

// locate returns the line of a Position, and how sure that is.
func (t transcript) locate(from Position) (int, fit) {
	if from.Above == 0 && !t.cut && t.atFirstLine(from) {
		return 0, certain
	}
	sameWidth := int(from.Width) == t.Pane.Width
	best, bestFit := 0, noMatch
	for _, line := range t.candidates(from) {
		switch f := t.fit(from, line); {
		case f == needsHistory:
			return 0, needsHistory
		case f == noMatch:
		case bestFit == repeated && sameWidth && best == t.top && t.showsAgain(from):
			return best, certain // There is no sign that anything has moved.
		case bestFit != noMatch:
			return best, likely
		case sameWidth && !t.mayHaveDropped() && f != likely:
			return line, certain
		case sameWidth && f == certain && line > anchorLines && (line == t.top || from.Run.Length > 0 || !t.repeatsEarlier(line)):
			return line, certain
		default:
			best, bestFit = line, f
		}
	}
	switch {
	case t.cut:
		return 0, needsHistory
	case bestFit == repeated:
		return best, certain // No other line fits after all.
	}
	return best, bestFit
}

// logicalLines returns the joined lines, and for each row the line that it is part of.
func logicalLines(screen *Screen) (lines []string, lineOf []int) {
	lines = strings.Split(strings.TrimSuffix(screen.joined, "\n"), "\n")
	// Blanks at a wrap are in one capture and not in the other, so only other bytes are counted.
	nonBlank := func(text string) int { return int(digestOf(text).Length) }
	rows := slices.Concat(screen.above, screen.Rows)
	lineOf = make([]int, max(len(rows), 1))
	line, left, blankRows := len(lines), 0, 0
	for i, row := range slices.Backward(rows) {
		inRow := nonBlank(Plain(row))
		switch {
		case left > 0:
		case blankRows > 0 && inRow == 0:
			blankRows--
		default:
			for line > 0 && left <= 0 {
				if line, left = line-1, nonBlank(lines[line-1]); inRow == 0 {
					break
				}
			}
			indent := len(lines[line]) - len(strings.TrimLeft(lines[line], " "))
			blankRows = min(indent, len(lines[line])-1) / max(screen.Pane.Width, 1)
		}
		lineOf[i], left = line, left-inRow
	}
	for i := range lines {
		lines[i] = trimEnd(lines[i])
	}
	return lines, lineOf
}
