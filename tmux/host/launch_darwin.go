package host

import (
	"time"

	"golang.org/x/sys/unix"
)

func launch(pid int) (environment []string, started time.Time) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return nil, time.Time{}
	}
	_, environment = arguments(pid)
	return environment, time.Unix(info.Proc.P_starttime.Unix())
}
