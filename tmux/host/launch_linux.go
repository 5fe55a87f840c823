package host

import (
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func launch(pid int) (environment []string, started time.Time) {
	environ, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	then, ok := startSinceBoot(readProc(pid, "stat"))
	var uptime unix.Timespec
	if err != nil || !ok || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return nil, time.Time{}
	}
	return strings.Split(string(environ), "\x00"), time.Now().Add(then - time.Duration(uptime.Nano()))
}
