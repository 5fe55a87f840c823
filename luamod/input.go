package luamod

import (
	"context"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
)

// A recentInput lets a wait for new output start from the screen before the input, so that a
// quick reply is not missed. It applies until the task captures the pane or sleeps.
type recentInput struct {
	task   *engine.Task
	sleeps int
	before *tmux.Screen
}

type lockKey struct{ *pane }

func init() {
	paneAPI.define("recheck(self: pane)", recheck)
	paneAPI.define("input(self: pane, {pastes: strings, text: string, quoted: boolean, keys: strings, after: screen, "+
		"same_program: boolean, set: table})", input)
	paneAPI.define("lock(self: pane, fn: function, {timeout: seconds})", lock)
}

func recheck(c *call) int {
	p, row := c.self()
	reader := c.reader(p)
	s := &screen{reader: reader.Name}
	do(c.L, func(ctx context.Context) (err error) {
		s.Screen, s.mark, err = p.server.Recheck(ctx, reader, row)
		return err
	})
	if s.mark == nil {
		c.unread(p)
	}
	changed, unshown := s.mark.UnreadRows(s.Screen)
	return c.push(c.screen(p, s), rowNumbers(changed), rowNumbers(unshown))
}

func rowNumbers(indexes []int) []any {
	numbers := make([]any, len(indexes))
	for i, index := range indexes {
		numbers[i] = index + 1
	}
	return numbers
}

func (c *call) unread(p *pane) {
	const message = "must read the pane before interacting"
	if c.Workflow {
		engine.Raise(c.L, engine.Fail(tmux.Unread, "%s with %s", message, p).
			WithHint("call :read(), :wait() or :expect() first; each input uses up one read"))
	}
	engine.Raise(c.L, engine.Fail(tmux.Unread, "%s. Run: tmux-bridge read %s", message, shellWord(p.target)))
}

// screenOf returns the screen in an argument, which must show pane p.
func (c *call) screenOf(p *pane, value lua.LValue, what string) *screen {
	s := value.(*lua.LUserData).Value.(*screen)
	if s.Pane.ID != p.ID || s.Pane.ServerPID != p.ServerPID {
		c.fail("", "%s is not a screen of pane %s", what, p)
	}
	return s
}

// heldLock returns the pane's lock if the call is inside pane:lock, or else nil.
func (c *call) heldLock(p *pane) *tmux.Lock {
	held, _ := c.L.Context().Value(lockKey{p}).(*tmux.Lock)
	return held
}

func input(c *call) int {
	p, row := c.self()
	in := tmux.Input{
		Pastes: texts(engine.Items(c.option("pastes"))), Text: lua.LVAsString(c.option("text")),
		Keys: texts(engine.Items(c.option("keys"))), Set: c.paneOptions(c.option("set")), Quoted: c.flag("quoted"),
		Lock: c.heldLock(p),
	}
	var before *tmux.Screen
	if after := c.option("after"); after != lua.LNil {
		s := c.screenOf(p, after, "option 'after'")
		row, in.Mark, before = s.Pane, s.mark, s.Screen
		row.Inner = p.inner.at(s.Screen)
	}
	if c.flag("same_program") {
		in.Command = row.Command
		// An empty Inner proves that there was no wrapper only if recordInner checked for one.
		if row.Inner != (tmux.Program{}) || before != nil && !p.server.Host.IsSlow() {
			in.Inner = &row.Inner
		}
	}
	err := engine.Try(c.L, func(ctx context.Context) error { return p.server.Send(ctx, row, in) })
	if tmux.IsKind(err, tmux.Unread) {
		c.unread(p)
	}
	check(c.L, err)
	task := engine.TaskOf(c.L)
	p.lastInput = recentInput{task, task.Sleeps, before}
	return 0
}

func lock(c *call) int {
	p, row := c.self()
	if c.heldLock(p) != nil {
		return pushAll(c.L, engine.Call(c.L, c.L.Context(), c.args[1]))
	}
	held := c.acquire(p, row)
	defer engine.Try(c.L, func(context.Context) error { //nolint:errcheck // It returns no error.
		held.Unlock()
		<-p.turn
		return nil
	})
	return pushAll(c.L, engine.Call(c.L, context.WithValue(c.L.Context(), lockKey{p}, held), c.args[1]))
}

func (c *call) acquire(p *pane, row tmux.Pane) (held *tmux.Lock) {
	w := c.startWait(p, "the lock")
	defer w.end()
	w.check(engine.Try(c.L, func(context.Context) (err error) {
		select {
		case p.turn <- struct{}{}:
		case <-w.ctx.Done():
			return context.Cause(w.ctx)
		}
		if held, err = p.server.Lock(w.ctx, row); err != nil {
			<-p.turn
		}
		return err
	}))
	return held
}
