package tmux

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
)

func TestALockHasOneHolderAtATime(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	ctx := context.Background()
	pane := must(s.Resolve(ctx, real.Pane("", "cat")))
	var holders atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			own := New(s.Address)
			for range 10 {
				lock := must(own.Lock(ctx, pane))
				if holders.Add(1) != 1 {
					t.Error("two hold the lock")
				}
				must(own.Capture(ctx, pane))
				holders.Add(-1)
				lock.Unlock()
			}
		})
	}
	all.Wait()
	if left := real.Tmux("show-options", "-p", "-t", pane.ID); left != "" {
		t.Fatalf("options are left: %s", left)
	}
}

func TestALockThatIsNotRenewedPassesOn(t *testing.T) {
	t.Parallel()
	real, s := connect(t)
	ctx := context.Background()
	recorder := real.Recorder("", "")
	pane := must(s.Resolve(ctx, recorder.ID))
	first := must(s.Lock(ctx, pane))
	if err := s.Send(ctx, pane, Input{Text: "intruder"}); !IsKind(err, Busy) {
		t.Fatalf("input without the lock: %v", err)
	}
	first.stop()
	second := must(s.Lock(ctx, pane))
	defer second.Unlock()
	if err := s.Send(ctx, pane, Input{Text: "late", Lock: first}); !IsKind(err, Busy) {
		t.Fatalf("input from the old holder: %v", err)
	}
	first.Unlock()
	if err := s.Send(ctx, pane, Input{Text: "mine", Lock: second}); err != nil {
		t.Fatal(err)
	}
	if got := recorder.Take(); got != "mine" {
		t.Fatalf("the pane got %q", got)
	}
}
