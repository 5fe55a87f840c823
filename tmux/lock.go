package tmux

import (
	"context"
	"math/rand/v2"
	"time"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/option"
)

const (
	// Leases run on the server's clock, which all of its clients share.
	serverNow = "#{T;l:%s}"
	lockUntil = "#{e|+:" + serverNow + ",3}"
	lockFree  = "#{?" + option.LockOwner + ",#{e|<:#{" + option.LockExpiry + "}," + serverNow + "},1}"
	lockRenew = 700 * time.Millisecond
)

// A Lock keeps other senders out of a pane. It is a lease that its holder renews,
// so a holder that is killed frees it within four seconds. Input given with a Lock
// that has passed to someone else is refused.
type Lock struct {
	server *Server
	pane   Pane
	owner  string
	stop   context.CancelFunc
}

// Lock waits for the pane's lock.
func (s *Server) Lock(ctx context.Context, p Pane) (*Lock, error) {
	renewing, stop := context.WithCancel(context.WithoutCancel(ctx))
	l := &Lock{s, p, host.Token(), stop}
	for pause := time.Millisecond; ; pause = min(2*pause, 32*time.Millisecond) {
		won, err := s.when(ctx, p, lockFree, Command{"set-option", "-p", "-t", p.ID, option.LockOwner, l.owner}, l.extend())
		if won {
			go l.renew(renewing)
			return l, nil
		}
		if err == nil {
			err = sleep(ctx, pause/2+rand.N(pause))
		} else if ctx.Err() != nil {
			l.Unlock() // The request may still have taken the lock.
		}
		if err != nil {
			stop()
			return nil, err
		}
	}
}

func (l *Lock) held() string { return equals(option.LockOwner, l.owner) }

func (l *Lock) extend() Command {
	return Command{"set-option", "-pF", "-t", l.pane.ID, option.LockExpiry, lockUntil}
}

func (l *Lock) renew(ctx context.Context) {
	for sleep(ctx, lockRenew) == nil {
		_, _ = l.server.when(ctx, l.pane, l.held(), l.extend())
	}
}

// Unlock frees the lock. If that fails, the lease runs out by itself.
func (l *Lock) Unlock() {
	l.stop()
	_, _ = l.server.when(context.Background(), l.pane, l.held(), Options{option.LockOwner: "", option.LockExpiry: ""}.commands(l.pane)...)
}
