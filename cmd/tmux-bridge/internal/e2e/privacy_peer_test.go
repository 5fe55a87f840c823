//go:build peers

package e2e

import (
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func TestPeerInputIsNotInTheOtherHostsCommandLog(t *testing.T) {
	h := newTwoHosts(t)
	r := h.far.Recorder("r", tmuxtest.BracketedPaste)
	h.ok(onBox("read", "r")...)
	h.given("hunter2").ok(onBox("type", "--file", "-", "r")...)
	sent := h.ok(onBox("eval", manyPastes)...)
	equal(t, r.Take(), "hunter2"+sent)
	notInCommandLog(t, h.far, "hunter2")
	equal(t, h.far.Tmux("list-buffers"), "")
}
