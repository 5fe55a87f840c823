package host

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	canonicalLineBytes = 4095
	getTermios         = unix.TCGETS
	countInput         = unix.TIOCINQ
)

func flushInput(fd int) error { return unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIFLUSH) }

type procTable struct{}

func localTable() table { return procTable{} }

// readProc reads the start of a /proc file in three system calls, where
// os.ReadFile takes nine: a list of panes reads hundreds of them.
func readProc(pid int, name string) string {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	var buf [4096]byte
	n, _ := unix.Read(fd, buf[:])
	_ = unix.Close(fd)
	return string(buf[:max(n, 0)])
}

func (procTable) status(pid int) status {
	stat := readProc(pid, "stat")
	// The name before the last bracket may hold anything.
	fields := strings.SplitN(stat[strings.LastIndexByte(stat, ')')+1:], " ", 8)
	if len(fields) < 8 {
		return status{}
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(fields[i])
		return n
	}
	return status{parent: number(2), group: number(3), terminal: uint64(number(5)), foreground: number(6)}
}

func (procTable) children(pid int) []int {
	var pids []int
	for field := range strings.FieldsSeq(readProc(pid, "task/"+strconv.Itoa(pid)+"/children")) {
		child, _ := strconv.Atoi(field)
		pids = append(pids, child)
	}
	return pids
}

func (procTable) argv(pid int) []string {
	line := strings.TrimRight(readProc(pid, "cmdline"), "\x00")
	if line == "" {
		return nil
	}
	return strings.Split(line, "\x00")
}

// IsReading reports whether a process is seen to be blocked in a read, as on a terminal.
func IsReading(pid int) bool {
	threads, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task")
	return slices.ContainsFunc(threads, func(thread os.DirEntry) bool {
		place := readProc(pid, "task/"+thread.Name()+"/wchan")
		return place == "wait_woken" || place == "n_tty_read"
	})
}
