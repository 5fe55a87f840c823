package tmux

import (
	"context"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tmux-bridge/tmux/option"
)

// A Reader is someone who must read a pane before sending it input. A read leaves a
// mark: the pane's instance, and for each row on screen a hash and whether the reader
// was shown that row.
type Reader struct {
	// With a Name, marks are kept in pane options and shared by all processes with that
	// name. Without one, they are kept in memory.
	Name string

	notes sync.Map
}

// A Mark is the proof of one read.
type Mark struct {
	reader *Reader
	value  string
}

func (r *Reader) option(note string) string { return note + r.Name }

type noteKey struct {
	server     *Server
	pane, note string
}

// save stores this reader's notes about a pane: its mark and its position.
func (r *Reader) save(ctx context.Context, s *Server, p Pane, notes map[string]string) error {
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

// captureWith captures the pane, and also returns one of this reader's notes.
func (r *Reader) captureWith(ctx context.Context, s *Server, p Pane, note string, depth int) (string, *Screen, error) {
	if r.Name != "" {
		screen, err := s.capture(ctx, p, view{joined: depth, options: []string{r.option(note)}})
		if err != nil {
			return "", nil, err
		}
		return screen.Options[0], screen, nil
	}
	screen, err := s.capture(ctx, p, view{joined: depth})
	return r.stored(s, p, note), screen, err
}

func (r *Reader) stored(s *Server, p Pane, note string) string {
	stored, _ := r.notes.Load(noteKey{s, p.ID, note})
	value, _ := stored.(string)
	return value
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

// notShown follows the hash of a row that was on screen, but not in what the reader was given.
const notShown = "-"

// markOf returns the mark for a screen. unused is the reader's previous mark, if input has not
// used it up. A row that was shown then and is unchanged still counts as shown.
func markOf(screen *Screen, unused string, shown func(row int, hash string) bool) string {
	parts, before := []string{screen.Pane.instance()}, markRows(unused, screen)
	for i, row := range screen.Rows {
		hash := rowHash(row)
		if hash != "" && (i >= len(before) || before[i] != hash) && !shown(i, hash) {
			hash += notShown
		}
		parts = append(parts, hash)
	}
	return strings.Join(parts, ".")
}

// markRows returns the rows of a mark, or nil if the pane has been restarted since.
func markRows(mark string, screen *Screen) []string {
	if rows, ok := strings.CutPrefix(mark, screen.Pane.instance()+"."); ok {
		return strings.Split(rows, ".")
	}
	return nil
}

// MarkWait records a wait that ended at this screen. It allows input as a read does, but only
// the rows whose whole text is in matched count as shown.
func (s *Server) MarkWait(ctx context.Context, r *Reader, screen *Screen, matched string) error {
	p := screen.Pane
	unused := r.stored(s, p, option.ReadMark)
	if r.Name != "" {
		now, err := s.Capture(ctx, p, r.option(option.ReadMark))
		if err != nil {
			return err
		}
		unused = now.Options[0]
	}
	return r.save(ctx, s, p, map[string]string{option.ReadMark: markOf(screen, unused, func(row int, _ string) bool {
		return strings.Contains(matched, strings.TrimSpace(Plain(screen.Rows[row])))
	})})
}

// Recheck returns the screen now, and the reader's mark, which is nil if there is
// none or the pane has been restarted since.
func (s *Server) Recheck(ctx context.Context, r *Reader, p Pane) (*Screen, *Mark, error) {
	value, screen, err := r.captureWith(ctx, s, p, option.ReadMark, 2*anchorLines)
	if err != nil || markRows(value, screen) == nil {
		return screen, nil, err
	}
	return screen, &Mark{r, value}, nil
}

// UnreadRows returns the indexes of the rows that have changed since the mark was made, and of
// the others that the reader was not shown.
func (m *Mark) UnreadRows(screen *Screen) (changed, unshown []int) {
	read := slices.Concat(markRows(m.value, screen), make([]string, len(screen.Rows)))
	for i, row := range screen.Rows {
		if hash := rowHash(row); read[i] == hash+notShown {
			unshown = append(unshown, i)
		} else if read[i] != hash {
			changed = append(changed, i)
		}
	}
	return changed, unshown
}
