package luamod

import "context"

func init() {
	serverAPI.define("folder(self: server, path: string)", func(c *call) int {
		s, path := self[*server](c), c.text(1)
		return c.push(orNil(get(c.L, func(ctx context.Context) (string, error) { return s.Folder(ctx, path) })))
	})
}
