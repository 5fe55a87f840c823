package luamod

import (
	"context"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
	"tmux-bridge/tmux/host"
)

type server struct {
	*tmux.Server
	value  *lua.LUserData
	panes  map[paneKey]*pane // one Lua value for each pane, so that panes can be compared and used as keys
	reader *tmux.Reader
}

type paneKey struct {
	serverPID int
	id        string
}

func (*server) luaType() string { return "server" }

func (m *module) server(L *lua.LState, connection *tmux.Server) *server {
	if m.servers[connection] == nil {
		s := &server{Server: connection, panes: map[paneKey]*pane{}, reader: m.Reader}
		s.value = m.object(L, serverAPI, s)
		m.servers[connection] = s
	}
	return m.servers[connection]
}

func (m *module) defaultServer(L *lua.LState) *server { return m.server(L, m.Server()) }

// onDefaultServer turns a server's method into a function of bridge.
func (m *module) onDefaultServer(L *lua.LState, method lua.LValue) lua.LValue {
	return L.NewFunction(func(L *lua.LState) int {
		L.Insert(m.defaultServer(L).value, 1)
		L.Insert(method, 1)
		L.Call(L.GetTop()-1, lua.MultRet)
		return L.GetTop()
	})
}

func init() {
	bridgeAPI.field("server", func(m *module, L *lua.LState, _ any) any { return m.defaultServer(L).value })
	bridgeAPI.define("connect({socket: string, name: string, ssh: string})", connect)
	bridgeAPI.define("caller()", caller)

	serverAPI.field("address", func(_ *module, _ *lua.LState, self any) any {
		s := self.(*server)
		return map[string]any{
			"socket": orNil(s.Socket), "name": orNil(s.Name), "ssh": orNil(s.Host.Name()), "reason": s.Reason,
		}
	})
	serverAPI.define("info(self: server)", func(c *call) int {
		return c.push(get(c.L, func(ctx context.Context) (map[string]any, error) {
			version, socket, err := self[*server](c).Version(ctx)
			return map[string]any{"version": version, "socket": socket}, err
		}))
	})
	serverAPI.define("client_version(self: server)", func(c *call) int { return c.push(get(c.L, self[*server](c).ClientVersion)) })
	serverAPI.define("pane(self: server, target: string|pane)", func(c *call) int {
		if c.args[1].Type() == lua.LTUserData {
			return c.push(c.args[1])
		}
		s, target := self[*server](c), c.text(1)
		session := c.callersSession(s, target)
		p := c.pane(c.L, s, get(c.L, func(ctx context.Context) (tmux.Pane, error) { return s.Resolve(tmux.InSession(ctx, session), target) }))
		p.target = target
		return c.push(p.value)
	})
	serverAPI.define("panes(self: server, selector: string|pane|table?, {lenient: boolean})", panes)
	serverAPI.define("tmux(self: server, ...words: string)", func(c *call) int {
		s, command := self[*server](c), tmux.Command(texts(c.args[1:]))
		output := get(c.L, func(ctx context.Context) (string, error) { return s.Raw(ctx, command) })
		return c.push(strings.TrimSuffix(output, "\n"))
	})
	serverAPI.define("processes(self: server, panes: table)", func(c *call) int {
		var list []*pane
		for _, item := range engine.Items(c.args[1]) {
			list = append(list, c.fit(parameter{types: "pane"}, "each of 'panes'", item).(*lua.LUserData).Value.(*pane))
		}
		return c.push(processes(c.L, self[*server](c), list...))
	})
}

// callersSession returns the calling pane's session, if a selector needs it. Under an agent's
// daemon only bridge.self can tell which pane that is, and it raises rather than guess.
func (c *call) callersSession(s *server, selector string) string {
	if !tmux.NeedsSession(selector) {
		return ""
	} else if s.Server != c.Server() {
		if caller := get(c.L, s.Caller); caller != nil {
			return caller.Session
		}
	} else if caller, ok := engine.First(engine.Call(c.L, c.L.Context(), c.member(c.L, bridgeAPI, "self"))).(*lua.LUserData); ok {
		return caller.Value.(*pane).Session
	}
	return ""
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func connect(c *call) int {
	address := tmux.Address{
		Socket: lua.LVAsString(c.option("socket")), Name: lua.LVAsString(c.option("name")), Reason: "the script chose it",
	}
	if address.Socket != "" && address.Name != "" {
		c.fail("", "give a socket or a name, not both")
	}
	if c.option("socket") == lua.LString("") || c.option("name") == lua.LString("") {
		c.fail("leave it out to get the default server", "the socket or name is empty")
	}
	ssh := lua.LVAsString(c.option("ssh"))
	if c.option("ssh") != lua.LNil {
		if err := host.CheckName(ssh); err != nil {
			c.fail("", "%v", err)
		}
		address.Host = host.NewSSH(ssh)
	}
	for known, s := range c.servers {
		if known.Host.Name() != ssh {
			continue
		} else if known.Socket == address.Socket && known.Name == address.Name {
			return c.push(s.value)
		}
		address.Host = known.Host // One connection serves all servers of a host.
	}
	return c.push(c.server(c.L, tmux.New(address)).value)
}

// panes takes a selector, or a list of selectors and panes, which may be on other servers.
func panes(c *call) int {
	s, lenient := self[*server](c), c.flag("lenient")
	parts := []lua.LValue{c.args[1]}
	if c.args[1].Type() == lua.LTTable {
		parts = engine.Items(c.args[1])
	}
	var values []lua.LValue
	seen := map[lua.LValue]bool{}
	for _, part := range parts {
		found := []lua.LValue{c.fit(parameter{types: "string|pane", optional: true}, "each of 'selector'", part)}
		if part.Type() != lua.LTUserData {
			session := c.callersSession(s, lua.LVAsString(part))
			rows := get(c.L, func(ctx context.Context) ([]tmux.Pane, error) {
				if part == lua.LNil {
					return s.Panes(ctx)
				}
				return s.Select(tmux.InSession(ctx, session), lua.LVAsString(part), lenient)
			})
			found = found[:0]
			for _, row := range rows {
				found = append(found, c.pane(c.L, s, row).value)
			}
		}
		values = append(values, slices.DeleteFunc(found, func(v lua.LValue) bool { return seen[v] })...)
		for _, value := range values {
			seen[value] = true
		}
	}
	return c.push(engine.List(c.L, values))
}

func caller(c *call) int {
	s := c.defaultServer(c.L)
	daemons := s.Daemons()
	if found := get(c.L, s.Caller); found != nil {
		return c.push(c.pane(c.L, s, *found).value, describeProcesses(daemons))
	}
	return c.push(nil, describeProcesses(daemons))
}

func processes(L *lua.LState, s *server, panes ...*pane) []any {
	rows := make([]tmux.Pane, len(panes))
	for i, p := range panes {
		rows[i] = p.Pane
	}
	jobs := get(L, func(ctx context.Context) ([]host.Job, error) { return s.Jobs(ctx, rows...) })
	all := make([]any, len(jobs))
	for i, job := range jobs {
		panes[i].updateInner(job)
		all[i] = describeProcesses(job.Processes)
	}
	return all
}

func describeProcesses(job []host.Process) []any {
	list := make([]any, len(job))
	for i, process := range job {
		list[i] = map[string]any{"pid": process.PID, "argv": process.Argv}
	}
	return list
}
