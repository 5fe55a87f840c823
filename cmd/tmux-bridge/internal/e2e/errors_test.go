package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// script runs source as the workflow w.lua.
func (w *world) script(source string) result {
	w.write("w.lua", source)
	return w.run("run", "w.lua")
}

func (w *world) awaitFile(name string) {
	w.t.Helper()
	tmuxtest.Eventually(w.t, name, func() bool {
		_, err := os.Stat(filepath.Join(w.Home, name))
		return err == nil
	})
}

func TestErrorsShowTheUsersLine(t *testing.T) {
	w := newWorld(t)
	w.Bash("claude")
	for _, c := range []struct{ line, message, hint string }{
		{`error("boom")`, "boom", ""},
		{`error(setmetatable({}, { __tostring = function() return "mine" end }))`, "mine", ""},
		{`local x = = 1`, "syntax error near '='", ""},
		{`return pane.label.x.y`, "attempt to index field 'x' (a nil value)", ""},
		{`pirnt("x")`, "attempt to call global 'pirnt' (a nil value)", "did you mean 'print'?"},
		{`pnae:read()`, "attempt to index global 'pnae' (a nil value)", "did you mean 'pane'?"},
		{`string.fromat("x")`, "attempt to call field 'fromat' (a nil value)", "did you mean 'format'?"},
		{`pane:read():mtach("x")`, "attempt to call method 'mtach' (a nil value)", "did you mean 'match'?"},
		{`bridge.slep(1)`, "bridge has no 'slep'", "did you mean 'sleep'?"},
		{`pane:raed()`, "pane has no 'raed'", "did you mean 'read'?"},
		{`pane:wait("x", { timout = 1 })`, "pane:wait: unknown option 'timout'", "did you mean 'timeout'?"},
		{`pane:type("x", { entr = true })`, "pane:type: unknown option 'entr'", "did you mean 'enter'?"},
		{`pane:message("hi", { enter = true })`, "pane:message: a table is one argument too many", "it takes (text)"},
		{`pane:read(5, {}, true)`, "pane:read: true is one argument too many", "it takes (lines?, options)"},
		{`return bridge.pane("claude", "codex")`, "bridge.pane: a string is one argument too many", "it takes (target)"},
		{`assert(pcall(bridge.sleep, 0, 1))`, "bridge.sleep: 1 is one argument too many", "it takes (seconds)"},
		{`bridge.text.shell(("a"):gsub("a", "b")) bridge.sleep(0, nil) bridge.map({ "claude" }, bridge.pane) error("passed")`, "passed", ""},
		{`pane:wait_state("idle draft")`, "pane:wait_state: there is no state 'idle draft'", "give one state or a list of them: idle, draft, working, asking, starting, shell, dead, unknown"},
		{`pane:wait_state({})`, "pane:wait_state: the list of states is empty", ""},
		{`bridge.spawn("name")`, "bridge.spawn: 'fn' must be a function, not a string", "bridge.spawn runs a function as a task; to start an agent or a shell, use bridge.launch"},
		{`pane.read()`, "pane:read: call it with a colon, on a pane", ""},
		{`bridge.sleep("soon")`, "bridge.sleep: 'seconds' must be a number of seconds, not a string", ""},
		{`bridge.pane("cluade")`, "no pane found with label 'cluade'", "did you mean 'claude'?"},
		{`pane:type("x")`, "must read the pane before interacting with claude (%0)", "call :read(), :wait() or :expect() first; each input uses up one read"},
		{`bridge.spawn(function() error("unseen") end) bridge.sleep(1000)`, "unseen", ""},
		{`local function f() return 1 + f() end f()`, "stack overflow", ""},
	} {
		want := "error: w.lua:2: " + c.message + "\n  2 | " + c.line + "\n"
		if c.hint != "" {
			want += "hint: " + c.hint + "\n"
		}
		equal(t, w.script("local pane = bridge.pane('claude')\n"+c.line), result{"", want, 1})
	}
	w.write("helper.lua", "return function()\n  error('deep')\nend")
	contains(t, w.script("require('helper')()").stderr, "helper.lua:2: deep\n  2 | error('deep')\n")
}

func TestErrorsSuggestOnTheCommandLine(t *testing.T) {
	w := newWorld(t)
	w.Bash("claude")
	w.fails("did you mean 'list'?", "lsit")
	w.fails("did you mean 'check'?", "help", "chek")
	w.fails("did you mean '--timeout'?", "wait", "claude", "--timout", "1")
	w.fails("did you mean 'claude'?", "read", "claud")
	w.fails("did you mean 'idle'?", "wait", "claude", "--state", "idel")
	w.fails("did you mean 'string'?", "eval", "strng.rep")
	equal(t, strings.Contains(w.fails("global 'same'", "eval", "local pane; same()"), "did you mean"), false)
	contains(t, w.ok("help"), "      --json              print data as JSON\n  -S, --socket PATH  ")
}

