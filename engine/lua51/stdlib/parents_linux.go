package stdlib

import (
	"bytes"
	"os"
	"strconv"
)

// parents maps each process that has not ended to its parent.
func parents() map[int]int {
	entries, _ := os.ReadDir("/proc")
	parents := map[int]int{}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // "pid (name) state parent ..."
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && fields[0][0] != 'Z' {
			parents[pid], _ = strconv.Atoi(string(fields[1]))
		}
	}
	return parents
}
