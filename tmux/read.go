package tmux

import (
	"context"
	"slices"
	"strings"

	"tmux-bridge/tmux/option"
)

// Everything is a line count that reads the whole scrollback.
const Everything = 1 << 30

// Read returns the last count logical lines, and marks the pane as read. Wrapped
// rows are joined, and blank lines at the end are dropped. A full-screen program
// has no lines above its screen.
func (s *Server) Read(ctx context.Context, r *Reader, p Pane, count int) (string, *Update, error) {
	for depth := min(max(count, 2*anchorLines), Everything); ; depth = min(4*depth, Everything) {
		unused, screen, err := r.captureWith(ctx, s, p, option.ReadMark, depth)
		if err != nil {
			return "", nil, err
		}
		u := follow(screen, Position{})
		if u == nil {
			continue
		}
		lines := u.lines
		if screen.Alternate {
			lines = lines[u.top:]
		}
		// The first line may be the end of a longer one, so one more is needed.
		if lines = trimBlank(lines); !u.cut || screen.Alternate || len(lines) > count {
			lines = lines[max(len(lines)-count, 0):]
			first := len(trimBlank(u.lines)) - len(lines)
			mark := markOf(u.Screen, unused, func(row int, _ string) bool { return u.lineOfRow(row) >= first })
			return strings.Join(lines, "\n"), u, s.saveRead(ctx, r, u, mark)
		}
	}
}

// ReadNew is Read for the lines that appeared or changed since the reader's last
// read. If there was none, it is Read. Trailing blank lines are held back until text follows.
func (s *Server) ReadNew(ctx context.Context, r *Reader, p Pane, count int) (string, *Update, error) {
	note, _, err := r.captureWith(ctx, s, p, option.Position, -1)
	if err != nil {
		return "", nil, err
	}
	position, lastMark, _ := strings.Cut(note, " ")
	from := decodePosition(position)
	if from.instance == "" {
		return s.Read(ctx, r, p, count)
	}
	u, err := s.Follow(ctx, p, from)
	if err != nil {
		return "", nil, err
	}
	// An old line counts as shown only if the read that consumed it also returned it.
	given := markRows(lastMark, u.Screen)
	mark := markOf(u.Screen, "", func(row int, hash string) bool {
		line := u.lineOfRow(row) - u.start
		return line >= 0 && u.Lines[line].New || slices.Contains(given, hash)
	})
	return strings.Join(trimBlank(u.newLines(u.textLines())), "\n"), u, s.saveRead(ctx, r, u, mark)
}

func (u *Update) lineOfRow(row int) int { return u.lineOf[len(u.above)+row] }

// saveRead stores the mark and the position. The position has a copy of the mark, which input does not use up.
func (s *Server) saveRead(ctx context.Context, r *Reader, u *Update, mark string) error {
	return r.save(ctx, s, u.Pane, map[string]string{
		option.ReadMark: mark, option.Position: u.Consume(u.textLines(), 0).encode() + " " + mark,
	})
}

func trimBlank(lines []string) []string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}
