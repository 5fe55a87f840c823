package host

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs/readervfs"
)

const (
	chunkSize  = 64 << 10 // the largest page, so that none spans two chunks
	keptChunks = 1024
)

// A mirror is a local copy of a remote database's write-ahead log, and of the chunks that
// queries have needed. It takes no lock on the host. Until the log restarts, a page of the
// main file changes only after it has been logged. So the fetched chunks, overlaid with the
// log's pages, stay correct, and a poll copies only the log's new frames.
type mirror struct {
	lock    chan struct{}
	version string // the log's header or, without a log, the state of the main file
	size    int64  // of the main file; -1 if there is none
	busy    bool   // a writer that uses no log is committing
	log     wal
	chunks  map[int64][]byte
}

// Query implements Files. SQLite runs here, so the host needs none.
func (s *SSH) Query(ctx context.Context, path, statement string, args ...string) ([]map[string]any, error) {
	known, _ := s.databases.LoadOrStore(path, &mirror{lock: make(chan struct{}, 1)})
	m := known.(*mirror)
	select {
	case m.lock <- struct{}{}:
		defer func() { <-m.lock }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if len(m.chunks) > keptChunks {
		clear(m.chunks)
	}
	_, err := s.refresh(ctx, path, m)
	for tries := 0; err == nil && m.size >= 0; tries++ {
		if tries == 50 {
			return nil, fmt.Errorf("%s on %s: the database is busy", path, s.name)
		} else if m.busy {
			time.Sleep(100 * time.Millisecond)
			_, err = s.refresh(ctx, path, m)
			continue
		}
		view := &snapshot{mirror: m, fetch: func(offset int64) ([]byte, error) { return s.Read(ctx, path, offset, chunkSize) }}
		rows, failure := view.query(ctx, statement, args)
		// What was fetched may be newer than the log that it was read with.
		changed := false
		if err = view.err; err == nil && view.fetched {
			changed, err = s.refresh(ctx, path, m)
		}
		if err == nil && !changed {
			if failure != nil {
				return nil, fmt.Errorf("%s on %s: %w", path, s.name, failure)
			}
			return rows, nil
		}
	}
	if err != nil {
		m.version = "" // The latest chunks were not verified, so drop them at the next refresh.
	}
	return nil, err
}

// stateScript prints the log's header after its frames, to show that it did not restart meanwhile.
const stateScript = blocks + `[ -e "$1" ] || exit 0
file=$1
if [ -h "$file" ]; then file=$(readlink -f "$file") || exit; fi
blocks "$file-wal" "$2" "$3"; printf %s "$mark"
[ ! -e "$file-wal" ] || head -c 32 "$file-wal"; printf %s "$mark"
[ ! -e "$file-journal" ] || head -c 1 "$file-journal"; printf %s "$mark"
stat -c '%s %i %y' "$file" 2>/dev/null || stat -f '%z %i %Fm' "$file" || exit
head -c 100 "$file"`

// refresh catches up with the host's last commit.
func (s *SSH) refresh(ctx context.Context, path string, m *mirror) (changed bool, err error) {
	for limit := 8 << 10; ; {
		from := m.log.end
		parts, err := s.script(ctx, stateScript, span(path, from, limit)...)
		if err != nil {
			return false, err
		} else if len(parts) < 4 {
			m.version, m.size, m.log = "", -1, wal{}
			return true, nil
		}
		version, size := parts[1], parts[3][:max(strings.IndexByte(parts[3], ' '), 0)]
		log := newWAL([]byte(version))
		if log.pageSize == 0 {
			version = parts[3]
		}
		m.size, m.busy = int64(number(size)), strings.Trim(parts[2], "\x00") != ""
		if version != m.version {
			m.version, m.log, m.chunks, changed = version, log, map[int64][]byte{}, true
			if log.pageSize > 0 {
				continue
			}
		}
		frames := within(parts[0], from, limit)
		if m.log.pageSize == 0 || !m.log.add(frames) || len(frames) < limit {
			return changed || m.busy || m.log.end > from, nil
		}
		changed = changed || m.log.end > from
		if m.log.end == from || limit < 4<<20 {
			limit *= 8
		}
	}
}

// A snapshot shows a mirror to SQLite as one file that never changes.
type snapshot struct {
	*mirror
	fetch   func(offset int64) ([]byte, error)
	fetched bool
	err     error
}

func (v *snapshot) query(ctx context.Context, statement string, args []string) ([]map[string]any, error) {
	name := Token()
	readervfs.Create(name, v)
	defer readervfs.Delete(name)
	return query(ctx, "file:"+name+"?vfs=reader", sqlite3.OPEN_URI, statement, args)
}

func (v *snapshot) Size() (int64, error) {
	if v.log.size > 0 {
		return v.log.size, nil
	}
	return v.size, nil
}

// ReadAt is asked for one page at most.
func (v *snapshot) ReadAt(p []byte, offset int64) (int, error) {
	data := v.log.at(offset)
	if data == nil {
		start := offset - offset%chunkSize
		if _, ok := v.chunks[start]; !ok {
			chunk, err := v.fetch(start)
			if v.fetched = true; err != nil {
				v.err = err
				return 0, err
			}
			v.chunks[start] = chunk
		}
		data = v.chunks[start]
		data = data[min(int(offset-start), len(data)):]
	}
	if n := copy(p, data); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}
