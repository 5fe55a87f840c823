package host

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// Programs runs programs on a host. A Ctrl-C meant for this process does not reach a
// program from Start or Shell.
type Programs interface {
	// Run gives a program its input and waits for it. A non-zero exit code is not an error.
	Run(ctx context.Context, input string, argv ...string) (Output, error)
	// RunWithin is Run for a program that must answer within maxSilence.
	RunWithin(ctx context.Context, maxSilence time.Duration, input string, argv ...string) (Output, error)
	// Start starts a program with a pipe on each of its first count descriptors, and returns our
	// ends of them. It writes to 1 and 2, and reads the others. The error may be ErrNoPipes.
	Start(argv []string, count int) (pid int, pipes []int, err error)
	// Shell returns an sh, not yet started, that reads its commands from stdin.
	Shell() (*exec.Cmd, error)
}

// ErrNoPipes means that a host's programs cannot inherit pipes from this process.
var ErrNoPipes = errors.New("pipes cannot be passed to another host")

// An Output is what a program printed, and its exit code.
type Output struct {
	Stdout, Stderr string
	Code           int
}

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

// RunWithin implements Host. Here the limit is on the whole run.
func (l Local) RunWithin(ctx context.Context, maxSilence time.Duration, input string, argv ...string) (Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxSilence, os.ErrDeadlineExceeded)
	defer cancel()
	return l.Run(ctx, input, argv...)
}

// Start implements Host. It uses ForkExec because os/exec adds a trial fork to the first start.
func (Local) Start(argv []string, count int) (pid int, pipes []int, err error) {
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return 0, nil, err
	}
	pipes, theirs, err := openPipes(count)
	if err == nil {
		pid, err = syscall.ForkExec(path, argv, &syscall.ProcAttr{Env: os.Environ(), Files: theirs, Sys: &syscall.SysProcAttr{Setpgid: true}})
	}
	if Close(theirs...); err != nil {
		Close(pipes...)
		return 0, nil, err
	}
	return pid, pipes, nil
}

func openPipes(count int) (ours []int, theirs []uintptr, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for fd := range count {
		var ends [2]int
		if err := syscall.Pipe(ends[:]); err != nil {
			return ours, theirs, err
		}
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
		if fd == 1 || fd == 2 {
			ends[0], ends[1] = ends[1], ends[0]
		}
		ours, theirs = append(ours, ends[1]), append(theirs, uintptr(ends[0]))
	}
	return ours, theirs, nil
}

// Close closes file descriptors.
func Close[FD int | uintptr](fds ...FD) {
	for _, fd := range fds {
		_ = syscall.Close(int(fd))
	}
}

// Shell implements Host.
func (Local) Shell() (*exec.Cmd, error) {
	sh := exec.Command("/bin/sh")
	sh.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return sh, nil
}
