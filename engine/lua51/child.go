package lua51

import (
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// child is a shell started by os.execute or io.popen. It stays in this process group, so that it
// can use the terminal.
type child struct {
	cmd    *exec.Cmd
	exited chan struct{}
	killed sync.Once
	fed    bool // the script writes its stdin

	// Output for a host writer that is not a file waits here for the interpreter lock.
	mu      sync.Mutex
	output  []chunk
	arrived chan struct{}
}

type chunk struct {
	to   io.Writer
	data []byte
}

// relay is the writer that queues a child's output for to.
type relay struct {
	child *child
	to    io.Writer
}

func (r relay) Write(data []byte) (int, error) {
	r.child.mu.Lock()
	r.child.output = append(r.child.output, chunk{r.to, append([]byte(nil), data...)})
	r.child.mu.Unlock()
	select {
	case r.child.arrived <- struct{}{}:
	default:
	}
	return len(data), nil
}

func (in *interpreter) newChild(command string) *child {
	c := &child{cmd: exec.Command("/bin/sh", "-c", command), exited: make(chan struct{}), arrived: make(chan struct{}, 1)}
	if stdin, ok := in.Stdin.(*os.File); ok {
		c.cmd.Stdin = stdin
	}
	c.cmd.Stdout, c.cmd.Stderr = c.writerFor(in.Stdout), c.writerFor(in.Stderr)
	c.cmd.WaitDelay = time.Second // for a background job that keeps a relay's pipe open
	return c
}

func (c *child) writerFor(host io.Writer) io.Writer {
	switch w := host.(type) {
	case *os.File:
		return w
	case interface{ Unwrap() io.Writer }:
		return c.writerFor(w.Unwrap())
	}
	return relay{c, host}
}

func (c *child) start() error {
	if err := c.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = c.cmd.Wait() // the status is read from ProcessState
		close(c.exited)
	}()
	return nil
}

// await blocks until done is closed. Meanwhile it passes on the output of c, which may be nil,
// and it ends c if the task is cancelled.
func (in *interpreter) await(L *lua.LState, done <-chan struct{}, c *child) {
	var arrived chan struct{}
	if c != nil {
		arrived = c.arrived
	}
	returned := false
	defer func() {
		if !returned && c != nil {
			c.kill() // Block may raise before or after it runs the wait
		}
	}()
	for finished := false; !finished; {
		in.Block(L, func(ctx context.Context) {
			select {
			case <-done:
				finished = true
			case <-arrived:
			case <-ctx.Done():
				if c != nil {
					c.kill()
				}
			}
		})
		if c != nil {
			in.passOn(L, c)
		}
	}
	returned = true
}

func (in *interpreter) passOn(L *lua.LState, c *child) {
	c.mu.Lock()
	output := c.output
	c.output = nil
	c.mu.Unlock()
	for _, piece := range output {
		in.write(L, piece.to, piece.data)
	}
}

func (in *interpreter) execute(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return push(L, lua.LNumber(1)) // there is a shell
	}
	c := in.newChild(checkString(L, 1))
	if err := c.start(); err != nil {
		in.Raise(L, err)
	}
	in.await(L, c.exited, c)
	return push(L, lua.LNumber(c.cmd.ProcessState.Sys().(syscall.WaitStatus)))
}

func (in *interpreter) popen(L *lua.LState) int {
	command, mode := checkString(L, 1), optString(L, 2, "r")
	if mode != "r" && mode != "w" {
		return outcome(L, syscall.EINVAL, command)
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return outcome(L, err, command)
	}
	c := in.newChild(command)
	if mode == "w" {
		ours, theirs = theirs, ours
		c.cmd.Stdin, c.fed = theirs, true
	} else {
		c.cmd.Stdout = theirs
	}
	err = c.start()
	_ = theirs.Close()
	if err != nil {
		_ = ours.Close()
		return outcome(L, err, command)
	}
	f := &file{os: ours, source: ours, child: c}
	in.pipes = append(slices.DeleteFunc(in.pipes, func(f *file) bool { return f.child.hasExited() }), f)
	return push(L, in.handle(f))
}

func (c *child) hasExited() bool {
	select {
	case <-c.exited:
		return true
	default:
		return false
	}
}

// Close ends what the script left running, and closes the pipes of io.popen. A command that was
// written to may finish its work, unless ctx ends. Any other gets a moment, and is then ended.
func Close(ctx context.Context, L *lua.LState) {
	in := interpreterOf(L)
	var all sync.WaitGroup
	for _, f := range in.pipes {
		_ = f.os.Close() // the script may have closed it
		all.Go(func() {
			if f.child.fed {
				select {
				case <-f.child.exited:
				case <-ctx.Done():
				}
			}
			select {
			case <-f.child.exited:
			case <-time.After(killGrace):
				f.child.kill()
			}
		})
	}
	all.Wait()
	in.pipes = nil
}
