// Package host inspects, and runs programs on, the machine that a tmux server runs on.
package host

import "context"

// A Host is the machine that a tmux server runs on: Local or SSH.
type Host interface {
	Files
	Programs
	Processes
	Terminals
	// Name returns the name that ssh is given, or "" for this machine.
	Name() string
	// IsSlow reports whether each call takes a network round trip.
	IsSlow() bool
	// CanDisconnect reports whether a Shell may end because its connection dropped.
	CanDisconnect() bool
}

// Processes inspects the processes on a host. parent is the pid of the tmux server, and a
// root is the pid of a pane. A root that is not a child of parent has no processes.
type Processes interface {
	// Foreground returns the foreground job of each root.
	Foreground(ctx context.Context, parent int, roots []int) (map[int]Job, error)
	// IsReading reports whether one of the processes is blocked in a read, as on a terminal.
	// It is nil where the system does not show that.
	IsReading(ctx context.Context, processes []Process) (*bool, error)
	// IsRunning reports whether the foreground job of root is known to use, or wait for, a CPU or a disk.
	IsRunning(parent, root int) bool
	// Ancestors returns the pids of this process and its ancestors on the host, nearest first.
	Ancestors() []int
}

// Terminals inspects the terminals on a host.
type Terminals interface {
	// Mode returns nil if the terminal cannot be opened, or is not that of its process.
	Mode(ctx context.Context, terminal Terminal) (*Mode, error)
	// Unread returns how many bytes of input are known to wait in a pane's terminal and in
	// those of its wrappers. With discard, it also drops them.
	Unread(parent int, terminal Terminal, discard bool) (int, error)
	// OnWrite calls notify at the next write to a terminal. It is nil if the host cannot report writes.
	OnWrite(terminal Terminal, notify func()) *WriteNotifier
}

// A Process is a running program.
type Process struct {
	PID  int
	Argv []string
}

// A Job is the processes that get a terminal's input, followed through wrappers such as `script`.
type Job struct {
	// Processes are the foreground processes of the innermost terminal, parents first.
	Processes []Process
	// Inner holds the terminals that wrappers have opened, outermost first.
	Inner []Terminal
	// Cwd is the folder of the first process inside a wrapper, if that can be seen.
	Cwd string
}

// A Terminal is a terminal device and a process that it controls.
type Terminal struct {
	Path string
	PID  int
}

// Local is this machine.
type Local struct{}

func (Local) Name() string        { return "" }
func (Local) IsSlow() bool        { return false }
func (Local) CanDisconnect() bool { return false }
