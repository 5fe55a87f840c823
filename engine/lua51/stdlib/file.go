package stdlib

import (
	"bytes"
	"io"
	"os"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// file is an open Lua file. Writes are not buffered, so nothing is lost when a script ends early.
// Its fields belong to whoever holds the interpreter lock.
type file struct {
	os      *os.File  // nil for the host's three streams
	source  io.Reader // nil if it cannot be read
	host    io.Writer // for the host's stdout and stderr
	child   *child    // for io.popen
	regular bool      // on disk, so it never blocks for long
	closed  bool

	buffer  bytes.Buffer // read, but not yet handed to Lua
	taken   int          // counts the reads from buffer, so that a task can tell if another task has read
	pending *pendingRead
}

// pendingRead outlives a task that is cancelled, so that its bytes go to the next reader.
type pendingRead struct {
	done chan struct{}
	data []byte
	err  error
}

const readSize = 32 << 10

// background runs work, which may block for ever, on a goroutine, and closes done after it.
func background(work func()) (done chan struct{}) {
	done = make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return done
}

// openFile waits without the lock for anything but a regular file: a FIFO opens only once its
// other end does.
func (lib *Library) openFile(L *lua.LState, path string, flags int) (*file, error) {
	f := &file{}
	var err error
	open := func() { f.os, err = os.OpenFile(path, flags, 0o666) }
	if info, statErr := os.Stat(path); statErr != nil || info.Mode().IsRegular() {
		f.regular = true
		open()
	} else {
		lib.await(L, background(open), nil) // if it opens too late, the garbage collector closes it
	}
	f.source = f.os
	return f, err
}

// fill reads more into f.buffer. At the end of the file it returns io.EOF.
func (lib *Library) fill(L *lua.LState, f *file) error {
	lua51.CheckCancelled(L)
	lua51.CheckSize(L, f.buffer.Len())
	if f.source == nil {
		return syscall.EBADF
	}
	if f.regular {
		f.buffer.Grow(readSize)
		room := f.buffer.AvailableBuffer()[:readSize]
		n, err := f.source.Read(room)
		f.buffer.Write(room[:n])
		return err
	}
	if f.pending == nil {
		read := &pendingRead{data: make([]byte, readSize)}
		read.done = background(func() {
			n, err := f.source.Read(read.data)
			if read.data = read.data[:n]; n == 0 {
				read.err = err
			}
		})
		f.pending = read
	}
	read := f.pending
	lib.await(L, read.done, f.child)
	if f.pending == read { // else another task has stored it
		f.pending = nil
		f.buffer.Write(read.data)
	}
	return read.err
}

// peekUntil reads ahead until end finds where a piece ends, and returns the piece without taking
// it. At the end of the file the piece is all that is left. end is told how many bytes it has
// seen before, and returns -1 for more.
func (lib *Library) peekUntil(L *lua.LState, f *file, end func(data []byte, seen int) int) ([]byte, error) {
	for seen, atEnd := 0, false; ; {
		data := f.buffer.Bytes()
		if n := end(data, seen); n >= 0 {
			return data[:n], nil
		}
		if atEnd {
			return data, nil
		}
		taken := f.taken
		err := lib.fill(L, f)
		if atEnd = err == io.EOF; err != nil && !atEnd {
			return nil, err
		}
		if seen = len(data); f.taken != taken {
			seen = 0
		}
	}
}

func (f *file) take(n int) lua.LString {
	f.taken++
	return lua.LString(f.buffer.Next(n))
}

func (lib *Library) writeFile(L *lua.LState, f *file, data []byte) (err error) {
	switch {
	case f.host != nil:
		lib.write(L, f.host, data)
	case f.os == nil:
		err = syscall.EBADF
	case !f.regular:
		var failure error
		lib.await(L, background(func() { _, failure = f.os.Write(data) }), f.child)
		err = failure
	default:
		if f.buffer.Len() > 0 {
			_, err = f.seek(0, io.SeekCurrent)
		}
		if err == nil {
			_, err = f.os.Write(data)
		}
	}
	return err
}

func (f *file) seek(offset int64, whence int) (int64, error) {
	if f.os == nil {
		return 0, syscall.ESPIPE
	}
	if whence == io.SeekCurrent {
		offset -= int64(f.buffer.Len())
	}
	position, err := f.os.Seek(offset, whence)
	if err == nil {
		f.take(f.buffer.Len())
	}
	return position, err
}

func (lib *Library) closeFile(L *lua.LState, f *file) error {
	f.closed = true
	err := f.os.Close()
	if f.child != nil {
		lib.await(L, f.child.exited, f.child)
	}
	return err
}
