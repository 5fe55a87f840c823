package luamod

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
)

func init() {
	bridgeAPI.define("system(argv: strings, {stdin: string, cwd: string, env: table, timeout: seconds})", system)
	bridgeAPI.define("detach(argv: strings)", func(c *call) int {
		argv := c.argv()
		child := exec.Command(argv[0], argv[1:]...)
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		check(c.L, child.Start())
		go child.Wait() //nolint:errcheck // Only so that it leaves no zombie.
		return c.push(child.Process.Pid)
	})
	bridgeAPI.define("now()", func(c *call) int { return c.push(float64(time.Now().UnixMicro()) / 1e6) })
}

// maxOutput bounds each stream of a child process.
const maxOutput = 256 << 20

// A limitedText stops its process when that has printed more than maxOutput bytes.
type limitedText struct {
	text strings.Builder
	stop context.CancelCauseFunc
}

func (l *limitedText) Write(p []byte) (int, error) {
	if l.text.Len()+len(p) > maxOutput {
		err := engine.Fail("limit", "the command printed more than %d MiB", maxOutput>>20)
		l.stop(err)
		return 0, err
	}
	return l.text.Write(p)
}

func (c *call) argv() []string {
	argv := texts(engine.Items(c.args[0]))
	if len(argv) == 0 {
		c.fail("", "'argv' is empty")
	}
	return argv
}

func system(c *call) int {
	argv := c.argv()
	ctx, cancel := engine.WithTimeout(c.L.Context(), duration(c.option("timeout")))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	stdout, stderr := &limitedText{stop: stop}, &limitedText{stop: stop}
	child := exec.CommandContext(ctx, argv[0], argv[1:]...)
	child.Stdin, child.Stdout, child.Stderr = strings.NewReader(lua.LVAsString(c.option("stdin"))), stdout, stderr
	child.Dir = lua.LVAsString(c.option("cwd"))
	if env, ok := c.option("env").(*lua.LTable); ok {
		child.Env = child.Environ()
		env.ForEach(func(name, value lua.LValue) {
			child.Env = append(child.Env, name.String()+"="+c.fit(parameter{types: "string"}, "each of 'env'", value).String())
		})
	}
	if info, err := os.Stat(child.Dir); child.Dir != "" && (err != nil || !info.IsDir()) {
		engine.Raise(c.L, engine.Fail("not_found", "there is no folder %s", child.Dir))
	}
	// A group of its own lets cancellation reach its children too.
	child.SysProcAttr, child.WaitDelay = &syscall.SysProcAttr{Setsid: true}, time.Second
	child.Cancel = func() error {
		if syscall.Kill(-child.Process.Pid, syscall.SIGKILL) != nil {
			return os.ErrProcessDone
		}
		return nil
	}

	defer c.engine.Waiting("`" + argv[0] + "` to finish")()
	err := engine.Try(c.L, func(context.Context) error { return child.Run() })
	if cause, ok := errors.AsType[*engine.Error](context.Cause(ctx)); ok && cause.Kind == "timeout" {
		engine.Raise(c.L, engine.Fail("timeout", "%v waiting for `%s` to finish", cause, argv[0]))
	}
	check(c.L, context.Cause(ctx))
	if errors.Is(err, exec.ErrNotFound) {
		engine.Raise(c.L, engine.Fail("not_found", "cannot run %s: it is not on PATH", argv[0]).
			WithHint(`give each word as its own list item, as in { "git", "status" }`))
	} else if child.ProcessState == nil {
		engine.Raise(c.L, engine.Fail("system", "cannot run %s: %v", argv[0], cmp.Or(errors.Unwrap(err), err)))
	}
	code := child.ProcessState.ExitCode()
	if status := child.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		code = 128 + int(status.Signal())
	}
	return c.push(map[string]any{"stdout": stdout.text.String(), "stderr": stderr.text.String(), "code": code})
}
