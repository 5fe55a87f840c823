package engine

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// selfNaming returns files that each return their own path.
func selfNaming(paths ...string) map[string]string {
	files := map[string]string{}
	for _, path := range paths {
		files[path] = "return " + strconv.Quote(path)
	}
	return files
}

func TestWhereRequireLooks(t *testing.T) {
	library := newLibrary(t, selfNaming("lib/screens.lua", "agents/a.lua", "agents/b.lua", "commands/read.lua"), selfNaming(
		"config/lib/screens.lua", "beside/lib/screens.lua", "config/agents/a.lua", "beside/agents/b.lua",
		"beside/both.lua", "config/lib/both.lua", "config/lib/deep/own.lua", "beside/lib/near.lua",
	))
	for name, want := range map[string]string{
		"lib.screens": "lib/screens.lua", "screens": "config/lib/screens.lua", "lib.both": "config/lib/both.lua", "lib.near": "beside/lib/near.lua",
		"agents.a": "config/agents/a.lua", "agents.b": "agents/b.lua", "both": "beside/both.lua", "deep.own": "config/lib/deep/own.lua",
		"commands.read": "[] w.lua:1: module 'commands.read' not found",
	} {
		equal(t, newTestEngine(library).outcome(t.Context(), "print(require '"+name+"')"), want)
	}
}

func TestNames(t *testing.T) {
	library := newLibrary(t, selfNaming("commands/b.lua", "commands/c.lua"),
		selfNaming("config/commands/a.lua", "config/commands/c.lua", "config/commands/a_test.lua", "config/commands/.#a.lua", "config/commands/notes"))
	equal(t, strings.Join(library.Names("commands"), " "), "a b c")
}

func TestReadLimited(t *testing.T) {
	text := strings.Repeat("x", MaxInput+1)
	data, err := ReadLimited(strings.NewReader(text[1:]), "it")
	equal(t, err == nil && len(data) == MaxInput, true)
	_, err = ReadLimited(strings.NewReader(text), "it")
	equal(t, err.Error(), "it is over the limit of 16 MiB")
}

func TestWhoReachesInternalModules(t *testing.T) {
	const probe = `for _, name in ipairs({ "api", "internal.used", "internal.use", "internal.native", "internal.missing" }) do
		local ok, value = pcall(require, name)
		print(ok and value or value:match("not found") and "-")
	end`
	bundled := selfNaming("api.lua", "internal/used.lua", "internal/use.lua")
	bundled["commands/a.lua"], bundled["lib/probe.lua"] = `require("internal.used")`, probe
	library := newLibrary(t, bundled, selfNaming("beside/api.lua", "beside/internal/missing.lua"))
	const all, public = "api.lua internal/used.lua internal/use.lua native -", "beside/api.lua - - - beside/internal/missing.lua"
	for name, want := range map[string]string{
		"bundled:lib/probe.lua":                 all,
		"/src/scripts/internal/log/tests/a.lua": all,
		library.Config + "/commands/mine.lua":   "beside/api.lua internal/used.lua - - beside/internal/missing.lua",
		library.Config + "/agents/mine.lua":     public,
		library.Beside + "/commands/a.lua":      public,
		"/src/scripts/internal/log/a.lua":       public,
		"/src/internal/log/tests/a.lua":         public,
	} {
		e := newTestEngine(library)
		e.AddInternal("internal.native", func(L *lua.LState) int { return lua51.Push(L, lua.LString("native")) })
		proto, err := library.Compile([]byte(probe), name)
		equal(t, err, nil)
		e.L.SetGlobal("probe", e.Function(proto))
		t.Run(filepath.Base(filepath.Dir(name)), func(t *testing.T) { equal(t, e.outcome(t.Context(), "probe()"), want) })
	}
}

func TestAWorkflowDoesNotDisturbInternalModules(t *testing.T) {
	library := newLibrary(t, map[string]string{
		"internal/a.lua": `print("loaded") return { type(1), shared }`,
		"lib/use.lua":    `return function() return unpack(require("internal.a")) end`,
	}, nil)
	for _, c := range []script{
		{"package", `print(use()) print(package.loaded["internal.a"]) package.loaded["internal.a"] = { "mine" } print(use())`, "loaded number nil number"},
		{"preload", `package.preload["internal.a"] = error print(use())`, "loaded number"},
		{"globals", `type, unpack, require, shared = "bug", nil, nil, 1 print(use())`, "loaded number 1"},
		{"loadstring", `use() print((pcall(loadstring("require('internal.a')", "=bundled:lib/use.lua"))))`, "loaded false"},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, newTestEngine(library).outcome(t.Context(), `local use = require("lib.use") `+c.source), c.want)
		})
	}
}
