package host

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// How a terminal hands over input.
const (
	Lines  = "lines"  // the terminal edits a line itself
	Keys   = "keys"   // key by key, as for `read -n 1`
	Editor = "editor" // key by key, without echo, and Enter is told from Ctrl-J
)

// InputMode returns how the terminal of process pid hands over input, or "" if it cannot be opened.
func InputMode(ctx context.Context, h Host, tty string, pid int) (string, error) {
	if h.Name() == "" {
		var mode *unix.Termios
		_, err := onTerminal(tty, pid, func(fd int) (_ int, err error) {
			mode, err = unix.IoctlGetTermios(fd, getTermios)
			return 0, err
		})
		if mode == nil || err != nil {
			return "", err
		}
		return inputMode(mode.Lflag&unix.ICANON != 0, mode.Lflag&unix.ECHO != 0, mode.Iflag&unix.ICRNL != 0, mode.Iflag&unix.INLCR != 0), nil
	}
	output, err := h.Run(ctx, "", "sh", "-c", `stty -a <"$0"`, tty)
	if err != nil || output.Code != 0 {
		return "", err
	}
	on := func(flag string) bool { return slices.Contains(strings.Fields(output.Stdout), flag) }
	return inputMode(on("icanon"), on("echo"), on("icrnl"), on("inlcr")), nil
}

// Readline and fish leave a carriage return alone, and zsh swaps it with a newline.
func inputMode(canonical, echo, mapsReturn, mapsNewline bool) string {
	switch {
	case canonical:
		return Lines
	case echo || mapsReturn && !mapsNewline:
		return Keys
	}
	return Editor
}
