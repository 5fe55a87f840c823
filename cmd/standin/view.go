package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	enterScreen = "\x1b[?1049h\x1b[?2004h\x1b[?7l" // alternate screen, bracketed paste, no wrapping
	leaveScreen = "\x1b[?7h\x1b[?2004l\x1b[?1049l"
	keptLines   = 200
)

// show adds a paragraph to the transcript, with a two-column mark before its first line.
func (a *agent) show(mark, text string) {
	for line := range strings.Lines(text) {
		a.transcript = append(a.transcript, mark+strings.TrimSuffix(line, "\n"))
		mark = "  "
	}
	a.transcript = last(append(a.transcript, ""), keptLines)
}

// frame returns the bytes that draw the whole screen. The cursor is hidden until
// they end, which tells a reader that the screen is half drawn.
func (a *agent) frame(width, height int) string {
	bottom, mode, cursorX, cursorUp := a.bottom(width, max(height-4, 1))
	bottom = append(bottom, "stand-in agent · "+mode)

	var rows []string
	for _, line := range last(a.transcript, height) {
		cells := []rune(line + "  ")
		for i, row := range wrap(strings.TrimRight(string(cells[2:]), " "), width-2) {
			if i == 0 {
				rows = append(rows, string(cells[:2])+row)
			} else {
				rows = append(rows, "  "+row)
			}
		}
	}
	room := max(height-len(bottom), 0)
	rows = last(rows, room)
	rows = last(slices.Concat(rows, make([]string, room-len(rows)), bottom), height)
	return fmt.Sprintf("\x1b[?25l\x1b[H\x1b[2K%s\x1b[%d;%dH\x1b[?25h",
		strings.Join(rows, "\r\n\x1b[2K"), height-cursorUp, cursorX+1)
}

// bottom returns the dialog or the input box with at most limit rows of text, the
// text of the status row, the cursor's column, and how many rows it is above the status row.
func (a *agent) bottom(width, limit int) (rows []string, mode string, cursorX, cursorUp int) {
	rule := strings.Repeat("─", width)
	if a.starting {
		return nil, "starting", 0, 0
	}
	if d := a.dialog; d != nil {
		titles := map[string]string{"command": "Run this command?", "edit": "Edit this file?", "trust": "Trust this folder?"}
		rows = []string{rule, " " + titles[d.Kind]}
		// Like some real dialogs, it cuts a long request off with no marker.
		body := wrap(d.Command+d.Path, width-3)
		for _, row := range body[:min(len(body), max(limit, 2), 5)] {
			rows = append(rows, " │ "+row)
		}
		return append(rows, " y: yes, once · a: always · esc: no"), "asking", 0, 0
	}

	var draft strings.Builder
	for _, p := range a.inputBox {
		draft.WriteString(p.shown)
	}
	rows = []string{rule}
	mark := "> "
	for _, row := range last(wrap(draft.String(), width-3), min(limit, 10)) {
		rows = append(rows, mark+row)
		mark, cursorX = "  ", 2+utf8.RuneCountInString(row)
	}
	switch {
	case len(a.queue) > 0:
		mode = fmt.Sprintf("working · %d queued", len(a.queue))
	case a.working:
		mode = "working · esc interrupts"
	default:
		mode = "ready · not a real model"
	}
	return append(rows, rule), mode, cursorX, 2
}

// wrap cuts text into rows of at most width characters, none of them a control character.
func wrap(text string, width int) []string {
	var rows []string
	for line := range strings.SplitSeq(text, "\n") {
		cells := []rune(line)
		for i, c := range cells {
			if unicode.IsControl(c) {
				cells[i] = '␣'
			}
		}
		if len(cells) == 0 {
			rows = append(rows, "")
		}
		for row := range slices.Chunk(cells, max(width, 1)) {
			rows = append(rows, string(row))
		}
	}
	return rows
}

func last(rows []string, n int) []string { return rows[max(len(rows)-n, 0):] }
