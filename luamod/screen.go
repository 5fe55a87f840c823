package luamod

import (
	"context"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
)

type screen struct {
	*tmux.Screen
	optionNames []string
	reader      string
	mark        *tmux.Mark
	lines       lua.LValue
}

func (*screen) luaType() string { return "screen" }

var screenAPI = newNamespace("screen")

func init() {
	for name, get := range map[string]func(L *lua.LState, s *screen) any{
		"lines":          screenLines,
		"width":          func(_ *lua.LState, s *screen) any { return s.Pane.Width },
		"height":         func(_ *lua.LState, s *screen) any { return s.Pane.Height },
		"cursor_x":       func(_ *lua.LState, s *screen) any { return s.CursorX },
		"cursor_y":       func(_ *lua.LState, s *screen) any { return s.CursorY },
		"cursor_visible": func(_ *lua.LState, s *screen) any { return s.CursorVisible },
		"title":          func(_ *lua.LState, s *screen) any { return s.Title },
		"alternate":      func(_ *lua.LState, s *screen) any { return s.Alternate },
		"command":        func(_ *lua.LState, s *screen) any { return s.Pane.Command },
		"pid":            func(_ *lua.LState, s *screen) any { return s.Pane.PID },
		"dead":           func(_ *lua.LState, s *screen) any { return s.Pane.Dead },
		"locked":         func(_ *lua.LState, s *screen) any { return s.Locked },
		"reader":         func(_ *lua.LState, s *screen) any { return orNil(s.reader) },
		"exit_code": func(_ *lua.LState, s *screen) any {
			if !s.Pane.Dead || s.ExitCode < 0 {
				return nil
			}
			return s.ExitCode
		},
		"options": func(L *lua.LState, s *screen) any {
			options := L.NewTable()
			for i, name := range s.optionNames {
				options.RawSetString(name, engine.ToLua(L, orNil(s.Options[i])))
			}
			return options
		},
	} {
		screenAPI.field(name, func(_ *module, L *lua.LState, s any) any { return get(L, s.(*screen)) })
	}
	screenAPI.define("spans(self: screen, row: integer)", spans)
	screenAPI.define("words(self: screen, row: integer)", words)

	bridgeAPI.define("screen(capture: string, {width: count, height: count, cursor_x: integer, cursor_y: integer, "+
		"cursor_visible: boolean, title: string, alternate: boolean})", func(c *call) int {
		s := &tmux.Screen{
			Rows: tmux.ParseStyled(c.text(0)), Title: lua.LVAsString(c.option("title")),
			CursorX: integer(c.option("cursor_x"), 0), CursorY: integer(c.option("cursor_y"), 0),
			CursorVisible: c.flag("cursor_visible"), Alternate: c.flag("alternate"),
		}
		s.Pane.Width, s.Pane.Height = integer(c.option("width"), 80), integer(c.option("height"), len(s.Rows))
		return c.push(c.object(c.L, screenAPI, &screen{Screen: s}))
	})
	paneAPI.define("screen(self: pane, {options: strings})", func(c *call) int {
		p, row := c.self()
		names := texts(engine.Items(c.option("options")))
		return c.push(c.screen(p, &screen{optionNames: names, Screen: get(c.L, func(ctx context.Context) (*tmux.Screen, error) {
			return p.server.Capture(ctx, row, names...)
		})}))
	})
}

func (c *call) screen(p *pane, s *screen) lua.LValue {
	p.updateFrom(s.Screen)
	return c.object(c.L, screenAPI, s)
}

func screenLines(L *lua.LState, s *screen) any {
	if s.lines == nil {
		s.lines = engine.List(L, plainRows(s.Screen))
	}
	return s.lines
}

func plainRows(s *tmux.Screen) []string {
	rows := make([]string, len(s.Rows))
	for i, row := range s.Rows {
		rows[i] = tmux.Plain(row)
	}
	return rows
}

// row returns the row that the call names, or none if that is off the screen.
func (c *call) row() []tmux.Span {
	rows, row := self[*screen](c).Rows, integer(c.args[1], 0)
	if row < 1 || row > len(rows) {
		return nil
	}
	return rows[row-1]
}

func spanTable(L *lua.LState, span tmux.Span) *lua.LTable {
	table := L.CreateTable(0, 8)
	table.RawSetString("text", lua.LString(span.Text))
	table.RawSetString("dim", lua.LBool(span.Dim))
	table.RawSetString("bold", lua.LBool(span.Bold))
	table.RawSetString("inverse", lua.LBool(span.Inverse))
	table.RawSetString("fg", engine.ToLua(L, orNil(span.FG)))
	table.RawSetString("bg", engine.ToLua(L, orNil(span.BG)))
	return table
}

func spans(c *call) int {
	list := c.L.NewTable()
	for _, span := range c.row() {
		list.Append(spanTable(c.L, span))
	}
	return c.push(list)
}

func words(c *call) int {
	found := tmux.Words(c.row())
	list := c.L.CreateTable(len(found), 0)
	for _, word := range found {
		table := spanTable(c.L, word.Span)
		table.RawSetString("x", lua.LNumber(word.X))
		table.RawSetString("stop", lua.LNumber(word.Stop))
		list.Append(table)
	}
	return c.push(list)
}
