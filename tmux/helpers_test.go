package tmux

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tmux-bridge/tmux/tmuxtest"
)

func connect(t testing.TB) (*tmuxtest.Server, *Server) {
	t.Helper()
	real := tmuxtest.New(t)
	s := New(Address{Socket: real.Socket})
	s.MaxSilence = time.Minute // The machine may be busy.
	return real, s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %.300q, want %.300q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsWith(t *testing.T, err error, kind, words string) {
	t.Helper()
	if !IsKind(err, kind) || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %#v, want kind %s and %q", err, kind, words)
	}
}
