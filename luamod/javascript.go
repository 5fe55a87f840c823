package luamod

import (
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/luamod/javascript"
)

// javascriptAPI is not among namespaces, since it is no part of `bridge`.
var javascriptAPI = &namespace{name: "javascript", functions: []function{
	{"calls(source: string, object: string)", func(c *call) int {
		calls, err := javascript.Calls(c.text(0), c.text(1))
		if err != nil {
			return c.push(nil, err.Error())
		}
		list := make([]any, len(calls))
		for i, call := range calls {
			list[i] = map[string]any{"name": call.Name, "arguments": call.Arguments}
		}
		return c.push(list)
	}},
}}

// loadJavaScript serves require("lib.javascript").
func (m *module) loadJavaScript(L *lua.LState) int { return push(L, m.table(L, javascriptAPI)) }
