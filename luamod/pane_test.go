package luamod

import (
	"runtime"
	"strconv"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func TestAPaneIsOneValueHoweverItIsNamed(t *testing.T) {
	t.Parallel()
	real := tmuxtest.New(t)
	real.Pane("worker", "cat")
	prints(t, real, `
		local pane = bridge.pane("worker")
		print(pane == bridge.pane("%0"), pane == bridge.pane("main:0.0"), #bridge.panes({ pane, "work*" }), pane)
		local _, err = pcall(bridge.pane, "wroker")
		print(err.kind, err.hint:match("worker"))`,
		"true\ttrue\t1\tworker (%0)", "not_found\tworker")
}

func TestInputUsesUpTheReadAndRespectsTheLock(t *testing.T) {
	t.Parallel()
	real := tmuxtest.New(t)
	r := real.Recorder("r", "")
	real.Pane("other", "cat")
	prints(t, real, `
		local pane = bridge.pane("r")
		print(failure(pane.recheck, pane))
		pane:read()
		local screen = pane:recheck()
		pane:input({ text = "a", after = screen })
		print(failure(pane.input, pane, { text = "b", after = screen }))
		print(failure(pane.input, pane, { text = "c", after = bridge.pane("other"):screen() }))

		local locked = bridge.channel()
		local outsider = bridge.spawn(function()
			locked:receive()
			return failure(pane.input, pane, { text = "d" })
		end)
		pane:lock(function()
			locked:send(true)
			print(outsider:wait())
			pane:lock(function() pane:input({ text = "e" }) end)
		end)
		print(pane:screen().locked)`,
		"guard: must read the pane before interacting with r (%0)",
		"guard: must read the pane before interacting with r (%0)",
		"argument: pane:input: option 'after' is not a screen of pane r (%0)",
		"busy: another sender is delivering to pane r (%0)",
		"false")
	if got := r.Take(); got != "ae" {
		t.Fatalf("the pane got %q", got)
	}
}

func TestUnreadInputIsCountedAndDiscarded(t *testing.T) {
	t.Parallel()
	real := tmuxtest.New(t)
	real.Await(real.Pane("asleep", "stty raw; printf ready; exec sleep 1000"), "ready")
	prints(t, real, `
		local pane = bridge.pane("asleep")
		pane:input({ text = "abc" })
		pane:watch(function() return pane:unread() == 3 and not pane:is_running() end, { every = 0.01, timeout = 60 })
		print(pane:unread({ discard = true }), pane:unread(), pane:input_mode())`,
		"3\t0\tkeys")
}

func TestABusyProgramIsRunning(t *testing.T) {
	t.Parallel()
	real := tmuxtest.New(t)
	real.Await(real.Pane("busy", "printf ready; while :; do :; done"), "ready")
	prints(t, real, `print(bridge.pane("busy"):is_running())`, strconv.FormatBool(runtime.GOOS == "linux"))
}
