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
	// Foreground returns, for each root that is a child of parent, the processes
	// that hold its terminal, parents first. Other roots are left out.
	Foreground(ctx context.Context, parent int, roots []int) (map[int][]Process, error)
	// LineLimit returns how many bytes of one line the terminal keeps, or 0 when
	// it is not in canonical mode or is not the terminal of process pid.
	LineLimit(ctx context.Context, tty string, pid int) (int, error)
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
