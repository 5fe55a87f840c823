// Package host reads the machine that a tmux server runs on.
package host

import "context"

// A Host is the machine that a tmux server runs on.
type Host interface {
	Files
	// Name is empty for this machine.
	Name() string
	// Command returns the local command line that runs argv on the host.
	Command(argv ...string) []string
	// Foreground returns, for each root that is a child of parent, the processes
	// that hold its terminal, parents first. Other roots are left out.
	Foreground(ctx context.Context, parent int, roots []int) (map[int][]Process, error)
	// LineLimit returns how many bytes of one line the terminal keeps, or 0 when
	// it is not in canonical mode or is not the terminal of process pid.
	LineLimit(ctx context.Context, tty string, pid int) (int, error)
}

// A Process is a running program.
type Process struct {
	PID  int
	Argv []string
}

// Local is this machine.
type Local struct{}

// Name implements Host.
func (Local) Name() string { return "" }

// Command implements Host.
func (Local) Command(argv ...string) []string { return argv }
