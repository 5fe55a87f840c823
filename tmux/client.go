package tmux

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// localBatches is how many batches one client takes: one on stdin, and one each
// on /dev/fd/3 to 7. A later batch costs a tenth of a new client. The server
// first checks that the path exists, and its own descriptors reach that far.
const localBatches = 6

// A client is an ordinary tmux process that waits to source batches, one a pipe.
type client struct {
	pid            int
	batches        []int // the write ends that are still unused
	stdout, stderr *os.File
}

// startClient uses ForkExec because os/exec adds a trial fork to the first start.
func (s *Server) startClient() (*client, error) {
	args := []string{"source-file", "-"}
	for fd := 3; fd < localBatches+2; fd++ {
		args = append(args, ";", "source-file", "/dev/fd/"+strconv.Itoa(fd))
	}
	argv := s.command(args...)
	path, err := exec.LookPath(argv[0])
	if err != nil {
		return nil, notInstalled(argv[0])
	}

	var ours []int
	var theirs []uintptr
	defer func() {
		for _, fd := range theirs {
			_ = syscall.Close(int(fd))
		}
	}()
	for fd := range localBatches + 2 {
		their, our, err := pipe()
		if err != nil {
			closeAll(ours)
			return nil, err
		}
		if fd == 1 || fd == 2 {
			their, our = our, their
		}
		ours, theirs = append(ours, our), append(theirs, uintptr(their))
	}
	// In a group of its own, a Ctrl-C meant for us does not cut a batch short.
	attributes := &syscall.ProcAttr{Env: os.Environ(), Files: theirs, Sys: &syscall.SysProcAttr{Setpgid: true}}
	pid, err := syscall.ForkExec(path, argv, attributes)
	if err != nil {
		closeAll(ours)
		return nil, &os.PathError{Op: "start", Path: path, Err: err}
	}
	return &client{pid, append([]int{ours[0]}, ours[3:]...), pollable(ours[1]), pollable(ours[2])}, nil
}

func pipe() (r, w int, err error) {
	var ends [2]int
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := syscall.Pipe(ends[:]); err != nil {
		return 0, 0, os.NewSyscallError("pipe", err)
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	return ends[0], ends[1], nil
}

func pollable(fd int) *os.File {
	_ = syscall.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), "tmux")
}

func closeAll(fds []int) {
	for _, fd := range fds {
		_ = syscall.Close(fd)
	}
}

// errUnsent means that the client ended before it had the whole batch, so none of it ran.
var errUnsent = errors.New("the tmux client ended early")

// exchange sends a batch and returns what tmux printed until end. It
// gives up after that much silence.
func (c *client) exchange(batch, end string, patience time.Duration) (string, error) {
	input := pollable(c.batches[0])
	c.batches = c.batches[1:]
	_ = input.SetWriteDeadline(time.Now().Add(patience))
	_, err := input.WriteString(batch)
	_ = input.Close()
	if errors.Is(err, syscall.EPIPE) {
		return "", errUnsent
	} else if err != nil {
		return "", err
	}

	var output bytes.Buffer
	for searched := 0; !bytes.Contains(output.Bytes()[searched:], []byte(end)); {
		searched = max(output.Len()-len(end), 0)
		output.Grow(8 << 10)
		space := output.AvailableBuffer()
		_ = c.stdout.SetReadDeadline(time.Now().Add(patience))
		n, err := c.stdout.Read(space[:cap(space)])
		output.Write(space[:n])
		if err != nil {
			return output.String(), err
		}
	}
	return output.String(), nil
}

// finish lets the client end and returns its complaints, one a line.
func (c *client) finish(patience time.Duration) []string {
	closeAll(c.batches)
	_ = c.stderr.SetReadDeadline(time.Now().Add(patience))
	complaints, err := io.ReadAll(c.stderr)
	if err != nil {
		_ = syscall.Kill(c.pid, syscall.SIGKILL)
	}
	_, _ = c.stdout.Close(), c.stderr.Close()
	_, _ = syscall.Wait4(c.pid, nil, 0, nil)
	return splitComplaints(string(complaints))
}

func splitComplaints(stderr string) []string {
	return strings.FieldsFunc(stderr, func(r rune) bool { return r == '\n' || r == '\r' })
}
