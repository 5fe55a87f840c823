package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yuin/gopher-lua/parse"

	"tmux-bridge/engine/luacats"
)

const annotations = `
---@alias State "idle"|"working"

---@alias Kind
---| "a" # One.
---| "b" # Another.

---@class bridge.Pane
---@field id string
local pane = {}

---@param lines? integer
---@param options? { raw?: boolean }
---@return string
function pane:read(lines, options) end

---@param states State|State[]
function pane:await(states) end

---@class bridge
bridge = {}

---@param target string
---@return bridge.Pane?
function bridge.pane(target) end

---@return bridge.Pane[]
function bridge.panes() end

---@return { code: integer }
function bridge.system() end

---@param fn function
---@param ... any
function bridge.spawn(fn, ...) end

---@param kind Kind
---@param other Kind|string
function bridge.is(kind, other) end
`

// check returns the problems of source, which has the local p, a pane.
func check(t *testing.T, source string) []Problem {
	t.Helper()
	api, err := luacats.Load(fstest.MapFS{"types/a.lua": {Data: []byte(annotations)}}, "types")
	chunk, syntax := parse.Parse(strings.NewReader(`local p = bridge.pane("a") `+source), "t")
	if err != nil || syntax != nil {
		t.Fatal(source, err, syntax)
	}
	for name, typ := range map[string]string{"bridge": "bridge", "ipairs": "", "string": Library + "string", Globals: Globals} {
		api.Add(Globals, &luacats.Member{Name: name, Type: typ})
	}
	api.Add(Library+"string", &luacats.Member{Name: "upper"})
	api.Classes["string"] = &luacats.Class{Alias: Library + "string"}
	return Check(chunk, api)
}

func TestFindings(t *testing.T) {
	for source, want := range map[string]string{
		`prnt()`:                    "undefined global 'prnt'",
		`do local a end return a`:   "undefined global 'a'",
		`local a = a`:               "undefined global 'a'",
		`bridge.pain()`:             "bridge has no 'pain'",
		`p:reed()`:                  "pane has no 'reed'",
		`return p.idd`:              "pane has no 'idd'",
		`p:read():uper()`:           "string has no 'uper'",
		`string.uper("a")`:          "string has no 'uper'",
		`return bridge.system().x`:  "the table has no 'x'",
		`bridge.panes()[1]:reed()`:  "pane has no 'reed'",
		`p.read()`:                  "'read' is a method: call it with a colon",
		`p.read(5)`:                 "'read' is a method: call it with a colon",
		`bridge:panes()`:            "'panes' is not a method: call it with a dot",
		`p:read(5, { row = true })`: "read has no option 'row'",
		`p:read({ row = true })`:    "read has no option 'row'",
		`bridge.pane("a", "b")`:     "pane takes at most 1 argument",
		`bridge.panes(1, 2)`:        "panes takes at most 0 arguments",
		`bridge.spawn("claude")`:    "spawn needs a function, not a string; " + LaunchHint,
		`p:await("busy")`:           "await does not take 'busy'; it takes idle, working",
		`p:await({ "idle", "x" })`:  "await does not take 'x'; it takes idle, working",
		`bridge.is("c")`:            "is does not take 'c'; it takes a, b",

		`for _, q in ipairs(bridge.panes()) do q:reed() end`: "pane has no 'reed'",
	} {
		problems := check(t, source)
		if len(problems) != 1 || strings.TrimSuffix(problems[0].Message+"; "+problems[0].Hint, "; ") != want {
			t.Errorf("%s: got %+v, want %s", source, problems, want)
		}
	}
}

func TestNoFindingWhereTheCodeMayBeRight(t *testing.T) {
	for _, source := range []string{
		`local function f() return later, viaG end later, _G.viaG = 1, 2`,
		`local function f() return f() end`,
		`repeat local done until done`,
		`function bridge:own() return self end bridge:own()`,
		`p:anything() p = {}`,
		`local function f(p) p:anything() end`,
		`return string.pack, _G.anything`,
		`p.read(p)`,
		`bridge.pane("a", nil, ...) bridge.spawn(ipairs, 1, 2, 3)`,
		`p:read(5, { raw = true }) p:await({ "idle", "working" }) bridge.is("b", "own")`,
		`local ipairs = ipairs for _, q in ipairs(bridge.panes()) do q:anything() end`,
	} {
		if problems := check(t, source); len(problems) > 0 {
			t.Errorf("%s: %+v", source, problems)
		}
	}
}

func TestEveryKindOfSyntaxIsWalked(t *testing.T) {
	const source = `local a = { [X] = X, -X, not X, #X } a[X] = X .. X
		while X do X(X) end repeat X:m() until X or X
		if X == X then X() else X() end do X.y = X + X end
		for _ = X, X, X do X() end for _ in X do X() end
		function a.f() return X end`
	count, parts := 0, strings.Split(source, "X")
	numbered := parts[0]
	for _, part := range parts[1:] {
		count++
		numbered += fmt.Sprint("x", count, part)
	}
	if problems := check(t, numbered); len(problems) != count {
		t.Errorf("%d of %d undefined globals were found: %+v", len(problems), count, problems)
	}
}

func TestProblemsAreInOrderAndLimited(t *testing.T) {
	problems := check(t, "bridge.pane('a',\n1,\nq, q)")
	if len(problems) != 2 || problems[0].Line != 2 || problems[1].Line != 3 {
		t.Fatalf("got %+v", problems)
	}
	if last := problems[1]; last.Name != "q" || !slices.Contains(last.Known, "p") || !slices.Contains(last.Known, "bridge") {
		t.Errorf("got %+v", last)
	}
	if got := len(check(t, strings.Repeat("q()\n", 2*maxProblems))); got != maxProblems {
		t.Errorf("got %d problems", got)
	}
}
