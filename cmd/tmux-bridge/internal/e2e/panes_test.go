package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}

type listed struct{ Target, Session, Process, Label, Cwd string }

func TestList(t *testing.T) {
	w := newWorld(t)
	shell := w.Bash("sh")
	w.Tmux("send-keys", "-t", shell, "sleep 1000 & cat", "Enter")
	folder := filepath.Join(w.Home, "a|b\nc $x")
	w.write("a|b\nc $x/file", "")
	second := w.Pane("", "cd a*x && exec standin")
	w.Await(second, "stand-in")
	w.Tmux("rename-window", "-t", second, "x|y")
	w.Tmux("new-session", "-d", "-t", "main", "-s", "twin")
	w.Tmux("link-window", "-s", second, "-t", "twin:9")
	tmuxtest.Eventually(t, "cat", func() bool { return w.Tmux("display", "-p", "-t", shell, "#{pane_current_command}") == "cat" })

	lines := strings.Split(strings.TrimSpace(w.ok("list")), "\n")
	equal(t, len(lines), 3)
	equal(t, strings.Join(strings.Fields(lines[0]), " "), "TARGET SESSION:WIN SIZE PROCESS LABEL CWD PID")
	equal(t, strings.Join(strings.Fields(lines[1]), " "), "%0 main:0 80x24 cat sh ~ "+w.Tmux("display", "-p", "-t", shell, "#{pane_pid}"))
	contains(t, lines[2], " - ", `~/a|b\nc $x`)
	equal(t, decode[[]listed](t, w.ok("list", "--json"))[1], listed{second, "main", "standin", "", folder})
}

func TestRead(t *testing.T) {
	w := newWorld(t)
	long := strings.Repeat("w", 200)
	pane := w.Pane("p", "seq 100; echo "+long+"; echo 'last   '; cat")
	w.Await(pane, "last")
	equal(t, w.ok("read", "p", "3"), "100\n"+long+"\nlast\n")
	equal(t, strings.Count(w.ok("read", "p"), "\n"), 50)
	equal(t, strings.Count(w.ok("read", "p", "1000"), "\n"), 102)
	equal(t, strings.Count(w.ok("read", "p", "--all"), "\n"), 102)
	equal(t, w.ok("read", "--json", "p", "1"), `{"pane":"%0","text":"last"}`+"\n")
	for _, count := range []string{"abc", "0", "-5", "1.5"} {
		w.fails("lines must be", "read", "p", count)
	}

	full := w.Pane("full", `seq 100; printf '\033[?1049h\033[Hfull screen'; cat`)
	w.Await(full, "full screen")
	equal(t, w.ok("read", "full"), "full screen\n")
}

func TestTargetsAreExact(t *testing.T) {
	w := newWorld(t)
	first, second := w.Pane("", "cat"), w.Pane("", "cat")
	split := w.Tmux("split-window", "-d", "-P", "-F", "#{pane_id}", "-t", second, "cat")
	w.Tmux("rename-window", "-t", second, "editor.go")
	prod := w.Tmux("new-session", "-d", "-P", "-F", "#{pane_id}", "-s", "build-prod", "cat")
	for target, want := range map[string]string{
		first: first, "main:0": first, "main:": first, "main:1": second, "main:1.1": split, "1": second, "1.1": split,
		"main:editor.go": second, "main:editor.go.1": split, "build-prod:0.0": prod,
	} {
		equal(t, w.ok("resolve", target), want+"\n")
	}
	for _, target := range []string{"build:0", "%99", "main:9", "main:0.1", "main:edit", "mai:0", "7", "main", "*"} {
		w.fails("no pane found", "read", target)
	}
	w.fails("the target is empty", "read", "")
	w.fails("the target is empty", "read", ":")
	w.fails("names 2 panes", "read", "0")
	equal(t, w.with("TMUX_PANE="+prod).ok("resolve", "0"), prod+"\n")
}

