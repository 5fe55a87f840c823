package engine_test

import (
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/engine/luacats"
	"tmux-bridge/luamod"
	"tmux-bridge/scripts"
	"tmux-bridge/tmux"
	"tmux-bridge/tmux/tmuxtest"
)

// strict treats tables as libraries such as Penlight's do: it edits the metatable that it finds.
// Reading an unset key is then an error in Lua, and gives nil in Go.
const strict = `
local function strict(t)
  local meta = getmetatable(t) or getmetatable(setmetatable(t, {}))
  local fallback = rawget(meta, "__index")
  function meta.__index(_, key)
    if debug.getinfo(2, "S").what == "C" then return nil end
    local value = fallback and fallback(t, key)
    if value == nil then error("'" .. key .. "' is not declared", 2) end
    return value
  end
end
arg = {}
for _, value in pairs(_G) do
  if type(value) == "table" then strict(value) end
end
for _, name in ipairs({ "fs", "json", "re", "text" }) do strict(bridge[name]) end
assert(not pcall(function() return undeclared end))
assert(not pcall(function() return ("").undeclared end))
`

// runStrictly runs source, as the file w.lua, after strict, and returns the report of its error.
func runStrictly(t *testing.T, source func(api *luacats.API) string) string {
	world := tmuxtest.New(t)
	world.Bash("shell")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	library, server := &engine.Library{Bundled: scripts.Files}, tmux.New(tmux.Address{Socket: world.Socket})
	e := engine.New(engine.Options{Library: library, Stdout: t.Output(), Stderr: t.Output()})
	luamod.Open(e, luamod.Options{Server: func() *tmux.Server { return server }, Reader: &tmux.Reader{}, Workflow: true})
	return e.Explain(e.Run(t.Context(), func(L *lua.LState) {
		for _, file := range [][2]string{{"strict.lua", strict}, {"w.lua", source(e.API())}} {
			proto, err := library.Compile([]byte(file[1]), file[0])
			if err != nil {
				engine.Raise(L, err)
			}
			engine.Call(L, L.Context(), e.Function(proto))
		}
	}), true)
}

func TestTheWholeAPILoadsUnderAStrictModule(t *testing.T) {
	report := runStrictly(t, func(api *luacats.API) string {
		source := `local pane, _ = bridge.pane("shell")` + "\n"
		for class, members := range api.Classes {
			if class == "bridge.Pane" {
				class = "pane"
			} else if !strings.HasPrefix(class, "bridge") || class != strings.ToLower(class) {
				continue
			}
			for _, member := range members.Members {
				source += fmt.Sprintf("_ = %s[%q]\n", class, member.Name)
			}
		}
		if !strings.Contains(source, `bridge.json["encode"]`) || !strings.Contains(source, `pane["ask"]`) {
			t.Errorf("the annotations were not read:\n%s", source)
		}
		return source + `
			assert(pane:exec("echo hi").output == "hi\n")
			assert(pane:state() == "shell" and #pane:held() == 0)
			assert(bridge.is(select(2, pcall(pane.send, pane, "hello")), "shell") and not bridge.is("text", "shell"))
			assert(bridge.map({ "[1]" }, function(text) return bridge.json.decode(text) end)[1][1] == 1)`
	})
	if report != "" {
		t.Error(report)
	}
}

func TestAMisspeltNameGetsOurErrorUnderAStrictModule(t *testing.T) {
	for source, want := range map[string]string{
		"bridge.slep(1)":       "error: w.lua:1: bridge has no 'slep'\n  1 | bridge.slep(1)\nhint: did you mean 'sleep'?\n",
		"bridge.json.encod(1)": "error: w.lua:1: bridge.json has no 'encod'\n  1 | bridge.json.encod(1)\nhint: did you mean 'encode'?\n",
	} {
		if got := runStrictly(t, func(*luacats.API) string { return source }); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
