package engine

import "sync"

// A fifoLock is taken in the order that it was asked for, so tasks start in order.
type fifoLock struct {
	mu      sync.Mutex
	held    bool
	waiting []chan struct{}
}

// enqueue takes a place in line. The channel closes when the lock is the caller's.
func (l *fifoLock) enqueue() <-chan struct{} {
	turn := make(chan struct{})
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held {
		l.waiting = append(l.waiting, turn)
	} else {
		l.held = true
		close(turn)
	}
	return turn
}

func (l *fifoLock) acquire() { <-l.enqueue() }

func (l *fifoLock) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held = len(l.waiting) > 0; l.held {
		close(l.waiting[0])
		l.waiting = l.waiting[1:]
	}
}
