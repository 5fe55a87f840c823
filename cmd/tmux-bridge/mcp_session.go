package main

import (
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
)

// sessions tells apart the conversations that share one server, as all of a Codex
// daemon's do. Other clients name none, and so have the one session "".
type sessions struct {
	sync.Mutex
	readers map[string]*tmux.Reader
	calling []*sessionCall
}

// A sessionCall is one call in flight.
type sessionCall struct {
	all           *sessions
	session, tool string
	reader        *tmux.Reader
}

func (s *sessions) enter(call *mcp.CallToolParamsRaw) *sessionCall {
	id, _ := call.Meta["threadId"].(string)
	s.Lock()
	defer s.Unlock()
	if s.readers == nil {
		s.readers = map[string]*tmux.Reader{}
	}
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
