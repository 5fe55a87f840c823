package lua51_test

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func linesOf(stack []lua51.Frame) (lines []int) {
	for _, frame := range stack {
		lines = append(lines, frame.Line)
	}
	return lines
}

// registerWithin gives scripts within(fn), which calls fn under a context that ends afterwards.
func registerWithin(h *testHost) {
	h.L.Register("within", func(L *lua.LState) int {
		ctx, cancel := context.WithCancel(L.Context())
		defer cancel()
		results, err := lua51.Call(L, ctx, L.Get(1))
		if err != nil {
			lua51.Rethrow(L, err.(*lua51.Error))
		}
		return lua51.Push(L, results...)
	})
}

func TestErrorKeepsWhereItWasFirstRaised(t *testing.T) {
	h := newHost()
	registerWithin(h)
	err := h.run(t.Context(), `local function fail() error({kind = "k"}) end
		local function spin(n) if n == 0 then return fail() end return spin(n - 1) end
		local function outer() spin(100000) end
		local co = coroutine.wrap(function() outer() end)
		within(function()
			co()
		end)`)
	failure := err.(*lua51.Error)
	if got := linesOf(failure.Stack); !reflect.DeepEqual(got, []int{1, 3, 4, 6, 5}) {
		t.Errorf("lines %v", got)
	}
	if failure.Value.(*lua.LTable).RawGetString("kind") != lua.LString("k") {
		t.Errorf("value %v", failure.Value)
	}
}

func TestStackCrossesProtectedCalls(t *testing.T) {
	h := newHost()
	var stack []lua51.Frame
	h.L.Register("look", func(L *lua.LState) int { stack = lua51.Stack(L); return 0 })
	if err := h.run(t.Context(), "local function f() look() end\nlocal function g() pcall(f) end\nxpcall(g, print)"); err != nil {
		t.Fatal(err)
	}
	if want := []lua51.Frame{{Source: "t", Line: 1}, {Source: "t", Line: 2}, {Source: "t", Line: 3}}; !reflect.DeepEqual(stack, want) {
		t.Errorf("got %v", stack)
	}
}

func TestTracebackSeesTheFailedFrames(t *testing.T) {
	got := output("local function f()\nerror('x')\nend\nprint(xpcall(f, debug.traceback))")
	if want := "false\tt:2: x\nstack traceback:\n\tt:2\n\tt:4\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestGoPanicBecomesAnError(t *testing.T) {
	h := newHost()
	h.L.Register("crash", func(*lua.LState) int { panic(errors.New("broken")) })
	err := h.run(t.Context(), "print(pcall(crash))\ncoroutine.wrap(crash)()")
	if got := h.stdout.String() + err.Error(); got != "false\tinternal error: broken\nt:2: internal error: broken" {
		t.Errorf("got %q", got)
	}
}

func TestCancellationCannotBeSwallowed(t *testing.T) {
	for _, source := range []string{
		"while true do end",
		"while true do pcall(function() while true do end end) end",
		"return pcall(function() while true do end end)",
		"return xpcall(function() while true do end end, print)",
		"return coroutine.resume(coroutine.create(function() while true do end end))",
		`return ("a"):rep(200):find(("a-"):rep(20) .. "b")`,
		`return ("("):rep(1e6):find("%b()")`,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if err := newHost().run(ctx, source); err == nil || !strings.Contains(err.Error(), "deadline exceeded") {
			t.Errorf("%s: %v", source, err)
		}
		cancel()
	}
}

func TestThreadsLeaveNothingBehind(t *testing.T) {
	h, ctx := newHost(), t.Context()
	h.L.Register("same", func(L *lua.LState) int { return lua51.Push(L, lua.LBool(L.Context() == ctx)) })
	err := h.run(ctx, `print(same(), select(2, pcall(same)), coroutine.wrap(same)()) pcall(error) xpcall(error, error) error("x")`)
	if got := fold(h.stdout.String()); got != "true true true" || err == nil {
		t.Errorf("a context was derived: %s, %v", got, err)
	}
	if links := lua51.LinkedThreads(h.L); links > 0 {
		t.Errorf("%d threads are still linked", links)
	}
}

func TestCoroutineTakesItsResumersContext(t *testing.T) {
	h := newHost()
	registerWithin(h)
	err := h.run(t.Context(), `local co = coroutine.wrap(function() return pcall(function() coroutine.yield() return "alive" end) end)
		within(co)
		print(co())
		print(pcall(coroutine.wrap(function() within(coroutine.yield) end)))`)
	if got := fold(h.stdout.String()); err != nil || got != "true alive false attempt to yield across metamethod/C-call boundary" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAbandonedCoroutinesAreFreed(t *testing.T) {
	h, before := newHost(), runtime.NumGoroutine()
	if err := h.run(t.Context(), `for i = 1, 1000 do coroutine.wrap(function() pcall(coroutine.yield) print("resumed") end)() end`); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the goroutines end", func() bool {
		return h.run(t.Context(), "collectgarbage() coroutine.wrap(os.time)()") == nil && runtime.NumGoroutine() < before+10
	})
	if h.stdout.Len() > 0 || lua51.LinkedThreads(h.L) >= 10 {
		t.Errorf("output %q, %d links", &h.stdout, lua51.LinkedThreads(h.L))
	}
}

func TestThreadIsSmall(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	h, threads := newHost(), make([]*lua.LState, 2000)
	before := heap()
	for i := range threads {
		threads[i] = lua51.NewThread(h.L, t.Context())
	}
	if size := (heap() - before) / len(threads); size > 7<<10 {
		t.Errorf("a thread holds %d bytes", size)
	} else {
		t.Logf("a thread holds %d bytes", size)
	}
	runtime.KeepAlive(threads)
}
