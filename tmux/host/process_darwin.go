package host

import (
	"context"
	"encoding/binary"
	"fmt"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	canonicalLineBytes = 1023
	getTermios         = unix.TIOCGETA
	countInput         = 0x4004667f // FIONREAD
)

func flushInput(fd int) error { return unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, unix.TCIFLUSH) }

type sysctlTable struct {
	localTerminals
	all func() ([]unix.KinfoProc, error)
}

func localTable() table {
	return sysctlTable{all: sync.OnceValues(func() ([]unix.KinfoProc, error) {
		return unix.SysctlKinfoProcSlice("kern.proc.all")
	})}
}

func (sysctlTable) status(pid int) status {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return status{}
	}
	e := &info.Eproc
	s := status{parent: int(e.Ppid), group: int(e.Pgid), foreground: int(e.Tpgid), device: uint64(e.Tdev)}
	if e.Tdev != -1 {
		s.tty = fmt.Sprintf("/dev/ttys%03d", unix.Minor(s.device))
	}
	return s
}

func (t sysctlTable) children(pid int) []int {
	var pids []int
	all, _ := t.all()
	for i := range all {
		if int(all[i].Eproc.Ppid) == pid {
			pids = append(pids, int(all[i].Proc.P_pid))
		}
	}
	return pids
}

func (t sysctlTable) childrenOfAllThreads(pid int) []int { return t.children(pid) }

func (sysctlTable) argv(pid int) []string {
	if argv, _ := arguments(pid); argv != nil {
		return argv
	}
	// Another user's arguments are hidden. The name is enough to recognise sudo.
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", pid); err == nil {
		if name := []string{unix.ByteSliceToString(info.Proc.P_comm[:])}; isWrapper(name) {
			return name
		}
	}
	return nil
}

func arguments(pid int) (argv, environment []string) {
	// The layout is argc, the program's path, NUL padding, the arguments, then the environment.
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	argc := min(len(words), int(binary.NativeEndian.Uint32(raw)))
	return words[:argc], words[argc:]
}

// IsReading implements Host. macOS does not show what a process waits for.
func (Local) IsReading(context.Context, []Process) (*bool, error) { return nil, nil }

// IsRunning is false: macOS reports sleeping processes as running too.
func (Local) IsRunning(int, int) bool { return false }
