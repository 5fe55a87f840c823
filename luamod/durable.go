package luamod

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// replaceFile writes atomically: after a crash, the file has the old content or the new.
func replaceFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err == nil {
		err = file.Sync()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// appendLine adds a line in one write, so that many processes may share the file. A file
// that has reached limit bytes is first renamed to path.1.
func appendLine(path, line string, sync bool, limit int64) error {
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // The write and the sync report failures.
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() >= limit && lockSoon(file) {
		// Of the writers that find it full, one renames it.
		if current, err := os.Stat(path); err == nil && os.SameFile(info, current) {
			if err := os.Rename(path, path+".1"); err != nil {
				return err
			}
		}
		return appendLine(path, line, sync, limit)
	}
	// If a crash or a full disk left a partial line, start a new one.
	last := []byte{'\n'}
	if _, _ = file.ReadAt(last, info.Size()-1); last[0] != '\n' {
		line = "\n" + line
	}
	if _, err = file.WriteString(line + "\n"); err == nil && sync {
		err = file.Sync()
	}
	return err
}

// lockSoon locks a file, and gives up after a second, since its holder may be a stopped process.
func lockSoon(file *os.File) bool {
	for range 200 {
		if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
			return err == nil
		}
		time.Sleep(5 * time.Millisecond)
	}
	return false
}