func TestLabels(t *testing.T) {
	w := newWorld(t).with("LANG=C")
	pane, other := w.Pane("", "cat"), w.Pane("taken", "cat")
	for _, label := range []string{"gpt-4.1", "my agent", "café", "a;", "-x", "$x", "#{pid}", "#(touch ran)", "a}b", `a\b`, "[x]"} {
		w.ok("name", pane, label)
		equal(t, w.ok("resolve", "--", label), pane+"\n")
		equal(t, decode[[]listed](t, w.ok("list", "--json"))[0].Label, label)
	}
	for _, label := range []string{"2", "%2", "", "a:b", "1.0", "a,b", "a*", "a\nb", " a"} {
		w.fails("cannot be a label", "name", pane, label)
	}
	w.fails("in use by "+other, "name", pane, "taken")
	w.ok("name", other, "taken")
	contains(t, w.fails("no pane found with label 'takne'", "resolve", "takne"), "did you mean 'taken'?")

	w.Tmux("set-option", "-p", "-t", pane, "@name", "taken")
	contains(t, w.fails("names 2 panes", "read", "taken"), pane, other)
	contains(t, w.run("doctor").stdout, "share the label 'taken'")

	plain := w.Pane("", "cat")
	w.Tmux("set-option", "-w", "-t", plain, "@name", "inherited")
	w.fails("no pane found", "resolve", "inherited")
	equal(t, decode[[]listed](t, w.ok("list", "--json"))[2].Label, "")
}

func TestALabelShowsOnTheBorder(t *testing.T) {
	w := newWorld(t)
	pane, other, own := w.Pane("", "cat"), w.Pane("", "cat"), w.Pane("", "cat")
	w.Tmux("set-option", "-w", "-t", own, "pane-border-status", "bottom")
	w.ok("name", pane, "#[fg=red]#(touch ran)")
	w.ok("name", own, "own")
	equal(t, w.Tmux("show-options", "-w", "-t", own), "pane-border-status bottom")
	equal(t, w.Tmux("show-options", "-w", "-t", other), "")
	equal(t, w.Tmux("show-options", "-gwv", "pane-border-status"), "off")

	// What a person sees is the screen of a client, here inside another server.
	outer := tmuxtest.New(t)
	outer.Await(outer.Pane("", "TMUX= exec tmux -u -S "+w.Socket+" attach -t main:0"), " #[fg=red]#(touch ran) ")
}

func TestNothingAttachesOrIsLeft(t *testing.T) {
	w := newWorld(t)
	w.Pane("p", "cat")
	for _, hook := range []string{"client-attached", "client-detached", "client-session-changed"} {
		w.Tmux("set-hook", "-g", hook, "set-option -g @fired "+hook)
	}
	w.ok("list")
	w.afterRead("type", "p", "a\nb")
	w.ok("eval", `bridge.pane("p"):wait("b")`)
	w.ok("doctor")
	equal(t, w.Tmux("show-options", "-gqv", "@fired"), "")
	equal(t, w.Tmux("list-clients"), "")
	w.noBuffers()
}

func TestWhichServer(t *testing.T) {
	w := newWorld(t)
	w.Pane("here", "cat")
	other := tmuxtest.New(t)
	other.Pane("there", "cat")
	contains(t, w.ok("-S", other.Socket, "list"), "there")
	contains(t, w.ok("list", "-S", other.Socket), "there")
	contains(t, w.with("TMUX="+other.Socket+",1,0").ok("list"), "here")
	contains(t, w.with("TMUX_BRIDGE_SOCKET=", "TMUX="+other.Socket+",1,0").ok("list"), "there")
	w.fails("socket or name is empty", "eval", `bridge.connect({ socket = "" })`)
	w.write(".config/tmux-bridge/commands/early.lua", "local server = bridge.server\nreturn { run = function() return #server:panes() end }")
	w.fails("must come before its name", "early", "-S", other.Socket)
	w.fails("--socket is empty", "-S", "", "list")
	w.fails("absent is not running", "-L", "absent", "list")
	w.with("TMUX_BRIDGE_SOCKET=", "TMUX=/absent,1,0").fails("the default tmux server is not running", "list")
	w.with("PATH="+filepath.SplitList(os.Getenv("PATH"))[0]).fails("tmux is not installed", "list")
}

