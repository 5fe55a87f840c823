package luamod

import (
	"encoding/json"
	"errors"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
)

func init() {
	api := bridgeAPI.nest("json")
	api.field("null", func(_ *module, L *lua.LState, _ any) any { return engine.Null(L) })
	api.define("encode(value: any?, {indent: boolean})", func(c *call) int {
		indent := ""
		if c.flag("indent") {
			indent = "  "
		}
		text, err := engine.JSON(c.L, c.args[0], indent)
		check(c.L, err)
		return c.push(text)
	})
	api.define("decode(text: string)", func(c *call) int {
		var value any
		err := json.Unmarshal([]byte(strings.TrimPrefix(c.text(0), "\ufeff")), &value)
		if large, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			engine.Raise(c.L, engine.Fail("invalid", "the JSON %.40s is too large", large.Value))
		} else if err != nil {
			engine.Raise(c.L, engine.Fail("invalid", "not JSON: %v", err))
		}
		return c.push(value)
	})
	api.define("object(fields: table)", func(c *call) int {
		c.L.SetMetatable(c.args[0], engine.ObjectMark(c.L))
		return c.push(c.args[0])
	})
}
