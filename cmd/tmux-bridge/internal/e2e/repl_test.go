package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func TestREPLFromAPipe(t *testing.T) {
	w := newWorld(t)
	equal(t, w.given("\ufeff"+`local a, type = 20, "mine"
local function double(n)
  return n * 2
end

double(a) +
  2
{ a = 1 }
type, bridge.window().pane:name("works").label
local a
a == nil
bridge.defer(function() print("bye") end)
io.read()
for the script
[[two`+"\r\nlines]]").run("repl"), result{"42\n{\n  \"a\": 1\n}\nmine\tworks\ntrue\nfor the script\ntwo\nlines\nbye\n", "", 0})

	r := w.given(`function f() error("boom") end
f()
local total = 1
totl.x
x = "open
bridge.channel():receive()
bridge.spawn(error, "in a task", 0); bridge.sleep(0.01)
"alive"
if true then`).run("repl")
	equal(t, r, result{"alive\n", `error: entry 1:1: boom
  1 | function f() error("boom") end
error: entry 4:1: attempt to index global 'totl' (a nil value)
  1 | totl.x
hint: did you mean 'total'?
error: entry 5:1: unterminated string near 'open'
  1 | x = "open
error: entry 6:1: deadlock: every task is waiting for another
  1 | bridge.channel():receive()
  entry 6:1 waits for a value from a channel
error: in a task
error: entry 9:1: syntax error near '<eof>'
  1 | if true then
`, 1})
	equal(t, w.given("os.exit(3)\nprint(1)").run("repl"), result{code: 3})
}

// A terminal is a bash pane at which a person types.
type terminal struct {
	*world
	id string
}

func newTerminal(t *testing.T) terminal {
	w := newWorld(t)
	return terminal{w, w.Bash("me")}
}

func (p terminal) press(keys ...string) {
	p.Tmux(append([]string{"send-keys", "-t", p.id, "--"}, keys...)...)
}

// screen has no spaces at the end of a line, where tmux 3.2 pads it.
func (p terminal) screen() string {
	return regexp.MustCompile(`(?m) +$`).ReplaceAllString(p.Screen(p.id), "")
}

func (p terminal) shows(text string) {
	p.t.Helper()
	tmuxtest.Eventually(p.t, "a screen with "+strconv.Quote(text), func() bool { return strings.Contains(p.screen(), text) })
}

// endsWith waits until the last thing on the screen is this text.
func (p terminal) endsWith(text string) {
	p.t.Helper()
	var screen string
	defer func() {
		if p.t.Failed() {
			p.t.Log(screen)
		}
	}()
	tmuxtest.Eventually(p.t, "a screen that ends with "+strconv.Quote(text), func() bool {
		screen = strings.TrimSpace(p.screen())
		return strings.HasSuffix(screen, text)
	})
}

// enter types a line and waits for its answer and the next prompt.
func (p terminal) enter(line, answer string) {
	p.t.Helper()
	p.press(line, "Enter")
	p.endsWith(answer + "\n>")
}

// startREPL has the shell say afterwards how it ended, and whether the terminal is as it was.
func (p terminal) startREPL() {
	p.enter(`clear; was=$(stty -g); sh -c 'echo $$ >pid; echo ready; exec tmux-bridge repl'; `+
		`echo "exit $?, $(test $was = $(stty -g) && echo restored)"`, "ready")
}

func TestREPLCompletes(t *testing.T) {
	p := newTerminal(t)
	p.startREPL()
	p.enter(`me, trap = bridge.pane("me"), setmetatable({ inner = { deep = 1 } }, { __index = os.exit }); return 1`, "\n1")
	p.enter(`json = bridge.json; return 2`, "\n2")
	for typed, completed := range map[string]string{
		"x = brid": "x = bridge", "bridge.json.enc": "bridge.json.encode", "string.form": "string.format",
		"me:wait_q": "me:wait_quiet", "me.window_n": "me.window_name", "me.server:client_": "me.server:client_version",
		`bridge.pane("none"):refr`: `bridge.pane("none"):refresh`, "bridge.panes()[1].lab": "bridge.panes()[1].label",
		"trap.inner.d": "trap.inner.deep", "trap.none.x": "trap.none.x", "me.id:up": "me.id:upper", "json.dec": "json.decode",
	} {
		p.press("C-u", typed, "Tab", "!")
		p.endsWith("\n> " + completed + "!")
	}
	p.press("C-u", "bridge.re.g", "Tab")
	p.endsWith("gmatch  gsub\n> bridge.re.g")
}

func TestREPLOnATerminal(t *testing.T) {
	p := newTerminal(t)
	p.startREPL()
	p.press("if true then", "Enter")
	p.endsWith("\n>>")
	p.press("dropped", "C-c")
	p.endsWith(">> dropped^C\n>")
	p.press("2", "Home", "4", "End")
	p.enter("+1", "\n43")

	p.enter(`bridge.spawn(function() bridge.tmux("wait-for", "go"); print("from a task") end)`, "\ntask")
	p.press("half")
	p.endsWith("> half")
	p.Tmux("wait-for", "-S", "go")
	p.endsWith("\nfrom a task\n> half")
	p.press("C-u")

	for i, slow := range []string{"bridge.sleep(1000)", "while true do end", `os.execute("exec sleep 1000")`} {
		p.press("print("+strconv.Itoa(i)+" + 70) "+slow, "Enter")
		p.endsWith("\n7" + strconv.Itoa(i))
		p.press("C-c")
		p.endsWith(">")
	}
	p.shows("entry 3:1: interrupted")
	p.enter(`bridge.pane("me").label`, "\nme")
	p.Tmux("set-buffer", "for i = 5, 6 do\n\tprint(i * 11)\nend\n", ";", "paste-buffer", "-p", "-t", p.id)
	p.endsWith("\n55\n66\n>")
	p.enter(`bridge.defer(function() print("b" .. "ye") end) return 5`, "\n5")
	p.press("C-d")
	p.shows("\nbye\nexit 0, restored")

	path := filepath.Join(p.Home, ".local/state/tmux-bridge/repl_history")
	history, _ := os.ReadFile(path)
	contains(t, string(history), "if true then\n42+1\n")
	info, _ := os.Stat(path)
	equal(t, info.Mode().Perm(), 0o600)

	p.startREPL()
	p.enter("Up", "\n5")
	pid, _ := os.ReadFile(filepath.Join(p.Home, "pid"))
	number, err := strconv.Atoi(strings.TrimSpace(string(pid)))
	if err != nil || syscall.Kill(number, syscall.SIGTERM) != nil {
		t.Fatal("cannot signal the REPL", err)
	}
	p.shows("exit 130, restored")
	p.shows("\nbye\n")
}
