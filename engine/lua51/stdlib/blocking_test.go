package stdlib

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// start runs source as a task of its own and returns once it has blocked.
func (h *testHost) start(t *testing.T, ctx context.Context, source string) <-chan error {
	t.Helper()
	for len(h.blocked) > 0 {
		<-h.blocked
	}
	done := make(chan error, 1)
	go func() { done <- h.run(ctx, source) }()
	receive(t, h.blocked)
	return done
}

func (h *testHost) mustRun(t *testing.T, source string) {
	t.Helper()
	if err := h.run(t.Context(), source); err != nil {
		t.Fatal(err)
	}
}

func pipe(t *testing.T) (*io.PipeReader, func(string)) {
	reader, writer := io.Pipe()
	t.Cleanup(func() { _ = writer.Close() })
	return reader, func(text string) {
		if _, err := io.WriteString(writer, text); err != nil {
			t.Error(err)
		}
	}
}

func fifo(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWaitsFreeTheLockAndStopOnCancellation(t *testing.T) {
	for _, source := range []string{
		`io.read()`, `io.stdin:read("*a")`, `for _ in io.lines() do end`, `dofile()`,
		`os.execute("sleep 100")`, `io.popen("sleep 100"):read()`, `io.popen("sleep 100"):close()`,
		`io.popen("sleep 100", "w"):write(("x"):rep(1e6))`,
		`coroutine.wrap(function() pcall(io.read) end)()`,
		fmt.Sprintf(`io.open(%q)`, fifo(t)), fmt.Sprintf(`io.open(%q, "r+"):read()`, fifo(t)), fmt.Sprintf(`loadfile(%q)`, fifo(t)),
	} {
		stdin, _ := pipe(t)
		h := newHost(stdin)
		ctx, cancel := context.WithCancel(t.Context())
		done := h.start(t, ctx, source)
		h.mustRun(t, "x = 1")
		cancel()
		if err := receive(t, done); err == nil || !strings.Contains(err.Error(), "canceled") {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestCancellationEndsTheWholeProcessTree(t *testing.T) {
	for _, prelude := range []string{"", `trap '' TERM;`} {
		pidFile := filepath.Join(t.TempDir(), "pid")
		ctx, cancel := context.WithCancel(t.Context())
		done := newHost(nil).start(t, ctx, fmt.Sprintf(`os.execute([[%s (sleep 100 & echo $! >'%s'; wait); true]])`, prelude, pidFile))
		var pid int
		eventually(t, "the grandchild starts", func() bool {
			text, _ := os.ReadFile(pidFile)
			pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
			return parents()[pid] != 0
		})
		cancel()
		_ = receive(t, done)
		eventually(t, "the grandchild ends", func() bool { return parents()[pid] == 0 })
	}
}

func TestCloseEndsAForgottenCommand(t *testing.T) {
	h := newHost(nil)
	h.mustRun(t, `io.write(io.popen("echo $$; exec sleep 100"):read())`)
	pid, _ := strconv.Atoi(h.stdout.String())
	if parents()[pid] == 0 {
		t.Fatalf("process %d is not running", pid)
	}
	h.lib.Close(t.Context())
	eventually(t, "the command ends", func() bool { return parents()[pid] == 0 })
}

func TestACommandThatWasWrittenToFinishes(t *testing.T) {
	h, file := newHost(nil), filepath.Join(t.TempDir(), "out")
	h.mustRun(t, fmt.Sprintf(`io.popen("sleep 0.7; cat >'%s'", "w"):write("data")`, file))
	h.lib.Close(t.Context())
	if got, _ := os.ReadFile(file); string(got) != "data" {
		t.Errorf("the file holds %q", got)
	}
	h.mustRun(t, `io.popen("sleep 1000", "w")`)
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	h.lib.Close(interrupted)
}

func TestCancelledReadLosesNoInput(t *testing.T) {
	stdin, send := pipe(t)
	h := newHost(stdin)
	ctx, cancel := context.WithCancel(t.Context())
	done := h.start(t, ctx, "io.read()")
	send("half")
	cancel()
	_ = receive(t, done)
	done = h.start(t, t.Context(), "print(io.read())")
	send(" and half\n")
	if err := receive(t, done); err != nil || h.stdout.String() != "half and half\n" {
		t.Errorf("got %q, %v", &h.stdout, err)
	}
}

func TestTwoReadersShareLines(t *testing.T) {
	stdin, send := pipe(t)
	h := newHost(stdin)
	first, second := h.start(t, t.Context(), "print(io.read())"), h.start(t, t.Context(), "print(io.read())")
	send("a long first")
	send(" line\nb\n")
	if e1, e2 := receive(t, first), receive(t, second); e1 != nil || e2 != nil || h.stdout.String() != "a long first line\nb\n" {
		t.Errorf("got %q, %v, %v", &h.stdout, e1, e2)
	}
}

func TestTasksTalkThroughAFIFO(t *testing.T) {
	h, path := newHost(nil), fifo(t)
	done := h.start(t, t.Context(), fmt.Sprintf(`print(#io.open(%q):read("*a"))`, path))
	h.mustRun(t, fmt.Sprintf(`local f = io.open(%q, "w") f:write(("x"):rep(500000)) f:close()`, path))
	if err := receive(t, done); err != nil || h.stdout.String() != "500000\n" {
		t.Errorf("got %q, %v", &h.stdout, err)
	}
}

func TestChildrenWriteToTheHost(t *testing.T) {
	h := newHost(nil)
	h.mustRun(t, `print(1) os.execute("echo 2; echo a >&2") io.stderr:write("b\n")
		local p = io.popen("cat; echo c >&2", "w") p:write("3\n") p:close() io.write(4)`)
	if got := fold(h.stdout.String() + " " + h.stderr.String()); got != "1 2 3 4 a b c" {
		t.Errorf("got %s", got)
	}
}

type wrapper struct{ io.Writer }

func (w wrapper) Unwrap() io.Writer { return w.Writer }

func TestChildGetsTheHostsOwnFile(t *testing.T) {
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = out.Close() }()
	h := newHost(nil)
	h.lib.Stdout = wrapper{out}
	h.mustRun(t, `assert(os.execute("test -f /dev/fd/1") == 0, "the child got a pipe")`)
}

func TestFailedWriteAndExitGoToTheHost(t *testing.T) {
	reader, closed := io.Pipe()
	_ = reader.Close()
	host := newHost(nil).lib.Host
	host.Stdout = closed
	h := &testHost{L: lua51.NewState()}
	Open(h.L, host)
	for source, want := range map[string]string{
		"print(1)": "raised: io: read/write on closed pipe", "io.write(1)": "raised: io: read/write on closed pipe",
		"os.exit()": "exit 0", "os.exit(3)": "exit 3", "os.exit(false)": "exit 1",
	} {
		if err := h.run(t.Context(), source); err == nil || err.Error() != "t:1: "+want {
			t.Errorf("%s: %v", source, err)
		}
	}
}

// registerGate gives scripts gate(), which blocks until the result is closed.
func registerGate(h *testHost) chan struct{} {
	open := make(chan struct{})
	h.L.Register("gate", func(L *lua.LState) int {
		h.lib.await(L, open, nil)
		return 0
	})
	return open
}

func TestBlockingModuleIsLoadedOnce(t *testing.T) {
	h := newHost(nil)
	open := registerGate(h)
	h.modules["slow"] = `print("loading") gate() return {}`
	first, second := h.start(t, t.Context(), `a = require "slow"`), h.start(t, t.Context(), `b = require "slow"`)
	close(open)
	if e1, e2 := receive(t, first), receive(t, second); e1 != nil || e2 != nil {
		t.Fatal(e1, e2)
	}
	h.mustRun(t, "print(type(a), a == b)")
	if got := fold(h.stdout.String()); got != "loading table true" {
		t.Errorf("got %s", got)
	}
}

func TestWaiterLoadsWhatACancelledTaskLeft(t *testing.T) {
	h := newHost(nil)
	open := registerGate(h)
	h.modules["slow"] = `gate() return "loaded"`
	ctx, cancel := context.WithCancel(t.Context())
	first, second := h.start(t, ctx, `require "slow"`), h.start(t, t.Context(), `print(require "slow")`)
	cancel()
	_ = receive(t, first)
	close(open)
	if err := receive(t, second); err != nil || h.stdout.String() != "loaded\n" {
		t.Errorf("got %q, %v", &h.stdout, err)
	}
}

func TestRequireLoopAcrossTasksIsAnError(t *testing.T) {
	h := newHost(nil)
	open := registerGate(h)
	h.modules["a"], h.modules["b"] = `gate() require "b"`, `gate() require "a"`
	first, second := h.start(t, t.Context(), `require "a"`), h.start(t, t.Context(), `require "b"`)
	close(open)
	for _, done := range []<-chan error{first, second} {
		if err := receive(t, done); err == nil || !strings.Contains(err.Error(), "requires itself") {
			t.Errorf("got %v", err)
		}
	}
}

func TestRequireFailures(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("here.lua", []byte("return 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	h := newHost(nil)
	h.modules["broken"], h.modules["failing"] = "\nx = = 1", "\n\nerror('no')"
	for module, want := range map[string]string{
		"here":    "t:1: module 'here' not found [{t 1}]",
		"broken":  "broken.lua:2: syntax error near '=' [{broken.lua 2} {t 1}]",
		"failing": "failing.lua:3: no [{failing.lua 3} {t 1}]",
	} {
		err := h.run(t.Context(), "require '"+module+"'").(*lua51.Error)
		if got := fmt.Sprint(err, " ", err.Stack); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
