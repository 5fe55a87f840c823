package stdlib

import (
	"bytes"
	"context"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/compiler"
)

// patience is how long a test waits for what should happen at once.
const patience = 30 * time.Second

// testHost is the smallest scheduler: tasks are goroutines that share one lock.
type testHost struct {
	lock           sync.Mutex
	L              *lua.LState
	lib            *Library
	stdout, stderr bytes.Buffer
	modules        map[string]string
	blocked        chan struct{} // receives whenever a task blocks, if there is room
}

func newHost(stdin io.Reader) *testHost {
	h := &testHost{modules: map[string]string{}, blocked: make(chan struct{}, 100)}
	h.L = lua51.NewState()
	h.lib = Open(h.L, Host{
		Stdin: stdin, Stdout: &h.stdout, Stderr: &h.stderr,
		Block: func(L *lua.LState, wait func(context.Context)) {
			h.lock.Unlock()
			select {
			case h.blocked <- struct{}{}:
			default:
			}
			wait(L.Context())
			h.lock.Lock()
			lua51.CheckCancelled(L)
		},
		Exit:  func(L *lua.LState, code int) { L.RaiseError("exit %d", code) },
		Raise: func(L *lua.LState, err error) { L.RaiseError("raised: %s", err) },
		Find: func(name string) (*lua.LFunction, error) {
			source, ok := h.modules[name]
			if !ok {
				return nil, nil
			}
			proto, err := compiler.Compile([]byte(source), name+".lua")
			if err != nil {
				return nil, err
			}
			return h.L.NewFunctionFromProto(proto), nil
		},
	})
	return h
}

func (h *testHost) run(ctx context.Context, source string) error {
	proto, err := compiler.Compile([]byte(source), "t")
	if err != nil {
		return err
	}
	h.lock.Lock()
	defer h.lock.Unlock()
	_, err = lua51.Call(h.L, ctx, h.L.NewFunctionFromProto(proto))
	return err
}

func fold(text string) string { return strings.Join(strings.Fields(text), " ") }

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("gave up waiting for a task")
		panic("unreachable")
	}
}
