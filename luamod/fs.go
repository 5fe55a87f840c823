package luamod

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
)

// Folder returns the bridge's own folder under an XDG base, such as XDG_STATE_HOME,
// whose default is fallback in the user's home. It is "" if there is no home.
func Folder(variable, fallback string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(home, fallback)
	}
	return filepath.Join(base, "tmux-bridge")
}

// StateFolder is where the log, held messages and runs are kept.
func StateFolder() string { return Folder("XDG_STATE_HOME", ".local/state") }

// bridge.fs works on this machine. What it creates, only the owner can read.
func init() {
	api := bridgeAPI.nest("fs")
	api.field("state", func(_ *module, L *lua.LState, _ any) any {
		if StateFolder() == "" {
			engine.Raise(L, engine.Fail("system", "neither HOME nor XDG_STATE_HOME is set"))
		}
		return StateFolder()
	})
	api.field("program", func(_ *module, L *lua.LState, _ any) any {
		path, err := os.Executable()
		check(L, err)
		return path
	})
	api.define("list(folder: string)", func(c *call) int {
		entries, err := os.ReadDir(c.text(0))
		c.checkUnlessMissing(err)
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Name()
		}
		return c.push(names)
	})
	api.define("stat(path: string)", func(c *call) int {
		info, err := os.Stat(c.text(0))
		if c.checkUnlessMissing(err); err != nil {
			return c.push(nil)
		}
		path, _ := filepath.Abs(c.text(0))
		path, err = filepath.EvalSymlinks(path)
		check(c.L, err)
		return c.push(map[string]any{
			"id": fileID(info), "path": path, "folder": info.IsDir(), "size": int(info.Size()), "modified": float64(info.ModTime().UnixMicro()) / 1e6,
		})
	})
	api.define("read(path: string, {offset: integer, limit: count})", readFile)
	api.define("append(path: string, line: string, {sync: boolean, rotate: count})", func(c *call) int {
		path, line, sync, limit := c.text(0), c.text(1), c.flag("sync"), int64(integer(c.option("rotate"), math.MaxInt))
		do(c.L, func(context.Context) error { return appendLine(path, line, sync, limit) })
		return 0
	})
	api.define("write(path: string, text: string)", func(c *call) int {
		path, text := c.text(0), c.text(1)
		do(c.L, func(context.Context) error { return replaceFile(path, text) })
		return 0
	})
	api.define("rename(from: string, to: string)", func(c *call) int {
		check(c.L, os.MkdirAll(filepath.Dir(c.text(1)), 0o700))
		check(c.L, os.Rename(c.text(0), c.text(1)))
		return 0
	})
	api.define("remove(path: string)", func(c *call) int { return c.push(os.Remove(c.text(0)) == nil) })
	api.define("lock(path: string, fn: function?)", lockFile)
}

func (c *call) checkUnlessMissing(err error) {
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		check(c.L, err)
	}
}

func readFile(c *call) int {
	file, err := os.Open(c.text(0))
	if c.checkUnlessMissing(err); err != nil {
		return c.push(nil)
	}
	defer file.Close() //nolint:errcheck // Only read.
	info, err := file.Stat()
	check(c.L, err)
	offset := int64(integer(c.option("offset"), 0))
	data := make([]byte, max(0, min(info.Size()-offset, int64(integer(c.option("limit"), maxOutput)))))
	n, err := file.ReadAt(data, offset)
	if !errors.Is(err, io.EOF) {
		check(c.L, err)
	}
	return c.push(string(data[:n]), fileID(info))
}

func fileID(info fs.FileInfo) string { return strconv.FormatUint(info.Sys().(*syscall.Stat_t).Ino, 10) }

// lockFile takes the lock of an existing file or folder, if it is free, and keeps it
// while fn runs. Without fn it keeps it until this process ends, however that ends.
func lockFile(c *call) int {
	fd, err := syscall.Open(c.text(0), syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if c.checkUnlessMissing(err); err != nil {
		return c.push(false)
	}
	err = syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB)
	if err == nil && c.args[1] == lua.LNil {
		return c.push(true)
	}
	defer syscall.Close(fd) //nolint:errcheck // Opened only for its lock.
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return c.push(false)
	}
	check(c.L, err)
	// A child that is being started at this moment holds the descriptor too.
	defer syscall.Flock(fd, syscall.LOCK_UN) //nolint:errcheck // It is held.
	return c.push(true) + pushAll(c.L, engine.Call(c.L, c.L.Context(), c.args[1]))
}
