package luamod

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/tmux/host"
)

// realPath prints $1, with the symbolic links in its folders resolved, and then a full stop. The
// last parts of the path need not exist. It fails if one of those parts is a symbolic link, or if
// the file has another hard link, which could be anywhere.
const realPath = `p=$1 rest=
[ -f "$p" ] && [ -n "$(find "$p" -links +1)" ] && exit 1
until [ -d "$p/" ]; do
	[ -L "$p" ] && exit 1
	rest=/${p##*/}$rest p=${p%/*}
done
cd -P "$p/" && printf %s. "${PWD%/}$rest"`

// followLinks prints where each argument leads and a NUL, or only the NUL if that is not known.
const followLinks = `for p; do
	rest= hops=0
	cd /
	until [ -d "$p/" ]; do
		if [ ! -L "$p" ]; then
			rest=/${p##*/}$rest p=${p%/*}
		elif [ $((hops += 1)) -le 40 ] && to=$(readlink "$p" && echo .); then
			case $to in /*) p=${to%??} ;; *) p=${p%/*}/${to%??} ;; esac
		else
			printf '\0'
			continue 2
		fi
	done
	cd -P "$p/" && printf /%s "$PWD$rest"
	printf '\0'
done`

// expandGlob prints each name that the glob $2 matches in the folder $1, and a NUL. With $3, it
// instead prints the symbolic links named $3 at any depth below those names.
const expandGlob = `cd "$1" 2>/dev/null || exit 0
IFS=
for p in $2; do
	if [ -n "$3" ] && [ -d "$p" ]; then
		case $p in /*) ;; *) p=./$p ;; esac
		find "${p%/}/" -type l -name "$3" -print0
	elif [ -z "$3" ] && { [ -e "$p" ] || [ -L "$p" ]; }; then
		printf '%s\0' "$p"
	fi
done
exit 0`

// pathsAtOnce keeps a list of arguments within the system's limit.
const pathsAtOnce = 200

// runScript runs a script on the pane's machine, and returns what it prints before each NUL.
func (c *call) runScript(script string, args ...string) []string {
	machine := self[*pane](c).server.Host
	out := get(c.L, func(ctx context.Context) (host.Output, error) {
		return machine.Run(ctx, "", append([]string{"sh", "-c", script, "sh"}, args...)...)
	})
	if out.Code != 0 {
		engine.Raise(c.L, &engine.Error{Kind: "system", Message: "cannot list files on the pane's host", Detail: out.Stderr})
	}
	all := strings.Split(out.Stdout, "\x00")
	return all[:len(all)-1]
}

func init() {
	paneAPI.define("follow_links(self: pane, paths: strings)", func(c *call) int {
		paths, found := texts(engine.Items(c.args[1])), map[string]any{}
		for some := range slices.Chunk(paths, pathsAtOnce) {
			if i := slices.IndexFunc(some, func(path string) bool { return !filepath.IsAbs(path) }); i >= 0 {
				c.fail("", "'paths' must be absolute, not %q", some[i])
			}
			for i, target := range c.runScript(followLinks, some...) {
				if target != "" {
					found[some[i]] = filepath.Clean(target)
				}
			}
		}
		return c.push(found)
	})
	paneAPI.define("glob(self: pane, folder: string, pattern: string, {links: string})", func(c *call) int {
		return c.push(engine.List(c.L, c.runScript(expandGlob, c.text(1), c.text(2), lua.LVAsString(c.option("links")))))
	})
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
