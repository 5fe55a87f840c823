package lua51_test

import (
	"strings"
	"testing"

	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/compiler"
	"tmux-bridge/engine/lua51/stdlib"
)

// Each of these would take minutes if it were quadratic, so the deadline in output is the check.
func TestLargeInputs(t *testing.T) {
	for source, want := range map[string]string{
		`local s, n = ("word "):rep(2e6):gsub("%s", "__") print(#s, n)`:                                "12000000 2000000",
		`print(#("a long line\n"):rep(8e5):gsub("[^\n]+", string.len))`:                                "2400000",
		`local t = {} for i = 1, 5e5 do t[i] = "nineteen characters" end print(#table.concat(t, ","))`: "9999999",
		`local s = ("x"):rep(1e7) print(#s:match("^(.-)$"), #s:match(".*"), s:find("(.-)\n"))`:         "10000000 10000000 nil",
		`print(((" "):rep(1e7) .. "x"):find("%s+$"))`:                                                  "nil",
		`local f = io.tmpfile() f:write(("x"):rep(1e7)) f:seek("set") print(#f:read())`:                "10000000",
		`local t = {} for i = 1, 1e6 do t[i] = i end while #t > 0 do t[#t] = nil end print(next(t))`:   "nil",
		`print(select("#", pcall(string.byte, ("x"):rep(1e5), 1, -1)))`:                                "100001",
	} {
		if got := fold(output(source)); got != want {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func TestLimits(t *testing.T) {
	for source, want := range map[string]string{
		`local s = ("x"):rep(1e12)`:                                  "resulting string too large",
		`local s = ("xx"):rep(math.huge)`:                            "resulting string too large",
		`unpack({}, 1, 1e9)`:                                         "too many results to unpack",
		`("x"):rep(2e6):byte(1, -1)`:                                 "string slice too long",
		`("x"):find(("x?"):rep(1e6))`:                                "pattern too complex",
		`("x"):find(("()"):rep(33))`:                                 "too many captures",
		`load("return 1", "name", "t", {})`:                          "use setfenv",
		`local function f(...) f(1, ...) end f(unpack({}, 1, 5000))`: "stack overflow",
	} {
		if got := output(source); !strings.HasPrefix(got, "error: t:1: ") || !strings.Contains(got, want) {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func BenchmarkNewState(b *testing.B) {
	for b.Loop() {
		stdlib.Open(lua51.NewState(), stdlib.Host{})
	}
}

func BenchmarkCompile(b *testing.B) {
	source := []byte(strings.Repeat("do\n"+programStart+"end\n", 10)) // 150 lines
	for b.Loop() {
		if _, err := compiler.Compile(source, "t"); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkScripts(b *testing.B) {
	const setup = `screen, big = ("$ make test && echo done  \n"):rep(50), ("some word "):rep(1e6)`
	for name, source := range map[string]string{
		"pcall_1000":  `for i = 1, 1000 do pcall(type, i) end`,
		"error_1000":  `for i = 1, 1000 do pcall(function() error("x") end) end`,
		"concat_1000": `for i = 1, 1000 do local s = "pane " .. i .. ":" end`,
		"yield_1000":  `for _ in coroutine.wrap(function() for i = 1, 1000 do coroutine.yield(i) end end) do end`,
		"trim_screen": `for line in screen:gmatch("[^\n]+") do line:match("^%s*(.-)%s*$") end`,
		"array_1e5":   `local t, sum = {}, 0 for i = 1, 1e5 do t[i] = i end for i = 1, #t do sum = sum + t[i] end`,
		"gsub_10MB":   `big:gsub("%s+", "_")`,
	} {
		b.Run(name, func(b *testing.B) {
			h := newHost()
			if err := h.run(b.Context(), setup); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				if err := h.run(b.Context(), source); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
