package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// notInCommandLog fails if tmux's log of commands holds the text, as it is or as hex keys.
func notInCommandLog(t *testing.T, server *tmuxtest.Server, text string) {
	t.Helper()
	client := server.Pane("", "TMUX= tmux -S "+server.Socket+" attach -t =main")
	var log string
	// In older versions, show-messages needs an attached client.
	tmuxtest.Eventually(t, "tmux's log", func() bool {
		log, _ = server.Try("show-messages")
		return strings.Contains(log, "paste-buffer")
	})
	server.Tmux("kill-pane", "-t", client)
	for _, form := range []string{text, fmt.Sprintf("% x", text), strings.Join(strings.Split(text, ""), " ")} {
		if at := strings.Index(log, form); at >= 0 {
			t.Fatalf("tmux logged: %s", log[max(at-100, 0):min(at+100, len(log))])
		}
	}
}

func TestInputIsNotInTmuxsCommandLog(t *testing.T) {
	w := newWorld(t)
	w.Tmux("set-option", "-s", "message-limit", "100000")
	r := w.Recorder("r", tmuxtest.BracketedPaste)
	w.ok("read", "r")
	w.given("hunter2").ok("type", "--file", "-", "r")
	w.afterRead("type", "r", "hunter2\nmore")
	w.afterRead("message", "r", "hunter2")
	w.afterRead("keys", "r", "Tab", "hunter2", "Enter", "h", "u", "n", "t", "e", "r", "2", "C-a", "s-hunter2")
	w.ok("eval", `bridge.pane("r"):input({ text = "hunter2\n\t", quoted = true })`)
	equal(t, r.Take(), "hunter2\x1b[200~hunter2\nmore\x1b[201~[tmux-bridge from:outside] hunter2\thunter2\rhunter2\x01s-hunter2hunter2\x16\n\x16\t")
	notInCommandLog(t, w.Server, "hunter2")
	w.noBuffers()
}

// manyPastes gives pane r more pastes than a client has pipes, and one that is too long for a pipe.
const manyPastes = `
	local pastes = { ("long\n"):rep(30000) }
	for i = 2, 150 do pastes[i] = "hunter2 " .. i end
	bridge.pane("r"):input({ pastes = pastes, keys = { "Enter" } })
	io.write("\27[200~", table.concat(pastes, "\27[201~\27[200~"), "\27[201~\r")`

func TestManyPastesArriveInOrderAndLeaveNothing(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", tmuxtest.BracketedPaste)
	sent := w.ok("eval", manyPastes)
	equal(t, r.Take(), sent)
	notInCommandLog(t, w.Server, "hunter2")
	left, _ := filepath.Glob(w.Home + "/tmux-bridge-*")
	equal(t, len(left), 0)

	w.with("TMPDIR="+w.Home+"/absent").fails("cannot pass a long text", "eval", manyPastes)
	equal(t, r.Take(), "")
	w.noBuffers()
}

func TestAUsersHooksAreNotReadAsReplies(t *testing.T) {
	w := newWorld(t)
	r := w.Recorder("r", "")
	unlabelled := w.Pane("", "cat")
	w.Tmux("set-option", "-w", "-t", unlabelled, "@name", "inherited")
	w.Tmux("set-option", "-p", "-t", r.ID, "synchronize-panes", "on")
	list := w.ok("list")
	for _, command := range strings.Fields(`capture-pane display-message list-panes list-clients show-options set-option
		copy-mode send-keys load-buffer paste-buffer new-window`) {
		scope := "-g"
		if command == "capture-pane" {
			scope = "-t=main:"
		}
		w.Tmux("set-hook", scope, "after-"+command+"[7]", `display-message -p "HOOK #{hook_arguments}" ; run-shell "echo HOOK; exit 3"`)
	}
	w.Tmux("set-hook", "-g", "after-set-hook", "display-message -p HOOK")

	equal(t, w.ok("list"), list)
	equal(t, w.ok("read", "r"), "recording\n")
	w.ok("type", "r", "a")
	w.afterRead("keys", "r", "Enter")
	w.fails("must read", "type", "r", "b")
	w.fails("no pane found", "read", "inherited")
	equal(t, w.run("wait", "r", "--for", "HOOK", "--timeout", "0.1").code, 124)
	equal(t, w.ok("eval", `
		local pane = bridge.pane("r")
		local lines = pane:screen().lines
		print(#lines, lines[1], pane:lock(function() return "locked" end))
		print(bridge.tmux("display-message", "-p", "-t", pane.id, "#{pane_id}"))
		print(bridge.tmux("capture-pane", "-p", "-J", "-t", pane.id):find("HOOK"), bridge.tmux("list-clients"))
		print(bridge.window({ command = "cat" }).pane.id)`), "24\trecording\tlocked\n"+r.ID+"\nnil\t\n%2\n")
	w.fails("is gone", "eval", `local pane = bridge.pane("%2") pane:kill()
		assert(bridge.is(select(2, pcall(pane.input, pane, { text = "x" })), "dead"))
		pane:read()`)
	w.fails("tmux:", "eval", `bridge.tmux("run-shell", "exit 3")`)

	for _, command := range []string{"paste-buffer", "set-option", "show-options"} {
		w.Tmux("set-hook", "-gu", "after-"+command)
	}
	equal(t, r.Take(), "a\r")
	equal(t, w.Tmux("show-options", "-pqv", "-t", r.ID, "synchronize-panes"), "on")
	equal(t, w.Tmux("show-hooks", "-t", "=main:", "after-queue"), "")
	equal(t, w.Tmux("show-options", "-wq", "-t", r.ID, "@bridge-step"), "")
	w.noBuffers()
}

func TestAKilledSenderLeavesNoText(t *testing.T) {
	w := newWorld(t)
	w.Recorder("r", "")
	pid := w.Tmux("display", "-p", "#{pid}")
	resume := func() { w.shell("kill -CONT " + pid) }
	defer resume()
	files := func() int {
		found, _ := filepath.Glob(w.Home + "/tmux-bridge-*/*")
		return len(found)
	}
	sender := w.start("eval", `local pane = bridge.pane("r") os.execute("kill -STOP `+pid+`")
		pane:input({ pastes = { "short", ("long\n"):rep(30000) } })`)
	tmuxtest.Eventually(t, "the long text's file", func() bool { return files() == 1 })
	_ = sender.Process.Kill()
	tmuxtest.Eventually(t, "the file to go", func() bool { return files() == 0 })
	resume()
	w.awaitNoClients()
	w.noBuffers()
}
