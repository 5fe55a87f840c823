package host

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func launch(pid int) (environment []string, started time.Time) {
	const startField, tick = 19, 10 * time.Millisecond // after the name; USER_HZ is always 100
	environ, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	stat := readProc(pid, "stat")
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	var uptime unix.Timespec
	if err != nil || len(fields) <= startField || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return nil, time.Time{}
	}
	ticks, _ := strconv.ParseInt(fields[startField], 10, 64)
	age := time.Duration(uptime.Nano()) - time.Duration(ticks)*tick
	return strings.Split(string(environ), "\x00"), time.Now().Add(-age)
}
