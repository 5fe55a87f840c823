package luamod

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
)

// A waiting is one wait on a pane, with its timeout and the text for its errors.
type waiting struct {
	*call
	pane      *pane
	what, why string
	watch     *tmux.Watch
	ctx       context.Context
	end       func()
}

func (c *call) startWait(p *pane, what string) *waiting {
	w := &waiting{call: c, pane: p, what: what, watch: p.server.Watch(p.Pane), ctx: c.L.Context()}
	cancel := func() {}
	if timeout := duration(c.option("timeout")); timeout < forever {
		w.ctx, cancel = engine.WithTimeout(w.ctx, timeout)
	}
	done := c.engine.Waiting(what + " in " + p.String())
	w.end = func() {
		done()
		cancel()
		w.watch.Close()
	}
	return w
}

// observe runs one of the watch's captures. The first one runs even if the timeout is 0.
func (w *waiting) observe(capture func(ctx context.Context) error) {
	last := w.watch.Last()
	if last != nil && last.Pane.Dead {
		w.failWith(engine.Fail(tmux.Dead, "the program in pane %s exited", w.pane), " while waiting for "+w.what)
	}
	w.check(engine.Try(w.L, func(ctx context.Context) error {
		if last != nil {
			ctx = w.ctx
		}
		return capture(ctx)
	}))
	w.pane.updateFrom(w.watch.Last())
}

// capture returns the screen once the pane may have changed, or after limit at the latest.
func (w *waiting) capture(limit time.Duration, options ...string) *tmux.Screen {
	w.observe(func(ctx context.Context) error { return w.watch.Capture(ctx, limit, options...) })
	return w.watch.Last()
}

func (w *waiting) follow(from tmux.Position) (update *tmux.Update) {
	w.observe(func(ctx context.Context) (err error) {
		update, err = w.watch.Follow(ctx, from)
		return err
	})
	return update
}

func (w *waiting) check(err error) {
	if timeout, ok := errors.AsType[*engine.Error](err); ok && timeout.Kind == "timeout" {
		w.failWith(timeout, fmt.Sprintf(" waiting for %s in pane %s", w.what, w.pane))
	} else if tmux.IsKind(err, tmux.Dead) {
		w.failWith(engine.Fail(tmux.Dead, "%v", err), " while waiting for "+w.what)
	}
	check(w.L, err)
}

// failWith raises an error that shows the last lines on screen.
func (w *waiting) failWith(cause *engine.Error, more string) {
	err := engine.Fail(cause.Kind, "%s%s", cause.Message, more)
	if w.why != "" {
		err.Message += ": " + w.why
	}
	if last := w.watch.Last(); last != nil {
		err.Detail = quoteLast(plainRows(last))
	}
	engine.Raise(w.L, err)
}

func quoteLast(lines []string) string {
	var shown []string
	for _, line := range lines {
		if line != "" {
			shown = append(shown, "| "+line)
		}
	}
	return strings.Join(shown[max(len(shown)-8, 0):], "\n")
}

// markRead makes the end of a wait count as a read of the text that it matched.
func (w *waiting) markRead(matched string) {
	reader, last := w.reader(w.pane), w.watch.Last()
	if err := engine.Try(w.L, func(ctx context.Context) error { return w.pane.server.MarkWait(ctx, reader, last, matched) }); !tmux.IsKind(err, tmux.Dead) {
		check(w.L, err)
	}
}

func init() {
	paneAPI.define("watch(self: pane, fn: function, {timeout: seconds, what: string, every: seconds, options: strings, read: boolean})", watch)
	paneAPI.define("wait_quiet(self: pane, seconds: seconds, {timeout: seconds})", waitQuiet)
}

func watch(c *call) int {
	p, what := self[*pane](c), "a change"
	if given := c.option("what"); given != lua.LNil {
		what = given.String()
	}
	w, names := c.startWait(p, what), texts(engine.Items(c.option("options")))
	defer w.end()
	every := duration(c.option("every"))
	for limit := every; ; {
		seen := c.screen(p, &screen{Screen: w.capture(limit, names...), optionNames: names})
		results := append(engine.Call(c.L, c.L.Context(), c.args[1], seen), lua.LNil, lua.LNil, lua.LNil)
		if lua.LVAsBool(results[0]) {
			if c.flag("read") {
				w.markRead("")
			}
			return pushAll(c.L, results[:len(results)-3])
		}
		w.why, limit = lua.LVAsString(results[1]), every
		if results[2].Type() == lua.LTNumber {
			limit = min(every, duration(results[2]))
		}
	}
}

func waitQuiet(c *call) int {
	quiet := duration(c.args[1])
	w := c.startWait(self[*pane](c), quiet.String()+" of quiet")
	defer w.end()
	last, since := w.capture(0), time.Now()
	for time.Since(since) < quiet {
		if now := w.capture(quiet - time.Since(since)); !now.Equal(last) || w.watch.Written() {
			last, since = now, time.Now()
		}
	}
	w.markRead("")
	return 0
}
