package luamod

import (
	"cmp"
	"context"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
	"tmux-bridge/tmux/host"
)

// A pane holds the latest snapshot from tmux. Blocking work gets a copy of the snapshot.
type pane struct {
	tmux.Pane
	server *server
	value  *lua.LUserData
	target string // as the script last spelt it

	turn      chan struct{} // keeps this process's senders in order
	expected  tmux.Position // what expect has consumed
	lastInput recentInput
	inner     innerPrograms
}

func (*pane) luaType() string { return "pane" }

func (m *module) pane(L *lua.LState, s *server, row tmux.Pane) *pane {
	key := paneKey{row.ServerPID, row.ID}
	p := s.panes[key]
	if p == nil {
		p = &pane{server: s, target: row.ID, turn: make(chan struct{}, 1)}
		p.value, s.panes[key] = m.object(L, paneAPI, p), p
	}
	p.Pane = row
	return p
}

// updateFrom updates the pane's fields from a capture.
func (p *pane) updateFrom(screen *tmux.Screen) {
	now := screen.Pane
	p.lastInput = recentInput{}
	p.PID, p.Width, p.Height, p.Command, p.TTY, p.Dead = now.PID, now.Width, now.Height, now.Command, now.TTY, now.Dead
	p.recordInner(screen)
}

var paneFields = []struct {
	name string
	get  func(p *pane) any
}{
	{"id", func(p *pane) any { return p.ID }},
	{"label", func(p *pane) any { return orNil(p.Label) }},
	{"position", func(p *pane) any { return p.Position() }},
	{"session", func(p *pane) any { return p.Session }},
	{"session_id", func(p *pane) any { return p.SessionID }},
	{"window", func(p *pane) any { return p.Window }},
	{"window_id", func(p *pane) any { return p.WindowID }},
	{"window_name", func(p *pane) any { return p.WindowName }},
	{"index", func(p *pane) any { return p.Index }},
	{"width", func(p *pane) any { return p.Width }},
	{"height", func(p *pane) any { return p.Height }},
	{"command", func(p *pane) any { return cmp.Or(p.Inner.Name, p.Command) }},
	{"cwd", func(p *pane) any { return cmp.Or(p.inner.cwd, p.Cwd) }},
	{"pid", func(p *pane) any { return p.PID }},
	{"dead", func(p *pane) any { return p.Dead }},
}

// Describe implements engine.Describer.
func (p *pane) Describe() map[string]any {
	fields := make(map[string]any, len(paneFields))
	for _, f := range paneFields {
		fields[f.name] = f.get(p)
	}
	return fields
}

func init() {
	for _, f := range paneFields {
		paneAPI.field(f.name, func(_ *module, _ *lua.LState, p any) any { return f.get(p.(*pane)) })
	}
	paneAPI.field("server", func(_ *module, _ *lua.LState, p any) any { return p.(*pane).server.value })
	paneAPI.field("server_pid", func(_ *module, _ *lua.LState, p any) any { return p.(*pane).ServerPID })

	paneAPI.define("refresh(self: pane)", func(c *call) int {
		p, row := c.self()
		p.Pane = get(c.L, func(ctx context.Context) (tmux.Pane, error) { return p.server.Refresh(ctx, row) })
		return c.push(p.value)
	})
	paneAPI.define("processes(self: pane)", func(c *call) int {
		p := self[*pane](c)
		return c.push(processes(c.L, p.server, p)[0])
	})
	paneAPI.define("line_limit(self: pane)", func(c *call) int {
		p, row := c.self()
		if limit := get(c.L, func(ctx context.Context) (int, error) { return p.server.LineLimit(ctx, row) }); limit > 0 {
			return c.push(limit)
		}
		return c.push(nil)
	})
	paneAPI.define("unread(self: pane, {discard: boolean})", func(c *call) int {
		p, row := c.self()
		discard := c.flag("discard")
		return c.push(get(c.L, func(context.Context) (int, error) { return p.server.Unread(row, discard) }))
	})
	paneAPI.define("is_reading(self: pane)", func(c *call) int {
		p, row := c.self()
		job := get(c.L, func(ctx context.Context) ([]host.Job, error) { return p.server.Jobs(ctx, row) })[0].Processes
		if reading := get(c.L, func(ctx context.Context) (*bool, error) { return p.server.Host.IsReading(ctx, job) }); reading != nil {
			return c.push(*reading)
		}
		return c.push(nil)
	})
	paneAPI.define("is_running(self: pane)", func(c *call) int {
		p, row := c.self()
		return c.push(get(c.L, func(context.Context) (bool, error) { return p.server.Host.IsRunning(row.ServerPID, row.PID), nil }))
	})
	paneAPI.define("read(self: pane, lines: count?, {all: boolean, new: boolean})", read)
	paneAPI.define("set(self: pane, options: table)", func(c *call) int {
		p, row := c.self()
		options := c.paneOptions(c.args[1])
		do(c.L, func(ctx context.Context) error { return p.server.SetOptions(ctx, row, options) })
		return 0
	})
}

func (c *call) self() (*pane, tmux.Pane) {
	p := self[*pane](c)
	return p, p.Pane
}

// paneOptions reads a table of options, in which false unsets one.
func (c *call) paneOptions(value lua.LValue) tmux.Options {
	options := tmux.Options{}
	if table, ok := value.(*lua.LTable); ok {
		table.ForEach(func(name, value lua.LValue) {
			options[name.String()] = lua.LVAsString(c.fit(parameter{types: "string|boolean"}, name.String(), value))
		})
	}
	return options
}

func read(c *call) int {
	p, row := c.self()
	count, reader, readLines := integer(c.args[1], 50), c.reader(p), p.server.Read
	if c.flag("all") {
		count = tmux.Everything
	}
	if c.flag("new") {
		readLines = p.server.ReadNew
	}
	var update *tmux.Update
	text := get(c.L, func(ctx context.Context) (text string, err error) {
		text, update, err = readLines(ctx, reader, row, min(count, tmux.Everything))
		return text, err
	})
	p.updateFrom(update.Screen)
	if update.Gap {
		c.reportGap(p)
	}
	return c.push(text)
}

func (c *call) reportGap(p *pane) {
	c.log("warning: output of pane " + p.String() + " may have been missed or repeated: its scrollback overflowed or was cleared")
}

// reader returns who is reading: the workflow, or else the calling pane.
func (c *call) reader(p *pane) *tmux.Reader {
	s := p.server
	if s.reader != nil {
		return s.reader
	}
	id, obvious := s.ObviousCaller(p.Pane)
	if !obvious && s.Server == c.Server() {
		// Callers whose pane cannot be identified share one set of marks.
		id = "%unknown"
		if results, err := engine.Protect(c.L, c.member(c.L, bridgeAPI, "self")); err == nil {
			if id = ""; engine.First(results) != lua.LNil {
				id = results[0].(*lua.LUserData).Value.(*pane).ID
			}
		}
	}
	s.reader = &tmux.Reader{Name: "outside"}
	if id != "" {
		s.reader.Name = strings.TrimPrefix(id, "%")
	}
	return s.reader
}
