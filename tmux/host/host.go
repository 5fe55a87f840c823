// Package host reads the machine that a tmux server runs on.
package host

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"
)

// A Host is the machine that a tmux server runs on.
type Host interface {
	Files
	// Name is empty for this machine.
	Name() string
	// Run gives a program its input and waits for it. An exit code is no error.
	Run(ctx context.Context, input string, argv ...string) (Output, error)
	// Foreground returns the foreground job of each root that is a child of parent.
	// Other roots are left out.
	Foreground(ctx context.Context, parent int, roots []int) (map[int]Job, error)
	// Mode returns nil if the terminal cannot be opened, or is not that of its process.
	Mode(ctx context.Context, terminal Terminal) (*Mode, error)
	// IsReading reports whether one of the processes is blocked in a read, as on a terminal.
	// It is nil where the system does not show that.
	IsReading(ctx context.Context, processes []Process) (*bool, error)
}

// An Output is what a program printed, and its exit code.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// A Process is a running program.
type Process struct {
	PID  int
	Argv []string
}

// A Job is what gets a terminal's input, followed through wrappers such as `script`.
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

// Name implements Host.
func (Local) Name() string { return "" }

// Run implements Host.
func (Local) Run(ctx context.Context, input string, argv ...string) (Output, error) {
	var stdout, stderr strings.Builder
	process := exec.CommandContext(ctx, argv[0], argv[1:]...)
	process.Stdin, process.Stdout, process.Stderr = strings.NewReader(input), &stdout, &stderr
	process.WaitDelay = time.Second
	err := process.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	} else if exited || errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return Output{stdout.String(), stderr.String(), process.ProcessState.ExitCode()}, err
}
