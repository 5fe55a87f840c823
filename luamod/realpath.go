package luamod

import (
	"context"
	"path/filepath"
	"strings"

	"tmux-bridge/tmux/host"
)

// realPath prints $1 with the links among its folders followed, and a full stop. The
// end of the path need not exist. It fails if that end is a link or starts at a broken one.
const realPath = `p=$1 rest=
until [ -d "$p/" ]; do
	[ -L "$p" ] && exit 1
	rest=/${p##*/}$rest p=${p%/*}
done
cd -P "$p/" && printf %s. "${PWD%/}$rest"`

func init() {
	paneAPI.define("real_path(self: pane, path: string)", func(c *call) int {
		machine, path := self[*pane](c).server.Host, c.text(1)
		if !strings.HasPrefix(path, "/") || strings.Contains(path+"/", "/../") || strings.Contains(path, "\x00") {
			return c.push(nil)
		}
		out := get(c.L, func(ctx context.Context) (host.Output, error) {
			return machine.Run(ctx, "", "sh", "-c", realPath, "sh", path)
		})
		if out.Code != 0 {
			return c.push(nil)
		}
		return c.push(filepath.Clean("/" + strings.TrimSuffix(out.Stdout, ".")))
	})
}
