package host

import (
	"context"
	"os"
	"slices"
)

// A status is what the kernel says of one process.
type status struct {
	parent, group int
	foreground    int    // the group that holds its terminal
	terminal      uint64 // the device number of that terminal
}

// A table looks processes up. Each method gives the zero value for one that is gone.
type table interface {
	status(pid int) status
	children(pid int) []int
	argv(pid int) []string
}

// Foreground implements Host.
func (Local) Foreground(_ context.Context, parent int, roots []int) (map[int][]Process, error) {
	return foreground(localTable(), parent, roots), nil
}

func foreground(t table, parent int, roots []int) map[int][]Process {
	jobs := make(map[int][]Process, len(roots))
	for _, root := range roots {
		first := t.status(root)
		if first.parent != parent {
			continue
		}
		var job []Process
		add := func(pid int) {
			if argv := t.argv(pid); len(argv) > 0 {
				job = append(job, Process{pid, argv})
			}
		}
		family := []int{root}
		for i := 0; i < len(family); i++ {
			pid, s := family[i], first
			if i > 0 {
				s = t.status(pid)
			}
			if s.group == first.foreground {
				add(pid)
			}
			family = append(family, t.children(pid)...)
		}
		if !slices.Contains(family, first.foreground) {
			add(first.foreground)
		}
		jobs[root] = job
	}
	return jobs
}

// Ancestors returns the pids of this process and those above it, nearest first.
func Ancestors() []int {
	var pids []int
	t := localTable()
	for pid := os.Getpid(); pid > 0 && !slices.Contains(pids, pid); pid = t.status(pid).parent {
		pids = append(pids, pid)
	}
	return pids
}

// Argv returns the command line of a process on this machine, or nil.
func Argv(pid int) []string { return localTable().argv(pid) }

// IsDetached reports whether a process on this machine has no terminal, as a daemon has none.
func IsDetached(pid int) bool { return localTable().status(pid).foreground <= 0 }
