package e2e

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"tmux-bridge/scripts"
)

func (w *world) profile(name, source string) {
	w.write(".config/tmux-bridge/agents/"+name+".lua", source)
}

type statusRow struct{ Label, Agent, State, Rule string }

func TestABrokenProfileAffectsOnlyItsOwnPane(t *testing.T) {
	for source, says := range map[string]string{
		`return {`:    "standin.lua",
		`error("no")`: "no",
		`return 7`:    "must return a table",
		`return {}`:   "needs `program` or `matches`",
		`return { program = "standin", turn = print }`:                                                "`records` has replaced",
		`return { program = "standin", clasify = print }`:                                             "classify",
		`return { program = "standin", submit = { key = 13 } }`:                                       "`submit.key` must be a string",
		`return { program = "standin", submit = { settle = error } }`:                                 "standin.lua is broken",
		`return { program = "standin", records = {} }`:                                                "must be a function",
		`return { matches = function() error("no match") end }`:                                       "no match",
		`return { program = "standin", classify = function() error("no screen") end }`:                "no screen",
		`return { program = "standin", classify = function() end }`:                                   "must return a table",
		`return { program = "standin", classify = function() return { state = "busy" } end }`:         "no state 'busy'",
		`return { program = "standin", clue = function() return "idle" end }`:                         "cannot make a pane idle",
		`return { program = "standin", records = { list = error, reader = error, current = error } }`: "standin.lua failed",
	} {
		t.Run(says, func(t *testing.T) {
			w := newWorld(t)
			a := w.standin("a")
			w.Bash("shell")
			w.profile("standin", source)
			rows := decode[[]statusRow](t, w.run("status", "--json", "--explain", "a,shell").stdout)
			equal(t, rows[0].Agent+" "+rows[0].State+" "+rows[1].State, "standin unknown shell")
			contains(t, rows[0].Rule, "agents/standin.lua", says)
			doctor := w.run("doctor")
			equal(t, doctor.code, 1)
			contains(t, doctor.stdout, "problem: agents/standin.lua", says)

			contains(t, w.run("eval", `bridge.pane("a"):send("text", { timeout = 0.3 })`).stderr, "timed out", says)
			equal(t, strings.Contains(w.Screen(a.id), "text"), false)
		})
	}
}

func TestABrokenShellOrGenericProfileLetsNoTextThrough(t *testing.T) {
	w := newWorld(t)
	shell, plain := w.Bash("shell"), w.Pane("plain", "cat")
	w.profile("shell", "return {")
	w.profile("generic", "return {")
	contains(t, w.run("send", "shell", "some text").stderr, "is at a shell")
	contains(t, w.run("eval", `bridge.pane("plain"):send("some text", { timeout = 0.3 })`).stderr, "generic.lua is broken")
	equal(t, strings.Contains(w.Screen(shell)+w.Screen(plain), "some text"), false)
}

func TestAProfileOfOneLine(t *testing.T) {
	w := newWorld(t)
	w.profile("standin", `return { program = "standin" }`)
	a := w.standin("a")
	equal(t, w.ok("send", "a", "mock:slow 600"), "delivered\n")
	a.await("working")
	contains(t, w.ok("send", "a", "mock:run touch ran"), "held")
	a.press("Escape")
	a.await("asking")
	contains(t, w.ok("send", "a", "y"), "held")
	a.press("Escape")
	a.took("mock:slow 600", "mock:run touch ran", "y")
	w.drained()

	a.press("a draft")
	a.await("draft")
	contains(t, w.ok("send", "a", strings.Repeat("long\n", 400)+"end"), "held")
	a.press("C-u")
	a.took("mock:slow 600", "mock:run touch ran", "y", strings.Repeat("long\n", 400)+"end")
	w.drained()
	_, err := os.Stat(w.Home + "/ran")
	equal(t, os.IsNotExist(err), true)
}

func TestAScreenThatKeepsChangingIsWorking(t *testing.T) {
	w := newWorld(t)
	w.profile("mine", `return { matches = function(p) return p.argv[2] == "mine.sh" end }`)
	w.write("mine.sh", `while [ ! -e stop ]; do printf '\033[H%s\n────────\n> \n────────\033[3;3H' $((n += 1)); sleep 0.1; done; sleep 600`)
	w.Await(w.Pane("a", "cd ~ && exec bash mine.sh"), ">")
	w.ok("wait", "a", "--state", "working", "--timeout", "60")
	w.write("stop", "")
	w.ok("wait", "a", "--state", "idle", "--timeout", "60")
	contains(t, w.ok("status", "--explain", "a"), "the screen is still")
}

func TestBundledProfilesPassTheCheck(t *testing.T) {
	w := newWorld(t)
	equal(t, w.ok("eval", w.internal(`local count = 0
		for _, name in ipairs((bridge.scripts("agents"))) do
			assert(not require("internal.agent.check").profile(require("agents." .. name), name), name)
			count = count + 1
		end
		print(count >= 7)`)), "true\n")
}

func TestOnlyTheObserverUsesProfiles(t *testing.T) {
	uses := regexp.MustCompile(`"agents\.|\.profile\b|profiles\.get\(`)
	err := fs.WalkDir(scripts.Files, ".", func(path string, _ fs.DirEntry, err error) error {
		source, _ := fs.ReadFile(scripts.Files, path)
		if uses.Match(source) && !strings.HasPrefix(path, "internal/agent/") {
			t.Errorf("%s uses a profile", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
