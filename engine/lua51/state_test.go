package lua51

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// patience is how long a test waits for what should happen at once.
const patience = 30 * time.Second

// rig is the smallest scheduler: tasks are goroutines that share one lock.
type rig struct {
	lock           sync.Mutex
	L              *lua.LState
	stdout, stderr bytes.Buffer
	modules        map[string]string
	blocked        chan struct{} // receives whenever a task blocks, if there is room
}

func newRig(stdin io.Reader) *rig {
	r := &rig{modules: map[string]string{}, blocked: make(chan struct{}, 100)}
	r.L = NewState(Host{
		Stdin: stdin, Stdout: &r.stdout, Stderr: &r.stderr,
		Block: func(L *lua.LState, wait func(context.Context)) {
			r.lock.Unlock()
			select {
			case r.blocked <- struct{}{}:
			default:
			}
			wait(L.Context())
			r.lock.Lock()
			checkCancelled(L)
		},
		Exit:  func(L *lua.LState, code int) { L.RaiseError("exit %d", code) },
		Raise: func(L *lua.LState, err error) { L.RaiseError("raised: %s", err) },
		Find: func(name string) (*lua.LFunction, error) {
			source, ok := r.modules[name]
			if !ok {
				return nil, nil
			}
			proto, err := Compile([]byte(source), name+".lua")
			if err != nil {
				return nil, err
			}
			return r.L.NewFunctionFromProto(proto), nil
		},
	})
	return r
}

func (r *rig) run(ctx context.Context, source string) error {
	proto, err := Compile([]byte(source), "t")
	if err != nil {
		return err
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	_, err = Call(r.L, ctx, r.L.NewFunctionFromProto(proto))
	return err
}

// output is what source prints, then the error that ends it, if any.
func output(source string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	r := newRig(strings.NewReader(""))
	if err := r.run(ctx, source); err != nil {
		fmt.Fprintln(&r.stdout, "error:", err)
	}
	return r.stdout.String()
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
