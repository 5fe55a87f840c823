package luamod

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
)

type tap struct {
	*tmux.Tap
	pane *pane
}

func (tap) luaType() string { return "tap" }

var tapAPI = newNamespace("tap")

func init() {
	paneAPI.define("input_mode(self: pane)", func(c *call) int {
		p, row := c.self()
		return c.push(orNil(get(c.L, func(ctx context.Context) (string, error) {
			mode, err := p.server.Mode(ctx, row)
			if tmux.IsKind(err, tmux.Refused) {
				return "", nil
			} else if mode == nil {
				return "", err
			}
			return mode.Input(), err
		})))
	})
	paneAPI.define("tap(self: pane, fn: function)", func(c *call) int {
		p, row := c.self()
		t := get(c.L, func(context.Context) (*tmux.Tap, error) { return p.server.Tap(row) })
		defer engine.Try(c.L, func(context.Context) error { //nolint:errcheck,unparam // It returns no error.
			t.Close()
			return nil
		})
		return pushAll(c.L, engine.Call(c.L, c.L.Context(), c.args[1], c.object(c.L, tapAPI, tap{t, p})))
	})
	tapAPI.define("open(self: tap)", func(c *call) int {
		t := self[tap](c)
		do(c.L, t.Open)
		return c.push(t.Folder, t.Piped)
	})
	tapAPI.define("store(self: tap, script: string)", func(c *call) int {
		t, script := self[tap](c), c.text(1)
		do(c.L, func(ctx context.Context) error { return t.Store(ctx, script) })
		return 0
	})
	tapAPI.define("read(self: tap, marker: string, {what: string, patience: seconds})", readTap)
	tapAPI.define("press(self: tap, screen: screen, keys: strings, {set: table})", func(c *call) int {
		p := self[tap](c).pane
		seen := c.screenOf(p, c.args[1], "'screen'")
		in := tmux.Input{Keys: texts(engine.Items(c.args[2])), Set: c.paneOptions(c.option("set")), Lock: c.heldLock(p), Untouched: seen.Screen}
		err := engine.Try(c.L, func(ctx context.Context) error { return p.server.Send(ctx, seen.Pane, in) })
		if !errors.Is(err, tmux.ErrTouched) {
			check(c.L, err)
		}
		return c.push(err == nil)
	})
}

func readTap(c *call) int {
	t, marker, what := self[tap](c), c.text(1), cmp.Or(lua.LVAsString(c.option("what")), "output")
	defer c.engine.Waiting(what + " in " + t.pane.String())()
	patience := time.Duration(float64(lua.LVAsNumber(c.option("patience"))) * float64(time.Second))
	var text string
	var found bool
	err := engine.Try(c.L, func(ctx context.Context) (err error) {
		text, found, err = t.Read(ctx, marker, patience)
		if text = withoutEscapes(text); t.Piped {
			text = strings.ReplaceAll(text, "\r\n", "\n") // The terminal added those.
		}
		return err
	})
	if cause, ok := errors.AsType[*engine.Error](err); ok {
		failure := engine.Fail(cause.Kind, "%s waiting for %s in pane %s", cause.Message, what, t.pane)
		failure.Detail = quoteLast(strings.Split(lastBytes(text, 2000), "\n"))
		err = failure
	}
	check(c.L, err)
	return c.push(text, found)
}

// lastBytes returns at most limit bytes from the end of text, without splitting a character.
func lastBytes(text string, limit int) string {
	start := max(len(text)-limit, 0)
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

// escapes matches control sequences, strings such as titles and links, and short escapes.
// In tmux, `tput sgr0` ends with a shift in.
var escapes = lazyRegexp(`\x1b(?:\[[0-?]*m\x0f|\[[0-?]*[ -/]*[@-~]|[\]P_k][^\a\x1b\n]*(?:\a|\x1b\\)|[ -/]*[0-~])`)

func withoutEscapes(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return escapes().ReplaceAllLiteralString(text, "")
}
