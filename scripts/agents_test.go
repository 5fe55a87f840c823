package scripts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/scripts"
	"tmux-bridge/tmux"
	"tmux-bridge/tmux/tmuxtest"
)

func TestScreens(t *testing.T) { runCases(t, "screens") }

func TestOtherDecoration(t *testing.T) { runCases(t, "decoration") }

func TestStoredConversations(t *testing.T) { runCases(t, "stored") }

func TestLivePanes(t *testing.T) {
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, "tmux-bridge/cmd/...").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	runCases(t, "panes")
}

// runCases runs testdata/NAME.lua against a private tmux server. The file declares
// cases with case(name, fn), and has the helpers of caseHelpers.
func runCases(t *testing.T, name string) {
	world := tmuxtest.New(t)
	world.Pane("", "cat")
	library := &engine.Library{Bundled: scripts.Files, Beside: "internal/agent/tests"}
	source, err := os.ReadFile("internal/agent/tests/" + name + ".lua")
	if err != nil {
		t.Fatal(err)
	}
	chunk, err := library.Compile(source, "internal/agent/tests/"+name+".lua")
	if err != nil {
		t.Fatal(err)
	}
	e := engine.New(engine.Options{Library: library, Stdout: t.Output(), Stderr: t.Output()})
	server := tmux.New(tmux.Address{Socket: world.Socket})
	luamod.Open(e, luamod.Options{Server: func() *tmux.Server { return server }, Reader: &tmux.Reader{}})
	e.L.SetFuncs(e.L.G.Global, caseHelpers(t, e))
	if err := e.Run(t.Context(), func(L *lua.LState) { engine.Call(L, L.Context(), e.Function(chunk)) }); err != nil {
		t.Fatal(err)
	}
}

func caseHelpers(t *testing.T, e *engine.Engine) map[string]lua.LGFunction {
	return map[string]lua.LGFunction{
		"case": func(L *lua.LState) int {
			t.Run(L.CheckString(1), func(t *testing.T) {
				if _, err := engine.Protect(L, L.CheckFunction(2)); err != nil {
					e.Report(err, true)
					t.Fail()
				}
			})
			return 0
		},
		// same(got, want, what) compares by JSON.
		"same": func(L *lua.LState) int {
			got, err := engine.JSON(L, L.Get(1), "")
			if want, _ := engine.JSON(L, L.Get(2), ""); got != want || err != nil {
				L.RaiseError("%s: got %.300s, want %.300s", L.OptString(3, "value"), got, want)
			}
			return 0
		},
		"scratch": func(L *lua.LState) int {
			folder, _ := filepath.EvalSymlinks(t.TempDir())
			L.Push(lua.LString(folder))
			return 1
		},
		// append(path, text) adds to a file, or runs SQL if the file is a database.
		"append": func(L *lua.LState) int {
			if err := appendTo(L.CheckString(1), L.CheckString(2)); err != nil {
				L.RaiseError("%v", err)
			}
			return 0
		},
	}
}

func appendTo(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if filepath.Ext(path) == ".db" {
		db, err := sqlite3.Open("file:" + path + "?_pragma=synchronous(off)")
		if err != nil {
			return err
		}
		defer func() { _ = db.Close() }()
		return db.Exec(text)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = file.WriteString(text)
	return err
}
