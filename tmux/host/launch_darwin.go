package host

import (
	"encoding/binary"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func launch(pid int) (environment []string, started time.Time) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return nil, time.Time{}
	}
	// The layout is argc, the program's path, NUL padding, the arguments, then the environment.
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return nil, time.Time{}
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	argc := min(len(words), int(binary.NativeEndian.Uint32(raw)))
	return words[argc:], time.Unix(info.Proc.P_starttime.Unix())
}
