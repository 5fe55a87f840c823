package e2e

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/tmuxtest"
)

// inScript returns a command line that runs a simple command under the system's `script`.
func inScript(command string) string {
	if runtime.GOOS == "darwin" {
		return "script -q /dev/null " + command
	}
	return "script -qc " + host.Quote("exec "+command) + " /dev/null"
}

// inScriptNamed is inScript with another argv[0], which is how Kiro and Fig name themselves.
func inScriptNamed(name, command string) string {
	return "bash -c " + host.Quote("exec -a "+host.Quote(name)+" "+inScript(command))
}

func (d dialect) inScript() dialect {
	d.start = inScript(d.start)
	return d
}

// programsIn is Lua that prints the names of the foreground processes of the pane "sh".
const programsIn = `for _, p in ipairs(bridge.pane("sh"):processes()) do io.write(p.argv[1]:match("[^/]*$"), ";") end`

func (w shellWorld) awaitPrograms(want string) {
	w.t.Helper()
	tmuxtest.Eventually(w.t, "the programs "+want, func() bool { return w.ok("eval", programsIn) == want })
}

func TestExecInAWrapper(t *testing.T) { testExec(t, bash.inScript()) }

func TestShellInWrappers(t *testing.T) { testShellInWrappers(t, "bash", bash) }

func testShellInWrappers(t *testing.T, shell string, d dialect) {
	t.Parallel()
	for name, start := range map[string]string{
		"script": inScript(d.start),
		"kiro":   inScriptNamed("zsh (kiro-cli-term)", d.start),
		"nested": "sh -c " + host.Quote(inScript(inScriptNamed("bash (figterm)", d.start))+"; true"),
	} {
		t.Run(name, func(t *testing.T) {
			d := d
			d.start = start
			w := newShellWorld(t, d)
			w.ok("wait", "sh", "--state", "shell", "--timeout", "1m")
			w.awaitPrograms(shell + ";")
			contains(t, w.ok("list", "--json"), `"process":"`+shell+`"`)
			contains(t, w.ok("status", "--json"), `"state":"shell"`)
			w.fails("is at a shell", "send", "sh", "touch ran")
			w.gives("env -u TMUX -u TMUX_PANE tmux-bridge id", "%0\n", 0)

			w.gives("mkdir inner; cd inner", "", 0)
			contains(t, w.ok("list", "--json"), `/inner"`)
			w.gives("cd ..", "", 0)

			w.ok("read", "sh")
			w.ok("type", "sh", "touch ran\necho second")
			w.Await("%0", "echo second")
			equal(t, w.exists("ran"), false)
			w.press("Enter")
			tmuxtest.Eventually(t, "the lines to run", func() bool { return w.exists("ran") })
		})
	}
}

func TestAnAgentInAWrapper(t *testing.T) {
	w := newWorld(t)
	w.Pane("agent", "exec "+inScript("standin"))
	w.ok("wait", "agent", "--state", "idle", "--timeout", "1m")
	contains(t, w.ok("list", "--json"), `"process":"standin"`)
	equal(t, w.ok("ask", "agent", "mock:say through"), "through\n")
}

func TestOtherOwnersOfATerminalAreNotFollowed(t *testing.T) {
	d := bash
	d.start = inScriptNamed("editor", bash.start)
	w := newShellWorld(t, d)
	equal(t, w.ok("eval", programsIn), "editor;")
	w.fails("it runs editor", "exec", "sh", "true")
}

func TestAWrapperWithOtherInputIsNotFollowed(t *testing.T) {
	w := newShellWorld(t, bash)
	w.press("mkfifo input; "+inScript(`sh -c 'echo be""gun; sleep 60'`)+" 0<>input", "Enter")
	w.Await("%0", "begun")
	equal(t, w.ok("eval", programsIn), "script;")
}

func TestTheInnerTerminalIsInspected(t *testing.T) {
	w := newShellWorld(t, bash.inScript())
	const terminal = `local p = bridge.pane("sh"); print(p:input_mode(), p:line_limit() ~= nil, p:unread())`
	equal(t, w.ok("eval", terminal), "editor\tfalse\t0\n")

	w.press("sleep 600", "Enter")
	w.awaitPrograms("sleep;")
	contains(t, w.ok("status", "--json"), `"agent":"sleep"`)
	w.fails("not seen to be reading", "send", "sh", "touch ran")
	w.ok("read", "sh")
	w.fails("too long", "type", "sh", strings.Repeat("x", 5000))
	w.press("abc", "Enter")
	tmuxtest.Eventually(t, "the line to wait", func() bool { return w.ok("eval", terminal) == "lines\ttrue\t4\n" })
	equal(t, w.ok("eval", `local p = bridge.pane("sh"); print(p:unread({ discard = true }), p:unread())`), "4\t0\n")
}

func TestExecOutputReachesTheInnerTerminal(t *testing.T) {
	w := newShellWorld(t, bash.inScript())
	w.Tmux("pipe-pane", "-t", "%0", "cat >"+os.DevNull)
	w.gives("seq 3", "1\n2\n3\n", 0)
	w.Await("%0", "\n1\n2\n3\n")
}

// sameProgram is Lua for a pane "sh" whose shell runs cat. It ends cat between two inputs.
const sameProgram = `
	local pane = bridge.pane("sh")
	pane:processes()
	local screen = pane:screen()
	pane:processes()
	pane:input({ keys = { "C-d" }, after = screen, same_program = true })
	pane:wait_state("shell", { timeout = 60 })
	local _, err = pcall(pane.input, pane, { text = "touch ran", after = screen, same_program = true })
	print(err.kind, err.message)
	pane:input({ text = "typed", after = pane:screen(), same_program = true })`

func TestSameProgramInAWrapper(t *testing.T) {
	for name, code := range map[string]string{
		"with a look at the processes": sameProgram, "without": strings.ReplaceAll(sameProgram, "pane:processes()", ""),
	} {
		t.Run(name, func(t *testing.T) {
			w := newShellWorld(t, bash.inScript())
			w.press("cat", "Enter")
			w.awaitPrograms("cat;")
			equal(t, w.ok("eval", code), "changed\tcat no longer runs in pane sh (%0)\n")
			w.Await("%0", "ready$ typed")
		})
	}
}
