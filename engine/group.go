package engine

import (
	"context"

	lua "github.com/yuin/gopher-lua"
)

// A Job is a function and its arguments.
type Job struct {
	Fn   lua.LValue
	Args []lua.LValue
}

// Gather runs jobs as tasks, at most limit at once, and passes each one's results
// to done. A failure, or false from done, cancels the rest. It returns, or raises
// that failure, once all of them have stopped.
func Gather(L *lua.LState, jobs []Job, limit int, done func(i int, results []lua.LValue) (more bool)) {
	e := TaskOf(L).engine
	ctx, cancel := context.WithCancelCause(L.Context())
	defer cancel(nil)
	var (
		parent        Waiters
		next, running int
		failure       error
		startMore     func()
	)
	startMore = func() {
		for ; next < len(jobs) && running < limit && len(e.tasks) < maxTasks && ctx.Err() == nil; next, running = next+1, running+1 {
			i := next
			e.start(ctx, jobs[i].Fn, jobs[i].Args).onEnd = func(t *Task) {
				if ctx.Err() == nil && (t.err != nil || !done(i, t.results)) {
					failure = t.err
					cancel(Fail("cancelled", "the task was cancelled"))
				}
				running--
				if startMore(); running == 0 {
					parent.Wake()
				}
			}
		}
	}
	e.checkTaskLimit(L)
	startMore()

	// Even a cancelled parent waits, so that its children's clean-up comes before its own.
	own := L.Context()
	L.SetContext(context.WithoutCancel(own))
	for running > 0 {
		parent.Park(L, "its tasks")
	}
	L.SetContext(own)
	if failure == nil {
		failure = context.Cause(own)
	}
	raiseIfFailed(L, failure)
}

// A Channel is a queue between tasks.
type Channel struct {
	// Capacity is how many values may wait before Send blocks. 0 means no limit.
	Capacity int

	values             []lua.LValue
	closed             bool
	senders, receivers Waiters
}

// Send adds a value.
func (c *Channel) Send(L *lua.LState, value lua.LValue) {
	for !c.closed && c.Capacity > 0 && len(c.values) >= c.Capacity {
		c.senders.Park(L, "room in a channel")
	}
	if c.closed {
		Raise(L, Fail("closed", "the channel is closed"))
	}
	c.values = append(c.values, value)
	c.receivers.Wake()
}

// Receive waits for a value. It returns nil once the channel is closed and empty.
func (c *Channel) Receive(L *lua.LState) lua.LValue {
	for len(c.values) == 0 {
		if c.closed {
			return lua.LNil
		}
		c.receivers.Park(L, "a value from a channel")
	}
	value := c.values[0]
	c.values[0], c.values = nil, c.values[1:]
	c.senders.Wake()
	return value
}

// Close ends the channel. The values in it can still be received.
func (c *Channel) Close() {
	c.closed = true
	c.senders.WakeAll()
	c.receivers.WakeAll()
}