func TestAPaneFindsItselfWithoutItsEnvironment(t *testing.T) {
	w := newWorld(t)
	named := *w.Server
	named.Socket = filepath.Join(w.Home, fmt.Sprint("tmux-", os.Getuid()), "work")
	if err := os.Mkdir(filepath.Dir(named.Socket), 0o700); err != nil {
		t.Fatal(err)
	}
	named.Start()
	t.Cleanup(func() { named.Tmux("kill-server") })
	named.Pane("", "cat")
	for i, env := range []string{"unset TMUX TMUX_PANE", "TMUX=/absent,1,0 TMUX_PANE=%99"} {
		pane := named.Pane("", "unset TMUX_BRIDGE_SOCKET; "+env+`; echo "I am $(tmux-bridge id)."; tmux-bridge doctor; cat`)
		named.Await(pane, fmt.Sprintf("I am %%%d.", i+1))
		named.Await(pane, "it owns the calling pane")
	}
	w.fails("not running inside a pane", "id")
	pane := w.Pane("me", "cat")
	equal(t, w.with("TMUX_BRIDGE_PANE=me").ok("id"), pane+"\n")
	w.with("TMUX_BRIDGE_PANE=%9").fails("TMUX_BRIDGE_PANE", "id")
}

func TestDoctor(t *testing.T) {
	w := newWorld(t)
	pane := w.Pane("me", "cat")
	version := strings.TrimPrefix(w.Tmux("-V"), "tmux ")
	report := w.with("TMUX_PANE=" + pane).ok("doctor")
	contains(t, strings.Join(strings.Fields(report), " "),
		w.Socket+" (TMUX_BRIDGE_SOCKET names it)", "client: "+version, "server: "+version, "this pane: me (%0)", "Status: OK")

	// A tmux that fails as the real one does in a sandbox, or against a newer server.
	failing := func(complaint string) string {
		script := w.write(complaint[:5]+"/tmux", "#!/bin/sh\n[ \"$1\" = -V ] && echo tmux 3.3a && exit\necho '"+complaint+"' >&2\nexit 1\n")
		return "PATH=" + filepath.Dir(script) + ":" + os.Getenv("PATH")
	}
	denied := failing("error connecting to /s (Operation not permitted)")
	contains(t, w.with(denied).fails("was denied", "read", "me"), "hint: in a sandbox")
	for env, problem := range map[string]string{
		"TMUX_PANE=%9": "which this server does not have", "TMUX=/absent,1,0": "$TMUX is stale", "TMUX_BRIDGE_SOCKET=/absent": "is not running",
		denied: "was denied", failing("server exited unexpectedly"): "version mismatch",
	} {
		got := w.with(env).run("doctor")
		equal(t, got.code, 1)
		contains(t, got.stdout, problem, "next: ")
	}
}