func TestErrorsOfTime(t *testing.T) {
	w := newWorld(t)
	w.Await(w.Pane("build", "echo compiling; exec cat"), "compiling")
	equal(t, w.script(`bridge.pane("build"):wait("done", { timeout = 1.2 })`), result{"",
		`error: w.lua:1: timed out after 1.2s waiting for /done/ in pane build (%0)
  1 | bridge.pane("build"):wait("done", { timeout = 1.2 })
  | compiling
`, 124})
	equal(t, w.script("bridge.timeout(0.01, function()\n  while true do end\nend)"),
		result{"", "error: w.lua:2: timed out after 10ms\n  2 | while true do end\n", 124})
	equal(t, w.script("local c = bridge.channel()\nlocal t = bridge.spawn(function() c:receive() end)\nt:wait()"), result{"",
		"error: deadlock: every task is waiting for another\n  w.lua:2 waits for a value from a channel\n  w.lua:3 waits for a task\n", 1})
}

const cleansUp = `
bridge.defer(function() print("first deferred") end)
bridge.defer(function() bridge.sleep(0.01) print("last deferred") end)
bridge.spawn(bridge.ensure, function() bridge.sleep(1000) end, function() print("task") end)
bridge.sleep(0)
io.open("started", "w")
`

func TestErrorsAndExitsRunCleanUp(t *testing.T) {
	w := newWorld(t)
	const want = "task\nlast deferred\nfirst deferred\n"
	for ending, code := range map[string]int{"": 0, "error('x')": 1, "os.exit(7)": 7, "pcall(os.exit, 0) print('on')": 0, "bridge.spawn(os.exit, 3):wait()": 3} {
		r := w.script(cleansUp + ending)
		equal(t, result{r.stdout, "", r.code}, result{want, "", code})
	}
	for signal, ending := range map[syscall.Signal]string{syscall.SIGINT: "while true do end", syscall.SIGTERM: "pcall(bridge.sleep, 1000)"} {
		_ = os.Remove(filepath.Join(w.Home, "started"))
		r := w.start("eval", cleansUp+ending)
		w.awaitFile("started")
		_ = r.Process.Signal(signal)
		equal(t, r.result(), result{want, "error: interrupted\n", 130})
	}
	r := w.script("bridge.defer(function() print('still') end)\nbridge.defer(function() error('in clean-up') end)")
	equal(t, result{r.stdout, "", r.code}, result{"still\n", "", 1})
	contains(t, r.stderr, "w.lua:2: in clean-up")
}

func TestErrorsSecondInterruptExitsAtOnce(t *testing.T) {
	w := newWorld(t)
	r := w.start("eval", `
bridge.defer(function() print("never") end)
bridge.defer(function() io.open("cleaning", "w") bridge.sleep(1000) end)
io.open("started", "w") bridge.sleep(1000)`)
	for _, stage := range []string{"started", "cleaning"} {
		w.awaitFile(stage)
		_ = r.Process.Signal(os.Interrupt)
	}
	equal(t, r.result(), result{code: 130})
}

func TestStatusLineComesAndGoes(t *testing.T) {
	p := newTerminal(t)
	build := p.Pane("build", "cat")
	p.write("w.lua", `os.execute("test -t 1 && echo on a terminal") print(bridge.pane("build"):wait("do.e"))`)
	p.press("tmux-bridge w.lua", "Enter")
	p.endsWith("s for /do.e/ in build (" + build + ")")
	p.Tmux("send-keys", "-t", build, "done")
	p.endsWith("w.lua\non a terminal\ndone\n$")
}

func TestConfirmAsksOnTheTerminal(t *testing.T) {
	p := newTerminal(t)
	p.write("w.lua", `print(("%s, %s"):format(bridge.confirm("Ship?"), bridge.confirm("Sure?")))`)
	p.press("yes | tmux-bridge w.lua", "Enter")
	p.endsWith("Ship? [y/N]")
	p.press("Enter")
	p.endsWith("Sure? [y/N]")
	p.press(" Yes", "Enter")
	p.shows("false, true")
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	w := newWorld(t)
	saved := func(source string) string {
		return "\ufeff#!/usr/bin/env tmux-bridge\r\n" + strings.ReplaceAll(source, "\n", "\r\n")
	}
	equal(t, w.script(saved("print([[a\nb]])\nerror('x')\n")), result{"a\nb\n", "error: w.lua:4: x\n  4 | error('x')\n", 1})
	w.write(".config/tmux-bridge/commands/hi.lua", saved("return {\n  run = function() return 'hi' end,\n}\n"))
	equal(t, w.ok("hi"), "hi\n")
	w.write("A_Test.LUA", saved("test('a', function()\nend)\n"))
	contains(t, w.ok("test"), "1 passed")
	w.write("direct", "#!/usr/bin/env tmux-bridge\nprint(#arg, ...)")
	equal(t, w.ok("eval", `bridge.system({ "./direct", "--json", "b c" }).stdout`), "2\t--json\tb c\n\n")
}

func TestTenThousandSleepingTasks(t *testing.T) {
	w := newWorld(t)
	// The rusage of a child would count this process's memory too.
	c := w.command("eval", `
local asleep = 0
for _ = 1, 10000 do bridge.spawn(function() asleep = asleep + 1 bridge.sleep(1000) end) end
bridge.sleep(0)
assert(asleep == 10000)
return math.ceil(bridge.system({ "sh", "-c", "ps -o rss= -p $PPID" }).stdout * 1024 / 1e6)`)
	c.Path = plainProgram
	output, _ := c.CombinedOutput()
	if megabytes := decode[int](t, string(output)); megabytes > 250 {
		t.Fatalf("%d MB", megabytes)
	}
}
