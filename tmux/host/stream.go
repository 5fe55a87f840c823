package host

import (
	"os/exec"
	"slices"
	"syscall"
)

// Shell returns a process, not yet started, that is an sh on the host and reads its
// commands from stdin. A signal to our own process group does not reach it.
func Shell(h Host) (*exec.Cmd, error) {
	process := exec.Command("/bin/sh")
	if remote, ok := h.(*SSH); ok {
		options, err := remote.options()
		if err != nil {
			return nil, err
		}
		process = sshCommand(append(slices.Clip(options), "--", remote.name, "exec /bin/sh")...)
	}
	if process.SysProcAttr == nil {
		process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	}
	return process, nil
}
