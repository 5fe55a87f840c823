package host

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A status is the kernel's record of one process.
type status struct {
	parent, group int
	foreground    int    // the foreground group of its terminal
	device        uint64 // the device number of that terminal
	tty           string // its path, if it is a pseudo-terminal
}

// A table looks processes up. Each method gives the zero value for one that is gone.
type table interface {
	status(pid int) status
	// children may leave out those that the main thread did not start, which is faster on Linux.
	children(pid int) []int
	childrenOfAllThreads(pid int) []int
	argv(pid int) []string
	cwd(pid int) string
	isRaw(terminal Terminal) bool
}

// Foreground implements Host.
func (Local) Foreground(_ context.Context, parent int, roots []int) (map[int]Job, error) {
	return foreground(localTable(), parent, roots), nil
}

func foreground(t table, parent int, roots []int) map[int]Job {
	jobs := make(map[int]Job, len(roots))
	for _, root := range roots {
		first := t.status(root)
		if first.parent != parent {
			continue
		}
		job := Job{Processes: foregroundGroup(t, root, first)}
		for inner, ok := wrapped(t, job.Processes); ok; inner, ok = wrapped(t, job.Processes) {
			job = Job{Processes: foregroundGroup(t, inner.PID, t.status(inner.PID)), Inner: append(job.Inner, inner)}
		}
		if len(job.Inner) > 0 && len(job.Processes) > 0 {
			job.Cwd = t.cwd(job.Processes[0].PID)
		}
		jobs[root] = job
	}
	return jobs
}

// foregroundGroup returns the foreground processes on the terminal of root, whose status is first.
func foregroundGroup(t table, root int, first status) []Process {
	if first.foreground <= 0 {
		return nil
	}
	var group []Process
	add := func(pid int) {
		if argv := t.argv(pid); len(argv) > 0 {
			group = append(group, Process{pid, argv})
		}
	}
	tree := []int{root}
	for i := 0; i < len(tree); i++ {
		pid, s := tree[i], first
		if i > 0 {
			s = t.status(pid)
		}
		if s.group == first.foreground {
			add(pid)
		}
		tree = append(tree, t.children(pid)...)
	}
	if !slices.Contains(tree, first.foreground) {
		add(first.foreground)
	}
	return group
}

// afterName returns the part of /proc/PID/stat after the name, which may itself contain a bracket.
func afterName(stat string) string { return stat[strings.LastIndexByte(stat, ')')+1:] }

// linuxStatus parses /proc/PID/stat, which may come from another host.
func linuxStatus(stat string) status {
	fields := strings.SplitN(afterName(stat), " ", 8)
	if len(fields) < 8 {
		return status{}
	}
	s := status{parent: number(fields[2]), group: number(fields[3]), device: uint64(number(fields[5])), foreground: number(fields[6])}
	const ptyMajor = 136
	if major, minor := s.device>>8&0xfff, s.device&0xff|s.device>>12&0xfff00; major == ptyMajor {
		s.tty = "/dev/pts/" + strconv.FormatUint(minor, 10)
	}
	return s
}

// waitsInRead reports whether the text of Linux's wchan files names a place where a read blocks.
func waitsInRead(wchan string) bool {
	return strings.Contains(wchan, "wait_woken") || strings.Contains(wchan, "n_tty_read")
}

func number(text string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(text))
	return n
}

// Ancestors implements Host.
func (Local) Ancestors() []int {
	var pids []int
	t := localTable()
	for pid := os.Getpid(); pid > 0 && !slices.Contains(pids, pid); pid = t.status(pid).parent {
		pids = append(pids, pid)
	}
	return pids
}

// Argv returns the command line of a process on this machine, or nil.
func Argv(pid int) []string { return localTable().argv(pid) }

// IsDetached reports whether a process on this machine has no terminal, like a daemon.
func IsDetached(pid int) bool { return localTable().status(pid).foreground <= 0 }
