package luamod

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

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
			"path": path, "folder": info.IsDir(), "size": int(info.Size()), "modified": float64(info.ModTime().UnixMicro()) / 1e6,
		})
	})
	api.define("read(path: string)", func(c *call) int {
		data, err := os.ReadFile(c.text(0))
		if c.checkUnlessMissing(err); err != nil {
			return c.push(nil)
		}
		return c.push(string(data))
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
	api.define("lock(path: string, fn: function, {wait: boolean})", lockFile)
}

func (c *call) checkUnlessMissing(err error) {
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		check(c.L, err)
	}
}

// replaceFile leaves the old content or the new, whenever it is stopped.
func replaceFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err == nil {
		err = file.Sync()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// lockFile calls fn while it holds the lock of an existing file or folder. The lock
// ends with this process, however that ends.
func lockFile(c *call) int {
	file, err := os.Open(c.text(0))
	if c.checkUnlessMissing(err); err != nil {
		return c.push(false)
	}
	defer file.Close() //nolint:errcheck // Opened only for its lock.
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			check(c.L, err)
			return c.push(true) + pushAll(c.L, engine.Call(c.L, c.L.Context(), c.args[1]))
		}
		if !c.flag("wait") {
			return c.push(false)
		}
		engine.Sleep(c.L, pause)
	}
}
