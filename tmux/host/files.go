package host

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Files reads what programs on a host have stored. It never writes, and treats a
// missing file as empty, since an agent makes its files only when it needs them.
type Files interface {
	// Changed lists the regular files at any depth under folder that were
	// modified at or after since. A file in place of the folder lists itself.
	Changed(ctx context.Context, folder string, since time.Time) ([]File, error)
	// Read returns at most limit bytes of a file, from offset.
	Read(ctx context.Context, path string, offset int64, limit int) ([]byte, error)
	// Query runs one read-only statement on an SQLite database. A value is a
	// float64 or a string, and a row leaves out its nulls.
	Query(ctx context.Context, path, statement string, args ...string) ([]map[string]any, error)
	// Launch returns how a process started. It is zero for one that is gone or is another user's.
	Launch(ctx context.Context, pid int) (Launch, error)
	// OpenFiles returns the paths that a process has open. It is empty for one that is gone or is another user's.
	OpenFiles(ctx context.Context, pid int) ([]string, error)
}

// A File is a regular file.
type File struct {
	Path string
	Size int64
}

// A Launch is the environment and the time with which a process started.
type Launch struct {
	Env  map[string]string
	Time time.Time
}

// Changed implements Files.
func (Local) Changed(ctx context.Context, folder string, since time.Time) ([]File, error) {
	var files []File
	if info, err := os.Stat(folder); err == nil && info.Mode().IsRegular() && !info.ModTime().Before(since) {
		return []File{{folder, info.Size()}}, nil
	}
	// The slash makes the walk enter a folder that is a link.
	err := filepath.WalkDir(folder+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return ctx.Err() // one unreadable folder must not hide the others
		}
		if info, err := entry.Info(); err == nil && !info.ModTime().Before(since) {
			files = append(files, File{path, info.Size()})
		}
		return nil
	})
	return files, err
}

// Read implements Files.
func (Local) Read(_ context.Context, path string, offset int64, limit int) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil || info.Size() <= offset {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data := make([]byte, min(int64(limit), info.Size()-offset))
	n, err := file.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// Launch implements Files.
func (Local) Launch(_ context.Context, pid int) (Launch, error) {
	return newLaunch(launch(pid)), nil
}

// OpenFiles implements Files.
func (Local) OpenFiles(_ context.Context, pid int) ([]string, error) { return openFiles(pid), nil }

func newLaunch(entries []string, started time.Time) Launch {
	env := make(map[string]string, len(entries))
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			env[name] = value
		}
	}
	return Launch{env, started}
}
