package stdlib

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

	"tmux-bridge/engine/lua51"
)

// child is a shell started by os.execute or io.popen. It stays in this process group, so that it
// can use the terminal.
type child struct {
	cmd       *exec.Cmd
	exited    chan struct{}
	killed    sync.Once
	writtenTo bool // the script writes to its stdin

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

func (lib *Library) newChild(command string) *child {
	c := &child{cmd: exec.Command("/bin/sh", "-c", command), arrived: make(chan struct{}, 1)}
	if stdin, ok := lib.Stdin.(*os.File); ok {
		c.cmd.Stdin = stdin
	}
	c.cmd.Stdout, c.cmd.Stderr = c.writerFor(lib.Stdout), c.writerFor(lib.Stderr)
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
	c.exited = background(func() { _ = c.cmd.Wait() }) // the status is read from ProcessState
	return nil
}

// await blocks until done is closed. Meanwhile it writes the output of c, which may be nil,
// and it ends c if the task is cancelled.
func (lib *Library) await(L *lua.LState, done <-chan struct{}, c *child) {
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
		lib.Block(L, func(ctx context.Context) {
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
			lib.writeOutput(L, c)
		}
	}
	returned = true
}

func (lib *Library) writeOutput(L *lua.LState, c *child) {
	c.mu.Lock()
	output := c.output
	c.output = nil
	c.mu.Unlock()
	for _, piece := range output {
		lib.write(L, piece.to, piece.data)
	}
}

func (lib *Library) execute(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return lua51.Push(L, lua.LNumber(1)) // there is a shell
	}
	c := lib.newChild(checkString(L, 1))
	if err := c.start(); err != nil {
		lib.Raise(L, err)
	}
	lib.await(L, c.exited, c)
	return lua51.Push(L, lua.LNumber(c.cmd.ProcessState.Sys().(syscall.WaitStatus)))
}

func (lib *Library) popen(L *lua.LState) int {
	command, mode := checkString(L, 1), optString(L, 2, "r")
	if mode != "r" && mode != "w" {
		return pushResult(L, syscall.EINVAL, command)
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return pushResult(L, err, command)
	}
	c := lib.newChild(command)
	if mode == "w" {
		ours, theirs = theirs, ours
		c.cmd.Stdin, c.writtenTo = theirs, true
	} else {
		c.cmd.Stdout = theirs
	}
	err = c.start()
	_ = theirs.Close()
	if err != nil {
		_ = ours.Close()
		return pushResult(L, err, command)
	}
	f := &file{os: ours, source: ours, child: c}
	lib.pipes = append(slices.DeleteFunc(lib.pipes, func(f *file) bool { return f.child.hasExited() }), f)
	return lua51.Push(L, lib.handle(f))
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
// written to may finish its work, unless ctx ends. Any other is ended after killGrace.
func (lib *Library) Close(ctx context.Context) {
	var all sync.WaitGroup
	for _, f := range lib.pipes {
		_ = f.os.Close() // the script may have closed it
		all.Go(func() {
			if f.child.writtenTo {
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
	lib.pipes = nil
}
