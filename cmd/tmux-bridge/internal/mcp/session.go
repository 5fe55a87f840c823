package mcp

import (
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
)

// sessions tells apart the conversations that share one server, as all of a Codex
// daemon's do. A client that sends no session id has the single session "".
type sessions struct {
	sync.Mutex
	keys    []lua.LValue // the keys of a call's _meta that may hold a session id, from the profiles
	readers map[string]*tmux.Reader
	calling []*sessionCall
}

// A sessionCall is one call in flight.
type sessionCall struct {
	all           *sessions
	session, tool string
	reader        *tmux.Reader
}

func (s *sessions) enter(call *sdk.CallToolParamsRaw) *sessionCall {
	id := ""
	for i := 0; i < len(s.keys) && id == ""; i++ {
		id, _ = call.Meta[s.keys[i].String()].(string)
	}
	s.Lock()
	defer s.Unlock()
	if s.readers[id] == nil {
		s.readers[id] = &tmux.Reader{}
	}
	c := &sessionCall{s, id, call.Name, s.readers[id]}
	s.calling = append(s.calling, c)
	return c
}

func (c *sessionCall) leave() {
	c.all.Lock()
	defer c.all.Unlock()
	c.all.calling = slices.DeleteFunc(c.all.calling, func(other *sessionCall) bool { return other == c })
}

// rivals returns the other sessions that are calling the same tool.
func (c *sessionCall) rivals() (ids []string) {
	c.all.Lock()
	defer c.all.Unlock()
	for _, other := range c.all.calling {
		if other.tool == c.tool && other.session != c.session {
			ids = append(ids, other.session)
		}
	}
	return ids
}

// introduce gives Lua what it needs to find the pane of a named session.
func (c *sessionCall) introduce(L *lua.LState) {
	if c.session == "" {
		return
	}
	engine.Call(L, L.Context(), L.GetField(engine.Require(L, "internal.caller.self"), "serve"), engine.ToLua(L, map[string]any{
		"session": c.session, "tool": c.tool,
		"rivals": L.NewFunction(func(L *lua.LState) int {
			L.Push(engine.List(L, c.rivals()))
			return 1
		}),
	}))
}
