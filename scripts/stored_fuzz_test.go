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
	local pane, process = { cwd = "/tmp/demo" }, { pid = 7, argv = { agent } }
	local others = { json = '{"sessionId": "session", "status": "busy"}', project_root = "/tmp/demo", pid = "" }
	function pane.processes() return { process } end
	function pane.launch() return { env = { HOME = "/h" }, time = 1000 } end
	function pane.screen() return { lines = { "[id:aaa1] mock:say first" } } end
	function pane.open_files() return {} end
	function pane.files() return { { path = "/h/chats/session.jsonl", size = #text } } end
	function pane.read_file(_, path, offset, limit)
		return (others[path:match("[^.]*$")] or text):sub(offset + 1, offset + limit)
	end
	local conversation = require("internal.agent.records.conversation").of(
		{ pane = pane, name = agent, profile = require("agents." .. agent), process = process })
	conversation:current()
	conversation:activity()
	local turn = conversation:turn("aaa1", 1000, function() return true end)()
	if turn then
		assert(text:find("aaa1", 1, true), "a turn for an id that is not there")
		assert(("working done interrupted error limited"):find(turn.status, 1, true))
		assert(turn.status ~= "done" or type(turn.text) == "string")
	end
	for _, call in ipairs(conversation:calls()) do
		assert(call.kind ~= "command" or type(call.command) == "string")
	end`

func FuzzStoredConversations(f *testing.F) {
	agents := []string{"claude", "codex", "gemini"}
	for i, agent := range agents {
		text, err := os.ReadFile("internal/agent/testdata/stored/" + agent + ".jsonl")
		if err != nil {
			f.Fatal(err)
		}
		lines := strings.SplitAfter(string(text), "\n")
		for _, count := range []int{6, 12, 24} {
			f.Add(uint8(i), strings.Join(lines[:min(count, len(lines))], ""))
		}
	}
	library := &engine.Library{Bundled: scripts.Files}
	chunk, err := library.Compile([]byte(readsAnything), "internal/agent/tests/fuzz.lua")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, agent uint8, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		e := engine.New(engine.Options{Library: library, Stdout: t.Output(), Stderr: t.Output()})
		luamod.Open(e, luamod.Options{})
		if err := e.Run(ctx, func(L *lua.LState) {
			engine.Call(L, L.Context(), e.Function(chunk), lua.LString(agents[int(agent)%len(agents)]), lua.LString(text))
		}); err != nil {
			t.Fatal(err)
		}
	})
}
