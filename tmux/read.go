package tmux

import (
	"context"
	"strings"
)

// Everything is a count of lines that takes the whole scrollback.
const Everything = 1 << 30

// Read returns the last count logical lines, and marks the pane as read. Wrapped
// rows are joined, and blank lines at the end are dropped. A full-screen program
// has no lines above its screen.
func (s *Server) Read(ctx context.Context, r *Reader, p Pane, count int) (string, *Update, error) {
	for depth := min(max(count, 2*anchorLines), Everything); ; depth = min(4*depth, Everything) {
		screen, err := s.capture(ctx, p, view{joined: depth})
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
			return strings.Join(lines[max(len(lines)-count, 0):], "\n"), u, s.markAll(ctx, r, u)
		}
	}
}

// ReadNew is Read for the lines that appeared or changed since the reader's last
// read. If there was none, it is Read. Blank lines wait for the text after them.
func (s *Server) ReadNew(ctx context.Context, r *Reader, p Pane, count int) (string, *Update, error) {
	note, _, err := r.recall(ctx, s, p, positionNote)
	if err != nil {
		return "", nil, err
	}
	from := decodePosition(note)
	if from.life == "" {
		return s.Read(ctx, r, p, count)
	}
	u, err := s.Follow(ctx, p, from)
	if err != nil {
		return "", nil, err
	}
	return strings.Join(trimBlank(u.newLines(u.inked())), "\n"), u, s.markAll(ctx, r, u)
}

func (s *Server) markAll(ctx context.Context, r *Reader, u *Update) error {
	return r.remember(ctx, s, u.Pane, map[string]string{
		markNote: markOf(u.Screen), positionNote: u.Consume(u.inked(), 0).encode(),
	})
}

func trimBlank(lines []string) []string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}
