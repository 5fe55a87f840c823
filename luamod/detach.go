package luamod

import (
	"os/exec"
	"syscall"

	"tmux-bridge/engine"
)

func init() {
	bridgeAPI.define("detach(argv: strings)", func(c *call) int {
		argv := texts(engine.Items(c.args[0]))
		if len(argv) == 0 {
			c.fail("", "'argv' is empty")
		}
		child := exec.Command(argv[0], argv[1:]...)
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		check(c.L, child.Start())
		go child.Wait() //nolint:errcheck // Only so that it leaves no zombie.
		return c.push(child.Process.Pid)
	})
}
