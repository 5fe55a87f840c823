package tmux

import (
	"context"
	"hash/fnv"
	"strconv"
	"strings"
	"sync"
)

// A Reader is someone who must read a pane before sending it input. A read leaves
// a mark, which holds the pane's life and a hash of each row that was showing.
type Reader struct {
	// Name keeps the marks in pane options, for all processes that use this name.
	// Without one they stay in this value.
	Name string

	notes sync.Map
}

// A Mark is the proof of one read.
type Mark struct {
	reader *Reader
	value  string
}

// What a reader keeps about a pane.
const (
	markNote     = "read"
	positionNote = "seen"
)

func (r *Reader) option(note string) string { return "@bridge-" + note + "-" + r.Name }

type noteKey struct {
	server     *Server
	pane, note string
}

// remember keeps notes about a pane for this reader.
func (r *Reader) remember(ctx context.Context, s *Server, p Pane, notes map[string]string) error {
	options := Options{}
	for note, value := range notes {
		if r.Name == "" {
			r.notes.Store(noteKey{s, p.ID, note}, value)
		} else {
			options[r.option(note)] = value
		}
	}
	return s.SetOptions(ctx, p, options)
}

// recall returns a note, and the screen as it is now.
func (r *Reader) recall(ctx context.Context, s *Server, p Pane, note string) (string, *Screen, error) {
	if r.Name != "" {
		screen, err := s.capture(ctx, p, view{joined: 2 * anchorLines, options: []string{r.option(note)}})
		if err != nil {
			return "", nil, err
		}
		return screen.Options[0], screen, nil
	}
	stored, _ := r.notes.Load(noteKey{s, p.ID, note})
	value, _ := stored.(string)
	screen, err := s.capture(ctx, p, view{joined: 2 * anchorLines})
	return value, screen, err
}

func rowHash(row []Span) string {
	if Plain(row) == "" {
		return ""
	}
	hash := fnv.New32a()
	for _, span := range row {
		// A selected button may differ by colour alone.
		hash.Write([]byte(span.Text + span.FG + span.BG + strconv.FormatBool(span.Inverse)))
	}
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

func markOf(screen *Screen) string {
	parts := []string{screen.Pane.life()}
	for _, row := range screen.Rows {
		parts = append(parts, rowHash(row))
	}
	return strings.Join(parts, ".")
}

// MarkRead records that the reader has seen this screen.
func (s *Server) MarkRead(ctx context.Context, r *Reader, screen *Screen) error {
	return r.remember(ctx, s, screen.Pane, map[string]string{markNote: markOf(screen)})
}

// Recheck returns the screen now, and the reader's mark, or nil if it has none
// for this life of the pane.
func (s *Server) Recheck(ctx context.Context, r *Reader, p Pane) (*Screen, *Mark, error) {
	value, screen, err := r.recall(ctx, s, p, markNote)
	if err != nil || !strings.HasPrefix(value, screen.Pane.life()+".") {
		return screen, nil, err
	}
	return screen, &Mark{r, value}, nil
}

// ChangedRows returns the indexes of the rows that differ from what was read.
func (m *Mark) ChangedRows(screen *Screen) []int {
	var changed []int
	read := strings.Split(m.value, ".")[1:]
	for i, row := range screen.Rows {
		if hash := rowHash(row); i < len(read) && hash != read[i] || i >= len(read) && hash != "" {
			changed = append(changed, i)
		}
	}
	return changed
}
