package luamod

import (
	"context"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux/host"
)

// These are methods of a pane or a server because they read the machine that it runs on.
func init() {
	serverAPI.define("folder(self: server, path: string)", func(c *call) int {
		s, path := self[*server](c), c.text(1)
		return c.push(orNil(get(c.L, func(ctx context.Context) (string, error) { return s.Folder(ctx, path) })))
	})
	paneAPI.define("files(self: pane, folder: string, since: number)", func(c *call) int {
		machine, folder, since := c.machine(), c.text(1), time.UnixMilli(int64(lua.LVAsNumber(c.args[2])*1000))
		var list []any
		for _, file := range get(c.L, func(ctx context.Context) ([]host.File, error) { return machine.Changed(ctx, folder, since) }) {
			list = append(list, map[string]any{"path": file.Path, "size": float64(file.Size)})
		}
		return c.push(list)
	})
	paneAPI.define("read_file(self: pane, path: string, offset: integer, limit: count)", func(c *call) int {
		machine, path, offset, limit := c.machine(), c.text(1), integer(c.args[2], 0), integer(c.args[3], 0)
		if offset < 0 {
			c.fail("", "'offset' must be 0 or more, not %d", offset)
		}
		return c.push(string(get(c.L, func(ctx context.Context) ([]byte, error) {
			return machine.Read(ctx, path, int64(offset), limit)
		})))
	})
	paneAPI.define("query(self: pane, database: string, statement: string, ...values: string)", func(c *call) int {
		machine, words := c.machine(), texts(c.args[1:])
		return c.push(engine.List(c.L, get(c.L, func(ctx context.Context) ([]map[string]any, error) {
			return machine.Query(ctx, words[0], words[1], words[2:]...)
		})))
	})
	paneAPI.define("open_files(self: pane, pid: count)", func(c *call) int {
		machine, pid := c.machine(), integer(c.args[1], 0)
		return c.push(engine.List(c.L, get(c.L, func(ctx context.Context) ([]string, error) { return machine.OpenFiles(ctx, pid) })))
	})
	paneAPI.define("launch(self: pane, pid: count)", func(c *call) int {
		machine, pid := c.machine(), integer(c.args[1], 0)
		launch := get(c.L, func(ctx context.Context) (host.Launch, error) { return machine.Launch(ctx, pid) })
		if launch.Time.IsZero() {
			return c.push(nil)
		}
		env := make(map[string]any, len(launch.Env))
		for name, value := range launch.Env {
			env[name] = value
		}
		return c.push(map[string]any{"env": env, "time": float64(launch.Time.UnixMilli()) / 1000})
	})
}

func (c *call) machine() host.Files { return self[*pane](c).server.Host }
