// Package spawn starts a tmux client that waits for batches. It imports next to
// nothing, so that a program can use it before its other packages are initialised.
package spawn

import (
	"os"
	"syscall"
)

// The paths of the batches after the one on stdin. A later batch costs a tenth of a
// new client. The server first checks that the path exists, and its own descriptors
// reach that far.
var laterBatches = [...]string{"/dev/fd/3", "/dev/fd/4", "/dev/fd/5", "/dev/fd/6", "/dev/fd/7"}

const (
	// FirstText is the client's descriptor for the first of its Texts.
	FirstText = 3 + len(laterBatches)
	// UsualTexts is enough pipes for the texts of most commands.
	UsualTexts = 4
)

// A Client is an ordinary tmux process, and our ends of its pipes.
type Client struct {
	PID            int
	Batches        []int
	Texts          []int // for a batch to load buffers from
	Stdout, Stderr int
}

// Start runs the tmux on PATH with a flag that picks its server, -S or -L. It uses
// ForkExec because os/exec adds a trial fork to the first start.
func Start(flag, server string, texts int) (*Client, error) {
	path := find("/tmux")
	if path == "" {
		return nil, os.ErrNotExist
	}
	argv := []string{"tmux", "-u", flag, server, "source-file", "-"}
	for _, batch := range laterBatches {
		argv = append(argv, ";", "source-file", batch)
	}
	ours, theirs, err := pipes(FirstText + texts)
	pid := 0
	if err == nil {
		// In a group of its own, a Ctrl-C meant for us does not cut a batch short.
		pid, err = syscall.ForkExec(path, argv, &syscall.ProcAttr{Env: os.Environ(), Files: theirs, Sys: &syscall.SysProcAttr{Setpgid: true}})
	}
	for _, fd := range theirs {
		_ = syscall.Close(int(fd))
	}
	if err != nil {
		Close(ours...)
		return nil, os.NewSyscallError("start tmux", err)
	}
	return &Client{pid, append([]int{ours[0]}, ours[3:FirstText]...), ours[FirstText:], ours[1], ours[2]}, nil
}

// find is exec.LookPath, which cannot be imported here.
func find(name string) string {
	path, start := os.Getenv("PATH")+":", 0
	for end := range len(path) {
		if path[end] != ':' {
			continue
		}
		var file syscall.Stat_t
		if found := path[start:end] + name; path[start] == '/' && syscall.Stat(found, &file) == nil &&
			file.Mode&syscall.S_IFMT == syscall.S_IFREG && file.Mode&0o111 != 0 {
			return found
		}
		start = end + 1
	}
	return ""
}

// pipes makes the child's first descriptors. It writes to 1 and 2, and reads the others.
func pipes(count int) (ours []int, theirs []uintptr, err error) {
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

// Close closes descriptors.
func Close(fds ...int) {
	for _, fd := range fds {
		_ = syscall.Close(fd)
	}
}
