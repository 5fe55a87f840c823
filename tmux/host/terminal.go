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

// onTerminal opens the terminal of process pid for fn. It does nothing if tty is not that.
func onTerminal(tty string, pid int, fn func(fd int) (int, error)) (int, error) {
	if !IsTerminalOf(tty, pid) {
		return 0, nil
	}
	fd, err := unix.Open(tty, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, nil
	}
	defer unix.Close(fd) //nolint:errcheck // Nothing is written.
	return fn(fd)
}

// LineLimit implements Host.
func (Local) LineLimit(_ context.Context, tty string, pid int) (int, error) {
	return onTerminal(tty, pid, func(fd int) (int, error) {
		mode, err := unix.IoctlGetTermios(fd, getTermios)
		if err != nil || mode.Lflag&unix.ICANON == 0 {
			return 0, err
		}
		return canonicalLineBytes, nil
	})
}

// Unread returns how many bytes of input wait in the terminal of process pid on this
// machine, and with discard drops them.
func Unread(tty string, pid int, discard bool) (int, error) {
	return onTerminal(tty, pid, func(fd int) (int, error) {
		waiting, err := unix.IoctlGetInt(fd, countInput)
		if err == nil && discard {
			err = flushInput(fd)
		}
		return waiting, err
	})
}
