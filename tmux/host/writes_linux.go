package host

import (
	"encoding/binary"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A WriteNotifier reports the next write to a terminal. It fires once and must then
// be armed again, so a program that writes without pause costs nothing in between.
type WriteNotifier struct {
	path   string
	notify func()
	watch  int // 0 once it has fired
}

// One inotify instance serves the process, since a user may have only 128.
var notifiers struct {
	sync.Mutex
	fd  int
	set map[int]map[*WriteNotifier]bool
}

// OnWrite implements Host.
func (Local) OnWrite(terminal Terminal, notify func()) *WriteNotifier {
	if !terminal.isValid() {
		return nil
	}
	notifiers.Lock()
	defer notifiers.Unlock()
	if notifiers.set == nil {
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
		if err != nil {
			return nil
		}
		notifiers.fd, notifiers.set = fd, map[int]map[*WriteNotifier]bool{}
		go dispatchWrites(os.NewFile(uintptr(fd), "inotify"))
		go holdPastExit(fd)
	}
	if n := (&WriteNotifier{path: terminal.Path, notify: notify}); n.arm() {
		return n
	}
	return nil
}

// holdPastExit leaves a copy of fd with a cat that ends just after this process. The last
// close of an inotify instance blocks in the kernel, for longer than a `read` command takes.
func holdPastExit(fd int) {
	var alive [2]int
	cat, err := exec.LookPath("cat")
	if err != nil || unix.Pipe2(alive[:], unix.O_CLOEXEC) != nil {
		return
	}
	input := uintptr(alive[0])
	_, _ = syscall.ForkExec(cat, []string{"cat"}, &syscall.ProcAttr{Dir: "/", Files: []uintptr{input, input, input, uintptr(fd)}})
	_ = unix.Close(alive[0])
}

func (n *WriteNotifier) arm() bool {
	const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_DELETE_SELF | unix.IN_ONESHOT
	watch, err := unix.InotifyAddWatch(notifiers.fd, n.path, events)
	if err != nil {
		n.watch = -1
		return false
	}
	if notifiers.set[watch] == nil {
		notifiers.set[watch] = map[*WriteNotifier]bool{}
	}
	n.watch, notifiers.set[watch][n] = watch, true
	return true
}

// Fired reports whether there has been a write, and if so arms the notifier again.
func (n *WriteNotifier) Fired() bool {
	notifiers.Lock()
	defer notifiers.Unlock()
	fired := n.watch == 0
	if fired {
		n.arm()
	}
	return fired
}

// Close removes the notifier.
func (n *WriteNotifier) Close() {
	notifiers.Lock()
	defer notifiers.Unlock()
	if sharing := notifiers.set[n.watch]; sharing[n] {
		if delete(sharing, n); len(sharing) == 0 {
			delete(notifiers.set, n.watch)
			_, _ = unix.InotifyRmWatch(notifiers.fd, uint32(n.watch))
		}
	}
}

func dispatchWrites(events *os.File) {
	buf := make([]byte, 4096)
	for {
		size, err := events.Read(buf)
		if err != nil {
			return
		}
		notifiers.Lock()
		// Events about a file carry no name, so they all have one size.
		for at := 0; at+unix.SizeofInotifyEvent <= size; at += unix.SizeofInotifyEvent {
			watch := int(int32(binary.NativeEndian.Uint32(buf[at:])))
			for n := range notifiers.set[watch] {
				n.watch = 0
				n.notify()
			}
			delete(notifiers.set, watch)
		}
		notifiers.Unlock()
	}
}
