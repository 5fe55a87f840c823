package engine

import "sync"

// A fifoLock is granted in the order of the requests, so tasks start in order.
type fifoLock struct {
	mu      sync.Mutex
	held    bool
	waiting []chan struct{}
}

// enqueue requests the lock. The channel closes when the caller holds it.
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
