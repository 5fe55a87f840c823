package host

import (
	"context"

	"golang.org/x/sys/unix"
)

// isValid reports whether the path is the terminal of the process. In a
// container, the path and the pid that tmux gives may both name something else.
func (t Terminal) isValid() bool {
	var file unix.Stat_t
	return unix.Stat(t.Path, &file) == nil && localTable().status(t.PID).device == uint64(file.Rdev) //nolint:unconvert // Rdev differs by system.
}

// open returns a descriptor to close, unless the terminal cannot be opened or is not its process's.
func (t Terminal) open() (fd int, ok bool) {
	if !t.isValid() {
		return 0, false
	}
	fd, err := unix.Open(t.Path, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	return fd, err == nil
}

// Mode implements Host.
func (Local) Mode(_ context.Context, terminal Terminal) (*Mode, error) { return localMode(terminal) }

func localMode(terminal Terminal) (*Mode, error) {
	fd, ok := terminal.open()
	if !ok {
		return nil, nil
	}
	defer unix.Close(fd) //nolint:errcheck // Nothing is written.
	settings, err := unix.IoctlGetTermios(fd, getTermios)
	if err != nil {
		return nil, err
	}
	mode := &Mode{
		echo: settings.Lflag&unix.ECHO != 0, signals: settings.Lflag&unix.ISIG != 0,
		mapsReturn: settings.Iflag&unix.ICRNL != 0, mapsNewline: settings.Iflag&unix.INLCR != 0,
	}
	if settings.Lflag&unix.ICANON != 0 {
		mode.LineLimit = canonicalLineBytes
	}
	return mode, nil
}

// localTerminals is the part of a table that is the same on each system.
type localTerminals struct{}

func (localTerminals) isRaw(terminal Terminal) bool {
	mode, _ := localMode(terminal)
	return mode.IsRaw()
}

// Unread implements Host. It skips a terminal that cannot be opened.
func (Local) Unread(parent int, outer Terminal, discard bool) (total int, err error) {
	terminals := []Terminal{outer}
	if t := localTable(); t.isRaw(outer) {
		terminals = append(terminals, foreground(t, parent, []int{outer.PID})[outer.PID].Inner...)
	}
	// Outermost first, so that bytes which move inwards meanwhile are still counted.
	for _, terminal := range terminals {
		waiting, err := unread(terminal, discard)
		if err != nil {
			return 0, err
		}
		total += waiting
	}
	return total, nil
}

func unread(terminal Terminal, discard bool) (int, error) {
	fd, ok := terminal.open()
	if !ok {
		return 0, nil
	}
	defer unix.Close(fd) //nolint:errcheck // Nothing is written.
	waiting, err := unix.IoctlGetInt(fd, countInput)
	if err == nil && discard {
		err = flushInput(fd)
	}
	return waiting, err
}
