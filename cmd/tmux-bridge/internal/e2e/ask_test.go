package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func TestAskReturnsTheWholeAnswerOfItsOwnTurn(t *testing.T) {
	w := newWorld(t)
	w.standin("a", "--think", "50ms")
	long := w.ok("ask", "a", "mock:long 300")
	equal(t, strings.Count(long, "\n"), 300)
	contains(t, long, "0001", "0300")

	w.ok("send", "a", "mock:say earlier")
	var askers sync.WaitGroup
	for i := range 4 {
		askers.Go(func() {
			if got := w.run("ask", "a", fmt.Sprint("mock:say answer ", i)); strings.TrimSpace(got.stdout) != fmt.Sprint("answer ", i) {
				t.Errorf("asker %d got %v", i, got)
			}
		})
	}
	askers.Wait()
}

func TestAskFailsAsTheTurnDoes(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	w.fails("failed: ", "ask", "a", "mock:error 500")

	said := w.Pane("", "tmux-bridge ask a 'mock:run true'; echo exit $?; cat")
	w.Await(said, "waiting for someone to answer a dialog: true")
	a.press("Escape")
	w.Await(said, "was interrupted\nexit 1")

	got := w.run("ask", "a", "mock:slow 1000", "--timeout", "2")
	equal(t, got.code, 124)
	contains(t, got.stderr, "in pane a (%0)")
	a.press("Escape")
	a.await("idle")

	asker := w.start("ask", "a", "mock:slow 1000")
	a.await("working")
	w.Tmux("kill-pane", "-t", a.id)
	got = asker.result()
	equal(t, got.code, 1)
	contains(t, got.stderr, "pane a (%0) ") // It is gone, or its agent was seen to exit first.
	w.fails("not running a supported agent", "ask", w.Pane("", "cat"), "hello")
}

func TestAskWithOnlyTheScreen(t *testing.T) {
	w := newWorld(t)
	w.standin("a")
	profile := "local profile = loadstring(bridge.bundled('agents/standin.lua'))()\nprofile.records = nil\n%s\nreturn profile"
	w.write(".config/tmux-bridge/agents/standin.lua", fmt.Sprintf(profile, ""))
	w.fails("neither `records` nor `answer`", "ask", "a", "hello")
	w.write(".config/tmux-bridge/agents/standin.lua",
		fmt.Sprintf(profile, `function profile.answer(text, id) return text:match(id .. ".-(ACK %d+)") end`))
	equal(t, w.ok("ask", "a", "hello"), "ACK 1\n")
	w.fails("may be cut", "ask", "a", "mock:long 300")
}

func TestTwoAgentsThatAskEachOtherDoNotHang(t *testing.T) {
	w := newWorld(t)
	a, b := w.standin("a"), w.standin("b")
	c := w.standin("c")
	w.ok("broadcast", "b,c", "mock:slow 1000")
	first := w.with("TMUX_PANE="+a.id).start("broadcast", "--ask", "b,c", "mock:say to a")
	tmuxtest.Eventually(t, "a to wait", func() bool { return strings.Contains(w.Tmux("display", "-p", "-t", a.id, "#{@bridge-asking}"), ",") })
	w.with("TMUX_PANE="+c.id).fails("is itself waiting", "ask", "a", "hello")
	c.press("Escape")
	w.with("TMUX_PANE="+b.id).fails("is itself waiting", "ask", "a", "hello")
	w.with("TMUX_PANE="+b.id).fails("its own answer", "ask", "b", "hello")
	b.press("Escape")
	equal(t, first.result().stdout, "## b\nto a\n\n## c\nto a\n")
	equal(t, w.Tmux("display", "-p", "-t", a.id, "#{@bridge-asking}"), "")
}

func TestResumeSkipsStepsAndPicksUpAnAsk(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	flow := w.write("flow.lua", `
		local function work(name) os.execute("printf '" .. name .. " ' >>worked") end
		local kept, none, pane = bridge.step("first", function()
			work("first")
			return { "\255", 0.1, [true] = math.huge, x = {} }, nil, bridge.pane("a")
		end)
		assert(kept[1] == "\255" and kept[2] == 0.1 and kept[true] == math.huge and not next(kept.x) and none == nil)
		for i = 1, 2 do assert(bridge.step("loop", function() work(i) return i end) == i) end
		print(bridge.step("talk", function() return pane:ask("mock:say one") .. pane:ask("mock:run true") end))`)
	killed := w.start("run", flow, "x")
	a.await("asking")
	w.fails("is still going", "run", "--resume", flow, "x")
	_ = killed.Process.Kill()
	killed.result()
	journals, _ := filepath.Glob(w.state("runs", "*", "*"))
	journal, _ := os.ReadFile(journals[0])
	_ = os.WriteFile(journals[0], append(journal, `{"key":"/\"talk\"1","results":["to`...), 0o600)

	w.fails(`had other arguments: ["x"]`, "run", "--resume", flow, "y")
	resumed := w.start("run", "--resume", flow, "x")
	a.press("y")
	got := resumed.result()
	equal(t, got.code, 0)
	contains(t, got.stdout, "one", "ACK")
	a.took("mock:say one", "mock:run true")
	worked, _ := os.ReadFile(w.Home + "/worked")
	equal(t, string(worked), "first 1 2 ")
	journals, _ = filepath.Glob(w.state("runs", "*"))
	equal(t, len(journals), 0)
}

func TestSteps(t *testing.T) {
	w := newWorld(t)
	flow := w.write("flow.lua", `
		print(bridge.step("outer", function()
			return bridge.step("inner", function() print("inner runs") return 1 end) + bridge.step("flaky", function()
				return assert(tonumber(os.getenv("N")))
			end)
		end))`)
	contains(t, w.fails("flow.lua:4", "run", flow), "run --resume")
	equal(t, w.with("N=2").ok("run", "--resume", flow), "3\n")
	got := w.with("N=3").run("run", "--resume", flow)
	equal(t, got.stdout, "inner runs\n4\n")
	contains(t, got.stderr, "no unfinished run")

	retrying := w.write("retry.lua", `
		local flaky = not os.getenv("N")
		for _, letter in ipairs({ "A", "B", "C" }) do
			local function try() return bridge.step("turn", function() assert(not flaky); return letter end) end
			local ok, got = pcall(try)
			flaky = false
			io.write(ok and got or try())
		end
		assert(os.getenv("N"))`)
	equal(t, w.run("run", retrying).stdout, "ABC")
	equal(t, w.with("N=1").ok("run", "--resume", retrying), "ABC")

	w.fails("a function cannot be stored", "run", w.write("bad.lua", `bridge.step("f", function() return print end)`))
	w.fails("two tasks use the name", "eval", `bridge.map({ 1, 2 }, function() bridge.step("same", print) end)`)
	equal(t, w.with("XDG_STATE_HOME="+flow).run("run", flow).stdout, "")
}
