package e2e

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"tmux-bridge/engine/lint"
)

func TestCheckFindsMistakes(t *testing.T) {
	w := newWorld(t)
	const pane = `local p = bridge.pane("a") `
	for code, want := range map[string]string{
		"if x then":                                          "syntax error near '<eof>'",
		"break":                                              "no loop to break",
		`pirnt("x")`:                                         "undefined global 'pirnt'; did you mean 'print'?",
		"local writer = 1 print(writr)":                      "undefined global 'writr'; did you mean 'writer'?",
		"do local inner end return inner":                    "undefined global 'inner'",
		"local again = again":                                "undefined global 'again'",
		`test("a", print)`:                                   "undefined global 'test'",
		`string.fromat("x")`:                                 "string has no 'fromat'; did you mean 'format'?",
		"bridge.slep(1)":                                     "bridge has no 'slep'; did you mean 'sleep'?",
		"return bridge.json.encod":                           "bridge.json has no 'encod'; did you mean 'encode'?",
		"local re = bridge.re re.mach()":                     "bridge.re has no 'mach'; did you mean 'match'?",
		pane + "p:raed()":                                    "pane has no 'raed'; did you mean 'read'?",
		pane + "return p.server:pane(1).lable":               "pane has no 'lable'; did you mean 'label'?",
		pane + `p:wait("x", { timout = 1 })`:                 "wait has no option 'timout'; did you mean 'timeout'?",
		pane + "p:read({ al = true })":                       "read has no option 'al'; did you mean 'all'?",
		pane + `p:read():mtach("x")`:                         "string has no 'mtach'; did you mean 'match'?",
		pane + `p.type("x")`:                                 "'type' is a method: call it with a colon",
		`bridge:pane("a")`:                                   "'pane' is not a method: call it with a dot",
		`bridge.window({ lable = "a" })`:                     "window has no option 'lable'; did you mean 'label'?",
		pane + `p:message("hi", { enter = true })`:           "message takes at most 1 argument",
		pane + `p:wait_state("idle draft")`:                  "wait_state does not take 'idle draft'; it takes asking, dead, draft, idle, shell, starting, unknown, working",
		pane + `p:wait_state({ "idle", "busy" })`:            "wait_state does not take 'busy'; it takes asking, dead, draft, idle, shell, starting, unknown, working",
		`bridge.spawn("name", { agent = "claude" })`:         "spawn needs a function, not a string; " + lint.LaunchHint,
		"bridge.session().pane:kil()":                        "pane has no 'kil'; did you mean 'kill'?",
		"for _, p in ipairs(bridge.panes()) do p:kyes() end": "pane has no 'kyes'; did you mean 'keys'?",
	} {
		equal(t, w.given("\n"+code).run("check", "-"), result{"stdin:2: " + want + "\n", "", 1})
	}
}

func TestCheckIsQuietWhenUnsure(t *testing.T) {
	w := newWorld(t)
	w.write(".config/tmux-bridge/lib/pane/greet.lua", "error('must not run')")
	w.write(".config/tmux-bridge/lib/pane/type.lua", "error('must not run')")
	w.write(".config/tmux-bridge/lib/server/mine.lua", "error('must not run')")
	equal(t, w.ok("check", w.write("a_test.lua", `test("a", function() test.equal(1, 1) end)`), w.write("a.lua", `
os.exit(3)
local function early() return later, viaG, arg[1] end
later, _G.viaG = 1, 2
function global() return global end
local function again() return again end
local p = bridge.pane("a")
local function use() p:mine() end
p = {}
local bridge_like = { json = {} }
do local bridge = bridge_like; bridge.anything() end
function bridge.added() end
function string:trim() return self end
bridge.added(("x"):trim(), table.missing or unpack)
repeat local done = true until done
local q = bridge.pane("b")
q:greet(); q:type("x", { own = 1 }); q.read(q); bridge.mine(); q.server:mine()
pcall(q.read, q); q:set({ anything = "x" }); bridge.panes({ "a", q })
bridge.all({ f = function() return print end }).f()
for q in pairs({}) do q:other() end
`)), "")
}

func TestCheckReportsEachFile(t *testing.T) {
	w := newWorld(t)
	w.write("a.lua", "\ufeff#!/usr/bin/env tmux-bridge\r\n\r\npirnt()\r\n")
	w.write("b_test.lua", "test.eqaul(1, 1)")
	equal(t, w.run("check", "a.lua", "none.lua", "b_test.lua"), result{`a.lua:3: undefined global 'pirnt'; did you mean 'print'?
none.lua: no such file or directory
b_test.lua:1: test has no 'eqaul'; did you mean 'equal'?
`, "", 1})
	equal(t, w.run("check", "--json", "a.lua"),
		result{`[{"file":"a.lua","line":3,"message":"undefined global 'pirnt'","hint":"did you mean 'print'?"}]` + "\n", "", 1})
	equal(t, w.ok("check", "--json", "-"), "[]\n")
}

func TestCheckPassesTheProjectsOwnLua(t *testing.T) {
	w, args := newWorld(t), []string{"check"}
	root, _ := filepath.Abs(repository)
	for _, folder := range []string{"scripts", "examples"} {
		_ = filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, _ error) error {
			if strings.HasSuffix(path, ".lua") && !strings.Contains(strings.TrimPrefix(path, root), "/testdata/") {
				args = append(args, path)
			}
			return nil
		})
	}
	equal(t, len(args) > 40, true)
	equal(t, w.ok(args...), "")
}
