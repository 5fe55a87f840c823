package engine

import (
	"errors"
	"io/fs"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestExplain(t *testing.T) {
	library := newLibrary(t, map[string]string{"lib/strict.lua": `return function() error("refused") end`}, nil)
	for _, c := range []struct {
		source  string
		located bool
		want    string
	}{
		{`fail("busy", "in use")`, false, "error: in use\n"},
		{`fail("busy", "in use")`, true, "error: w.lua:1: in use\n  1 | fail(\"busy\", \"in use\")\n"},
		{"\n  fail('argument', 'wrong')", false, "error: w.lua:2: wrong\n  2 | fail('argument', 'wrong')\n"},
		{"local function f() error('bad', 2) end\nf()", false, "error: w.lua:2: bad\n  2 | f()\n"},
		{`require("lib.strict")()`, false, "error: w.lua:1: bundled:lib/strict.lua:1: refused\n  1 | require(\"lib.strict\")()\n"},
		{"\ufeffx = = 1", false, "error: w.lua:1: syntax error near '='\n  1 | x = = 1\n"},
		{"prnt()", false, "error: w.lua:1: attempt to call global 'prnt' (a nil value)\n  1 | prnt()\nhint: did you mean 'print'?\n"},
		{"os.tiem()", false, "error: w.lua:1: attempt to call field 'tiem' (a nil value)\n  1 | os.tiem()\nhint: did you mean 'time'?\n"},
		{`error({ kind = "k", message = "m\27[0m", detail = "a\n\nb", hint = "h" })`, false, "error: m\ufffd[0m\n  a\n\n  b\nhint: h\n"},
		{`error(setmetatable({ kind = "k" }, { __tostring = function() return "own" end }))`, false, "error: own\n"},
		{`error(setmetatable({ kind = "k" }, { __tostring = error }))`, false, "error: (error object is a table value)\n"},
		{"os.exit(3)", true, ""},
		{"", true, ""},
	} {
		e := newTestEngine(library)
		equal(t, e.Explain(e.run(t.Context(), c.source), c.located), c.want)
	}
}

func TestExitCode(t *testing.T) {
	for source, want := range map[string]int{
		"": 0, "os.exit(7)": 7, "error('x')": 1, `fail("timeout", "")`: 124, `fail("interrupted", "")`: 130, `fail("busy", "")`: 1,
	} {
		equal(t, ExitCode(newTestEngine(&Library{}).run(t.Context(), source)), want)
	}
}

func TestAGoErrorSurvivesATripThroughLua(t *testing.T) {
	e := newTestEngine(&Library{})
	e.L.Register("open", func(L *lua.LState) int { Raise(L, fs.ErrNotExist); return 0 })
	err := e.run(t.Context(), `local _, e = pcall(open) print(e.kind, e, "<" .. e .. ">") error(e)`)
	equal(t, e.stdout.String(), "system\tfile does not exist\t<file does not exist>\n")
	equal(t, errors.Is(err, fs.ErrNotExist), true)
}

func TestSuggest(t *testing.T) {
	known := []string{"send", "read", "broadcast", "id", "bat", "cat"}
	for word, want := range map[string]string{"snd": "send", "raed": "read", "READ": "read", "broadc": "broadcast", "hat": "bat", "x": "", "window": ""} {
		if want != "" {
			want = "did you mean '" + want + "'?"
		}
		equal(t, Suggest(word, known), want)
	}
}