func TestUserCommands(t *testing.T) {
	w := newWorld(t)
	w.Pane("p", "cat")
	equal(t, strings.Contains(w.ok("help"), "Your own"), false) // Every bundled command has a group.
	w.write(".config/tmux-bridge/lib/greeting.lua", `return "hi "`)
	w.write(".config/tmux-bridge/commands/hello.lua", "\ufeffreturn {\r\n"+`summary = "Greet someone",
		args = { { "who" }, { "times", type = "integer", default = 1 } },
		flags = { loud = { type = "boolean", help = "shout" } },
		run = function(o) print((require("greeting") .. o.who):rep(o.times) .. (o.loud and "!" or "")) end }`)
	w.write(".config/tmux-bridge/commands/broken.lua", "return {\n  run = function(\n")
	w.write(".config/tmux-bridge/commands/typo.lua", "return { sumary = 'x', run = print }")
	w.write(".config/tmux-bridge/commands/resolve.lua", strings.Replace(w.ok("show", "resolve"), "return pane.id", "return pane.position", 1))
	w.write("commands/list.lua", "error('loaded from the current folder')")

	equal(t, w.ok("hello", "you", "2", "--loud"), "hi youhi you!\n")
	equal(t, w.ok("hello", "you", "--json"), `{"output":"hi you\n"}`+"\n")
	equal(t, w.ok("resolve", "p"), "main:0.0\n")
	contains(t, w.ok("help"), "\nPanes:\n  list ", "\nYour own:\n  broken ", "hello", "Greet someone", "(broken: ", "message, msg")
	contains(t, w.ok("hello", "--help"), "tmux-bridge hello [flags] <who> [times]", "shout")
	w.fails("broken.lua:2:", "broken")
	w.fails("did you mean 'summary'?", "typo")
	w.fails("hello needs <who>", "hello")
	w.fails("did you mean '--loud'?", "hello", "you", "--lod")
	w.fails("unexpected argument 'x'", "hello", "you", "1", "x")
	w.fails("did you mean 'hello'?", "helllo")
	w.ok("list")
}

func TestTextArguments(t *testing.T) {
	w := newWorld(t)
	w.write(".config/tmux-bridge/commands/say.lua", `return {
		args = { { "to" }, { "text", type = "text" } }, flags = { raw = { type = "boolean" }, timeout = { type = "duration" } },
		run = function(o) print(o.text, o.raw, o.timeout) end }`)
	for want, args := range map[string][]string{
		"- a list\tfalse\tnil":    {"p", "- a list"},
		"ls -la\tfalse\tnil":      {"p", "ls", "-la"},
		"ls --help\tfalse\tnil":   {"p", "ls", "--help"},
		"--raw\tfalse\tnil":       {"p", "--raw"},
		"a --raw b\tfalse\tnil":   {"p", "a", "--raw", "b"},
		"x --raw\tfalse\tnil":     {"p", "--", "x", "--raw"},
		"/clear\ttrue\tnil":       {"p", "--raw", "/clear"},
		"two words\tfalse\t120":   {"p", "two words", "--timeout", "2m"},
		"one\ttrue\t30":           {"--timeout=30", "p", "one", "--raw"},
		"from\nstdin\tfalse\tnil": {"p", "-"},
	} {
		equal(t, w.given("from\nstdin\r\n").ok(slices.Concat([]string{"say"}, args)...), want+"\n")
	}
	equal(t, w.ok("say", "p", "-L", "is", "text"), "-L is text\tfalse\tnil\n")
	w.fails("unexpected words after the text", "say", "p", "git checkout", "--", "file")
	w.fails("unexpected words after the text", "say", "p", "use the flag", "--raw", "for", "this")
	w.fails("did you mean '--timeout'?", "say", "p", "two words", "--timout", "5")
	w.fails("a duration such as", "say", "--timeout", "soon", "p", "x")
}

func TestWaysToRun(t *testing.T) {
	w := newWorld(t)
	w.write("flow/helper.lua", `return "beside"`)
	w.write("stray.lua", "")
	script := w.write("flow/main.lua", "#!/usr/bin/env tmux-bridge\nprint(require('helper'), arg[1], select('#', ...), (pcall(require, 'stray')))")
	equal(t, w.ok("run", script, "--json", "b"), "beside\t--json\t2\tfalse\n")
	equal(t, w.given("print(arg[1])").ok("run", "-", "x"), "x\n")
	equal(t, w.ok("eval", "1 + 1"), "2\n")
	equal(t, w.ok("eval", "--json", "{ a = { 1 } }"), `{"a":[1]}`+"\n")
	equal(t, w.run("eval", "os.exit(3)").code, 3)
	w.fails("no such file", "run", "absent.lua")
	w.Await(w.Pane("", script+" by-shebang; cat"), "by-shebang")
}
