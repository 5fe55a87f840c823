package stdlib

import "golang.org/x/sys/unix"

// parents maps each process that has not ended to its parent.
func parents() map[int]int {
	const zombie = 5 // SZOMB in sys/proc.h
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	parents := map[int]int{}
	for _, p := range processes {
		if p.Proc.P_stat != zombie {
			parents[int(p.Proc.P_pid)] = int(p.Eproc.Ppid)
		}
	}
	return parents
}
