package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// A testEngine is an Engine whose scripts have the engine's functions as globals.
type testEngine struct {
	*Engine
	stdout, stderr strings.Builder
}

func newTestEngine(library *Library) *testEngine {
	e := &testEngine{}
	e.Engine = New(Options{Library: library, Stdout: &e.stdout, Stderr: &e.stderr})
	type function func(L *lua.LState) []lua.LValue
	wrap := func(f function) *lua.LFunction {
		return e.L.NewFunction(func(L *lua.LState) int { return lua51.Push(L, f(L)...) })
	}
	action := func(f func(L *lua.LState)) *lua.LFunction {
		return wrap(func(L *lua.LState) []lua.LValue { f(L); return nil })
	}
	seconds := func(L *lua.LState) time.Duration { return time.Duration(L.ToInt(1)) * time.Second }
	turn := &Turn{}
	for name, fn := range map[string]*lua.LFunction{
		"sleep":   action(func(L *lua.LState) { Sleep(L, seconds(L)) }),
		"defer":   action(func(L *lua.LState) { e.Defer(L.Get(1)) }),
		"fail":    action(func(L *lua.LState) { Raise(L, Fail(L.ToString(1), "%s", L.ToString(2))) }),
		"ensure":  wrap(func(L *lua.LState) []lua.LValue { return Ensure(L, L.Get(1), L.Get(2)) }),
		"timeout": wrap(func(L *lua.LState) []lua.LValue { return Timeout(L, seconds(L), L.Get(2)) }),
		"turn": wrap(func(L *lua.LState) []lua.LValue {
			done := turn.Take(L, "its turn")
			return []lua.LValue{action(func(*lua.LState) { done() })}
		}),
		"spawn": wrap(func(L *lua.LState) []lua.LValue {
			task := Spawn(L, L.Get(1), lua51.ValuesFrom(L, 2)...)
			return []lua.LValue{ToLua(L, map[string]any{"wait": wrap(task.Wait), "cancel": action(func(*lua.LState) { task.Cancel() })})}
		}),
		"channel": wrap(func(L *lua.LState) []lua.LValue {
			c := &Channel{Capacity: L.ToInt(1)}
			return []lua.LValue{ToLua(L, map[string]any{
				"send":    action(func(L *lua.LState) { c.Send(L, L.Get(1)) }),
				"close":   action(func(*lua.LState) { c.Close() }),
				"receive": wrap(func(L *lua.LState) []lua.LValue { return []lua.LValue{c.Receive(L)} }),
			})}
		}),
		// gather(limit, fn, ...) calls fn with each further argument, until one call returns false.
		"gather": action(func(L *lua.LState) {
			var jobs []Job
			for _, arg := range lua51.ValuesFrom(L, 3) {
				jobs = append(jobs, Job{L.Get(2), []lua.LValue{arg}})
			}
			Gather(L, jobs, L.ToInt(1), func(_ int, results []lua.LValue) bool { return First(results) != lua.LFalse })
		}),
	} {
		e.L.SetGlobal(name, fn)
	}
	return e
}

// run runs source as the file w.lua.
func (e *testEngine) run(ctx context.Context, source string) error {
	proto, err := e.Library.Compile([]byte(source), "w.lua")
	if err != nil {
		return err
	}
	return e.Run(ctx, func(L *lua.LState) { Call(L, L.Context(), e.Function(proto)) })
}

// outcome returns the words that source prints, and then the kind and message of its error.
func (e *testEngine) outcome(ctx context.Context, source string) string {
	if err := e.run(ctx, source); err != nil {
		fmt.Fprintf(&e.stdout, " [%s] %s", e.Describe(err).Kind, e.Describe(err).Message)
	}
	return strings.Join(strings.Fields(e.stdout.String()), " ")
}

// newLibrary writes the user's files, whose paths start with config/ or beside/.
func newLibrary(t *testing.T, bundled, own map[string]string) *Library {
	root, files := t.TempDir(), fstest.MapFS{}
	for path, source := range bundled {
		files[path] = &fstest.MapFile{Data: []byte(source)}
	}
	for path, source := range own {
		path = filepath.Join(root, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(source), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return &Library{Bundled: files, Config: filepath.Join(root, "config"), Beside: filepath.Join(root, "beside")}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\n got: %v\nwant: %v", got, want)
	}
}

type script struct{ name, source, want string }

// expectOutcomes runs each script on a simulated clock, so sleeps and time limits take no real time.
func expectOutcomes(t *testing.T, scripts ...script) {
	for _, s := range scripts {
		t.Run(s.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				equal(t, newTestEngine(&Library{Bundled: fstest.MapFS{}}).outcome(t.Context(), s.source), s.want)
			})
		})
	}
}

func TestCleanUp(t *testing.T) {
	expectOutcomes(t,
		script{"last deferred runs first", `defer(function() print(1) end) defer(function() print(2) defer(function() print(3) end) end)`, "2 3 1"},
		script{"tasks end before deferred functions", `
			defer(function() print("deferred") end)
			spawn(ensure, function() sleep(9) end, function() sleep(1) print("task") end)
			sleep(1)`, "task deferred"},
		script{"the first error is kept", `defer(function() print("ran") end) defer(function() fail("b", "second") end) fail("a", "first")`, "ran [a] first"},
		script{"a failure replaces success", `defer(function() fail("b", "late") end)`, "[b] late"},
		script{"a failure replaces exit 0", `defer(function() fail("b", "late") end) os.exit(0)`, "[b] late"},
		script{"pcall cannot stop os.exit", `defer(function() print("ran") end) pcall(os.exit, 3) print("went on")`, "ran [system] exit status 3"},
		script{"each deferred function has 10 seconds", `
			defer(function() sleep(9) print("in time") end)
			defer(function() sleep(11) print("late") end)`, "in time [timeout] a clean-up function ran for more than 10s"},
		script{"ensure returns the results", `print(ensure(function() return 1, 2 end, print))`, "nil 1 2"},
		script{"ensure passes the error on", `ensure(function() fail("a", "first") end, function(e) print(e.kind) fail("b", "second") end)`, "a [a] first"},
		script{"ensure raises the clean-up's error", `ensure(function() end, function() fail("b", "second") end)`, "[b] second"},
	)
}

func TestInterruptRunsCleanUpAndIsReturned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, interrupt := newTestEngine(&Library{}), Fail("interrupted", "stop")
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Second, interrupt)
		defer cancel()
		err := e.run(ctx, `defer(function() sleep(1) print("clean") end) defer(function() error("also") end) pcall(sleep, 9) print("went on")`)
		equal(t, err, error(interrupt))
		equal(t, e.Outcome, err)
		equal(t, e.stdout.String(), "clean\n")
		equal(t, strings.HasPrefix(e.stderr.String(), "error: w.lua:1: also\n"), true)
	})
}
