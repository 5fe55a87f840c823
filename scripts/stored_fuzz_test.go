package scripts_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/scripts"
)

// readsAnything gives a profile a conversation from memory, and checks the shape of its answers.
const readsAnything = `
	local agent, text = ...
	local pane, profile = { cwd = "/tmp/demo" }, require("agents." .. agent)
	local others = { json = '{"sessionId": "session", "status": "idle"}', project_root = "/tmp/demo" }
	function pane.processes() return { { pid = 7, argv = { agent } } } end
	function pane.launch() return { env = { HOME = "/h" }, time = 1000 } end
	function pane.state() return "idle" end
	function pane.files() return { { path = "/h/chats/session.jsonl", size = #text } } end
	function pane.read_file(_, path, offset, limit)
		return (others[path:match("[^.]*$")] or text):sub(offset + 1, offset + limit)
	end
	local turn = profile.turn(pane, "aaa1", 1000)()
	if turn then
		assert(text:find("aaa1", 1, true), "a turn for an id that is not there")
		assert(("working done interrupted error"):find(turn.status, 1, true))
		assert(turn.status ~= "done" or type(turn.text) == "string")
	end
	for _, call in ipairs(profile.pending(pane)) do
		assert(call.kind ~= "command" or type(call.command) == "string")
	end`

func FuzzStoredConversations(f *testing.F) {
	agents := []string{"claude", "codex", "gemini"}
	for i, agent := range agents {
		text, err := os.ReadFile("testdata/stored/" + agent + ".jsonl")
		if err != nil {
			f.Fatal(err)
		}
		lines := strings.SplitAfter(string(text), "\n")
		for _, count := range []int{6, 12, 24} {
			f.Add(uint8(i), strings.Join(lines[:min(count, len(lines))], ""))
		}
	}
	library := &engine.Library{Bundled: scripts.Files}
	chunk, err := library.Compile([]byte(readsAnything), "fuzz")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, agent uint8, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		e := engine.New(engine.Options{Library: library, Stdout: t.Output(), Stderr: t.Output()})
		luamod.Open(e, luamod.Options{})
		if err := e.Run(ctx, func(L *lua.LState) {
			engine.Call(L, L.Context(), L.NewFunctionFromProto(chunk), lua.LString(agents[int(agent)%len(agents)]), lua.LString(text))
		}); err != nil {
			t.Fatal(err)
		}
	})
}
