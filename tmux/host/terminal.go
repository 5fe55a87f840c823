package host

import (
	"context"

	"golang.org/x/sys/unix"
)

// IsTerminalOf reports whether tty is the terminal of process pid. In a
// container, the path and the pid that tmux gives may both name something else.
func IsTerminalOf(tty string, pid int) bool {
	var file unix.Stat_t
	return unix.Stat(tty, &file) == nil && localTable().status(pid).terminal == uint64(file.Rdev) //nolint:unconvert // Rdev differs by system.
}

// LineLimit implements Host.
func (Local) LineLimit(_ context.Context, tty string, pid int) (int, error) {
	if !IsTerminalOf(tty, pid) {
		return 0, nil
	}
	fd, err := unix.Open(tty, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd) //nolint:errcheck // Opened only to ask its mode.
	mode, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil || mode.Lflag&unix.ICANON == 0 {
		return 0, err
	}
	return canonicalLineBytes, nil
}
