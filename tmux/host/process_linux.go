package host

import (
	"context"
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

type procTable struct{ localTerminals }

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

// threads returns the folder of each of a process's threads, as readProc takes it.
func threads(pid int) []string {
	entries, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task")
	folders := make([]string, len(entries))
	for i, entry := range entries {
		folders[i] = "task/" + entry.Name()
	}
	return folders
}

func (procTable) status(pid int) status { return linuxStatus(readProc(pid, "stat")) }

func (procTable) children(pid int) []int { return childrenOf(pid, "task/"+strconv.Itoa(pid)) }

func (procTable) childrenOfAllThreads(pid int) []int { return childrenOf(pid, threads(pid)...) }

func childrenOf(pid int, threads ...string) []int {
	var pids []int
	for _, thread := range threads {
		for field := range strings.FieldsSeq(readProc(pid, thread+"/children")) {
			pids = append(pids, number(field))
		}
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

func (procTable) cwd(pid int) string {
	folder, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/cwd")
	return folder
}

// IsReading implements Host.
func (Local) IsReading(_ context.Context, processes []Process) (*bool, error) {
	return new(slices.ContainsFunc(processes, func(process Process) bool {
		return slices.ContainsFunc(threads(process.PID), func(thread string) bool {
			return waitsInRead(readProc(process.PID, thread+"/wchan"))
		})
	})), nil
}

// IsRunning implements Host. It checks only the main thread of each process.
func (Local) IsRunning(parent, root int) bool {
	return slices.ContainsFunc(foreground(localTable(), parent, []int{root})[root].Processes, func(process Process) bool {
		state := afterName(readProc(process.PID, "stat"))
		return strings.HasPrefix(state, " R") || strings.HasPrefix(state, " D")
	})
}
