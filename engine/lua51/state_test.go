package lua51_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/compiler"
	"tmux-bridge/engine/lua51/stdlib"
)

// patience is how long a test waits for what should happen at once.
const patience = 30 * time.Second

// A testHost is a state with the standard library, for one task.
type testHost struct {
	L      *lua.LState
	stdout bytes.Buffer
}

func newHost() *testHost {
	h := &testHost{L: lua51.NewState()}
	stdlib.Open(h.L, stdlib.Host{
		Stdin: strings.NewReader(""), Stdout: &h.stdout, Stderr: io.Discard,
		Block: func(L *lua.LState, wait func(context.Context)) {
			wait(L.Context())
			lua51.CheckCancelled(L)
		},
		Find:  func(string) (*lua.LFunction, error) { return nil, nil },
		Raise: func(L *lua.LState, err error) { L.RaiseError("raised: %s", err) },
	})
	return h
}

func (h *testHost) run(ctx context.Context, source string) error {
	proto, err := compiler.Compile([]byte(source), "t")
	if err != nil {
		return err
	}
	_, err = lua51.Call(h.L, ctx, h.L.NewFunctionFromProto(proto))
	return err
}

// output is what source prints, then the error that ends it, if any.
func output(source string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	h := newHost()
	if err := h.run(ctx, source); err != nil {
		fmt.Fprintln(&h.stdout, "error:", err)
	}
	return h.stdout.String()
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
