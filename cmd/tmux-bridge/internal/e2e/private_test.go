package e2e

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"tmux-bridge/scripts"
)

func TestAUsersFilesDoNotShadowInternals(t *testing.T) {
	w := newWorld(t)
	a := w.standin("a")
	for _, name := range []string{"lib/log", "lib/held", "lib/screens", "lib/stored", "lib/pane/send", "lib/pane/read", "lib/server/self", "lib/api",
		"api", "internal/log/writer", "lib/internal/log/writer", "lib/lib/screens"} {
		w.write(".config/tmux-bridge/"+name+".lua", `return "mine"`)
	}
	equal(t, w.ok("send", "a", "one"), "delivered\n")
	equal(t, w.ok("eval", `
		package.loaded["internal.messaging.ask"], package.preload["internal.messaging.await"] = true, error
		print((bridge.pane("a"):ask("mock:say two")), bridge.self())
		print(require("log"), require("screens"), type(require("lib.screens")), require("internal.log.writer"))`,
	), "two\tnil\nmine\tmine\ttable\tmine\n")
	a.took("one", "mock:say two")
	contains(t, w.run("doctor").stdout, "lib/pane/send.lua is ignored", "lib/pane/read.lua is ignored")
}

func TestAUsersFilesDoNotReachInternals(t *testing.T) {
	w := newWorld(t)
	w.Pane("", "cat")
	for _, name := range []string{"held", "screens", "api", "lib.held", "internal.messaging.held", "internal/messaging/held", "internal.ascii"} {
		w.fails("module '"+name+"' not found", "eval", `bridge.pane("%0"):held(); require("`+name+`")`)
	}
	w.write(".config/tmux-bridge/commands/mine.lua", `return { run = function() require("internal.messaging.plan") end }`)
	w.fails("not found", "mine")
}

func TestCopiesOfBundledScriptsRun(t *testing.T) {
	w := newWorld(t)
	w.standin("a")
	help := w.ok("help")
	for _, folder := range []string{"commands", "agents"} {
		paths, _ := fs.Glob(scripts.Files, folder+"/*.lua")
		for _, path := range paths {
			source, _ := fs.ReadFile(scripts.Files, path)
			w.write(".config/tmux-bridge/"+path, string(source))
		}
	}
	equal(t, w.ok("help"), help)
	w.write(".config/tmux-bridge/commands/my-ask.lua", w.ok("show", "ask"))
	equal(t, w.ok("my-ask", "a", "mock:say yes"), "yes\n")
	for _, command := range []string{"status", "held", "log", "skill", "doctor", "list"} {
		w.ok(command)
	}
}

func TestTheBinaryHoldsEveryScriptAndNoTest(t *testing.T) {
	err := fs.WalkDir(os.DirFS(repository+"/scripts"), ".", func(path string, _ fs.DirEntry, err error) error {
		isTest := strings.Contains(path, "tests/") || strings.Contains(path, "testdata/")
		if _, absent := fs.Stat(scripts.Files, path); (isTest || strings.HasSuffix(path, ".lua")) && isTest != (absent != nil) {
			t.Errorf("%s: %v", path, absent)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
