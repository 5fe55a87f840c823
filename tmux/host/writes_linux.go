package host

import (
	"encoding/binary"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A WriteAlarm tells of the next write to a terminal. It rings once and must then
// be set again, so a program that writes without pause costs nothing in between.
type WriteAlarm struct {
	path  string
	ring  func()
	watch int // 0 once it has rung
}

// One inotify instance serves the process, since a user may have only 128.
var alarms struct {
	sync.Mutex
	fd  int
	set map[int]map[*WriteAlarm]bool
}

// OnWrite sets an alarm, or returns nil if the system has none to give.
func OnWrite(path string, ring func()) *WriteAlarm {
	alarms.Lock()
	defer alarms.Unlock()
	if alarms.set == nil {
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
		if err != nil {
			return nil
		}
		alarms.fd, alarms.set = fd, map[int]map[*WriteAlarm]bool{}
		go ringAlarms(os.NewFile(uintptr(fd), "inotify"))
		go outlast(fd)
	}
	if a := (&WriteAlarm{path: path, ring: ring}); a.arm() {
		return a
	}
	return nil
}

// outlast leaves a copy of fd with a cat that ends just after this process. The last
// close of an inotify instance waits for the kernel, for longer than a whole read takes.
func outlast(fd int) {
	var alive [2]int
	cat, err := exec.LookPath("cat")
	if err != nil || unix.Pipe2(alive[:], unix.O_CLOEXEC) != nil {
		return
	}
	input := uintptr(alive[0])
	_, _ = syscall.ForkExec(cat, []string{"cat"}, &syscall.ProcAttr{Dir: "/", Files: []uintptr{input, input, input, uintptr(fd)}})
	_ = unix.Close(alive[0])
}

func (a *WriteAlarm) arm() bool {
	const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_DELETE_SELF | unix.IN_ONESHOT
	watch, err := unix.InotifyAddWatch(alarms.fd, a.path, events)
	if err != nil {
		a.watch = -1
		return false
	}
	if alarms.set[watch] == nil {
		alarms.set[watch] = map[*WriteAlarm]bool{}
	}
	a.watch, alarms.set[watch][a] = watch, true
	return true
}

// Rang reports whether the alarm has rung, and if so sets it again.
func (a *WriteAlarm) Rang() bool {
	alarms.Lock()
	defer alarms.Unlock()
	rang := a.watch == 0
	if rang {
		a.arm()
	}
	return rang
}

// Close removes the alarm.
func (a *WriteAlarm) Close() {
	alarms.Lock()
	defer alarms.Unlock()
	if sharing := alarms.set[a.watch]; sharing[a] {
		if delete(sharing, a); len(sharing) == 0 {
			delete(alarms.set, a.watch)
			_, _ = unix.InotifyRmWatch(alarms.fd, uint32(a.watch))
		}
	}
}

func ringAlarms(events *os.File) {
	buf := make([]byte, 4096)
	for {
		n, err := events.Read(buf)
		if err != nil {
			return
		}
		alarms.Lock()
		// Events about a file carry no name, so they all have one size.
		for at := 0; at+unix.SizeofInotifyEvent <= n; at += unix.SizeofInotifyEvent {
			watch := int(int32(binary.NativeEndian.Uint32(buf[at:])))
			for a := range alarms.set[watch] {
				a.watch = 0
				a.ring()
			}
			delete(alarms.set, watch)
		}
		alarms.Unlock()
	}
}
