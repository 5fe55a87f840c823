package luamod

import (
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func TestPressIsFalseOnceTheCursorHasMoved(t *testing.T) {
	t.Parallel()
	real := tmuxtest.New(t)
	real.Pane("cat", "cat")
	prints(t, real, `
		local pane = bridge.pane("cat")
		pane:tap(function(tap)
			local before = pane:screen()
			print(tap:press(before, { "a" }, { set = { ["@key"] = "a" } }))
			pane:wait("a", { timeout = 60 })
			print(tap:press(before, { "b" }, { set = { ["@key"] = "b" } }))
			bridge.tmux("select-pane", "-d", "-t", pane.id)
			print(failure(tap.press, tap, pane:screen(), { "c" }))
		end)
		local screen = pane:screen({ options = { "@key" } })
		print(screen.lines[1], screen.options["@key"])`,
		"true", "false", "refused: pane cat (%0) has its input turned off", "a\ta")
}

func TestATimeoutQuotesWholeCharacters(t *testing.T) {
	t.Parallel()
	real := tmuxtest.New(t)
	real.Await(real.Pane("cat", "stty raw -echo; printf ready; exec cat"), "ready")
	// The last 2,000 bytes of three-byte characters start inside one.
	prints(t, real, `
		local pane = bridge.pane("cat")
		pane:tap(function(tap)
			tap:open()
			tap:store("")
			pane:input({ text = ("字"):rep(1000) })
			bridge.timeout(60, function()
				repeat until #tap:read("never", { patience = 0.01 }) == 3000
			end)
			local _, err = pcall(bridge.timeout, 0.2, function() tap:read("never") end)
			print(err.kind, err.detail == "| " .. ("字"):rep(666))
		end)`,
		"timeout\ttrue")
}
