package tmux

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"tmux-bridge/tmux/host"
)

const (
	// firstText is a client's first descriptor for text. It reads one batch from stdin and one from
	// each of 3 to 7, at a tenth of the cost of a new client. It cannot take more: the server checks
	// that /dev/fd/N exists in its own process, which may have no descriptor above 7.
	firstText = 8
	// usualTexts is enough pipes for the texts of most commands.
	usualTexts = 4
)

// A client is an ordinary tmux process that waits for batches, each on its own pipe.
type client struct {
	pid            int
	batches, texts []int // the write ends of the pipes that are still unused
	nextText       int   // the client's descriptor for texts[0]
	stdout, stderr *os.File
}

func (s *Server) startClient(texts int) (*client, error) {
	argv := s.command("source-file", "-")
	for fd := 3; fd < firstText; fd++ {
		argv = append(argv, ";", "source-file", "/dev/fd/"+itoa(fd))
	}
	pid, pipes, err := s.Host.Start(argv, firstText+max(texts, usualTexts))
	if err != nil {
		return nil, FromHost(err)
	}
	return &client{pid, slices.Concat(pipes[:1], pipes[3:firstText]), pipes[firstText:], firstText, pollable(pipes[1]), pollable(pipes[2])}, nil
}

func pollable(fd int) *os.File {
	_ = syscall.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), "tmux")
}

// errUnsent means that the client ended before it had the whole batch, so none of it ran.
var errUnsent = errors.New("the tmux client ended early")

// exchange sends a batch and returns what tmux printed, up to and including end.
func (c *client) exchange(batch, end string, maxSilence time.Duration) (string, error) {
	input := pollable(c.batches[0])
	c.batches = c.batches[1:]
	_ = input.SetWriteDeadline(time.Now().Add(maxSilence))
	_, err := input.WriteString(batch)
	_ = input.Close()
	if errors.Is(err, syscall.EPIPE) {
		return "", errUnsent
	} else if err != nil {
		return "", err
	}
	output, err := host.ReadUntil(c.stdout, end, maxSilence)
	if err == nil {
		output += end
	}
	return output, err
}

// finish lets the client end and returns the lines of its stderr.
func (c *client) finish(maxSilence time.Duration) []string {
	host.Close(c.batches...)
	host.Close(c.texts...)
	_ = c.stderr.SetReadDeadline(time.Now().Add(maxSilence))
	stderr, err := io.ReadAll(c.stderr)
	if err != nil {
		_ = syscall.Kill(c.pid, syscall.SIGKILL)
	}
	_, _ = c.stdout.Close(), c.stderr.Close()
	_, _ = syscall.Wait4(c.pid, nil, 0, nil)
	return splitLines(string(stderr))
}

func splitLines(stderr string) []string {
	return strings.FieldsFunc(stderr, func(r rune) bool { return r == '\n' || r == '\r' })
}
