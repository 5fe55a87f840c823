package tmux

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"tmux-bridge/tmux/spawn"
)

// A client is an ordinary tmux process that waits to source batches, one a pipe.
type client struct {
	pid            int
	batches        []int // the write ends that are still unused
	texts          []int // likewise
	nextText       int   // the client's descriptor for texts[0]
	stdout, stderr *os.File
}

func newClient(c *spawn.Client) *client {
	return &client{c.PID, c.Batches, c.Texts, spawn.FirstText, pollable(c.Stdout), pollable(c.Stderr)}
}

func (s *Server) startClient(texts int) (*client, error) {
	flag, value := s.flag()
	started, err := spawn.Start(flag, value, max(texts, spawn.UsualTexts))
	if errors.Is(err, os.ErrNotExist) {
		return nil, notInstalled("tmux")
	} else if err != nil {
		return nil, err
	}
	return newClient(started), nil
}

func pollable(fd int) *os.File {
	_ = syscall.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), "tmux")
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
	spawn.Close(c.batches...)
	spawn.Close(c.texts...)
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
