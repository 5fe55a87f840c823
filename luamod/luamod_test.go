package luamod

import (
	"io"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/scripts"
	"tmux-bridge/tmux"
	"tmux-bridge/tmux/tmuxtest"
)

// prelude defines failure(fn, ...), which returns the kind and message of the error.
const prelude = `local function failure(...)
	local ok, err = pcall(...)
	return ok and "no error" or err.kind .. ": " .. err.message
end `

// prints runs Lua as a workflow on a server, which may be nil, and compares the lines that it prints.
func prints(t *testing.T, real *tmuxtest.Server, code string, want ...string) {
	t.Helper()
	var stdout strings.Builder
	e := engine.New(engine.Options{Library: &engine.Library{Bundled: scripts.Files}, Stdout: &stdout, Stderr: io.Discard})
	options := Options{Reader: &tmux.Reader{}, Workflow: true}
	if real != nil {
		server := tmux.New(tmux.Address{Socket: real.Socket})
		server.MaxSilence = time.Minute // The machine may be busy.
		options.Server = func() *tmux.Server { return server }
	}
	Open(e, options)
	chunk, err := e.Library.Compile([]byte(prelude+code), "test.lua")
	if err == nil {
		err = e.Run(t.Context(), func(L *lua.LState) { engine.Call(L, L.Context(), e.Function(chunk)) })
	}
	if got, want := stdout.String(), strings.Join(want, "\n")+"\n"; err != nil || got != want {
		t.Fatalf("error: %v\ngot:\n%s\nwant:\n%s", err, got, want)
	}
}
