package luamod

import (
	"context"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
)

type contextKey string

func init() {
	bridgeAPI.define("within(name: string, value: any, fn: function)", func(c *call) int {
		return pushAll(c.L, engine.Call(c.L, context.WithValue(c.L.Context(), contextKey(c.text(0)), c.args[1]), c.args[2]))
	})
	bridgeAPI.define("context(name: string)", func(c *call) int {
		value, _ := c.L.Context().Value(contextKey(c.text(0))).(lua.LValue)
		return c.push(value)
	})
	bridgeAPI.define("task_id()", func(c *call) int { return c.push(engine.TaskOf(c.L).ID) })
}
