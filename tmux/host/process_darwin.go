package host

import (
	"encoding/binary"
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
	all func() ([]unix.KinfoProc, error)
}

func localTable() table {
	return sysctlTable{sync.OnceValues(func() ([]unix.KinfoProc, error) {
		return unix.SysctlKinfoProcSlice("kern.proc.all")
	})}
}

func (sysctlTable) status(pid int) status {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return status{}
	}
	e := &info.Eproc
	return status{parent: int(e.Ppid), group: int(e.Pgid), foreground: int(e.Tpgid), terminal: uint64(e.Tdev)}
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

func (sysctlTable) argv(pid int) []string {
	argv, _ := arguments(pid)
	return argv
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

// IsReading is false: macOS does not show what a process waits for.
func IsReading(int) bool { return false }
