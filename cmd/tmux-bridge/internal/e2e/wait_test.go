package e2e

import (
	"path/filepath"
	"testing"
)

// TestWaitingByPolling runs the Lua tests of waiting without inotify, as on macOS.
func TestWaitingByPolling(t *testing.T) {
	tests, _ := filepath.Abs(repository + "/luamod/tests/waiting_test.lua")
	contains(t, newWorld(t).with("TMUX_BRIDGE_POLL=1").ok("test", tests), " passed, 0 failed")
}
