package luamod

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/term"

	"tmux-bridge/engine"
	"tmux-bridge/engine/lua51"
)

func init() {
	bridgeAPI.define("log(...values: any?)", func(c *call) int {
		words := make([]string, len(c.args))
		for i, value := range c.args {
			words[i] = lua51.ToString(c.L, value)
			if strings.HasPrefix(words[i], "table: ") && value.Type() == lua.LTTable {
				if text, err := engine.JSON(c.L, value, ""); err == nil {
					words[i] = text
				}
			}
		}
		c.log(time.Now().Format(time.TimeOnly) + " " + strings.Join(words, " "))
		return 0
	})
	bridgeAPI.define("confirm(question: string)", confirm)
	bridgeAPI.define("read_text(path: string)", func(c *call) int {
		path := c.text(0)
		return c.push(string(abandonable(c.L, func() ([]byte, error) {
			if path == "-" {
				return engine.ReadLimited(c.engine.Stdin, "the text on stdin")
			}
			return engine.ReadFile(path)
		})))
	})
	bridgeAPI.field("terminal", func(m *module, _ *lua.LState, _ any) any {
		if file, ok := m.engine.Stdout.(interface{ Fd() uintptr }); ok {
			if width, height, err := term.GetSize(int(file.Fd())); err == nil {
				return map[string]any{"width": width, "height": height}
			}
		}
		return nil
	})
}

func (m *module) log(line string) {
	_, _ = io.WriteString(m.engine.Stderr, engine.Printable(line)+"\n")
}

// abandonable runs a read that cannot be interrupted, and stops waiting for it if the task is cancelled.
func abandonable[T any](L *lua.LState, read func() (T, error)) T {
	return get(L, func(ctx context.Context) (T, error) { return engine.Abandonable(ctx, read) })
}

// confirm asks on the terminal, so that piped input cannot say yes by accident.
func confirm(c *call) int {
	defer c.asking.Take(c.L, "another question to be answered")()
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil || !c.Interactive {
		_ = terminal.Close()
		engine.Raise(c.L, engine.Fail("refused", "there is no terminal on which to ask: %s", c.text(0)))
	}
	defer terminal.Close() //nolint:errcheck // Also ends a read that was cancelled.
	defer c.engine.Waiting("")()
	question, answers := engine.Printable(c.text(0))+" [y/N] ", bufio.NewReader(terminal)
	answer := abandonable(c.L, func() (string, error) {
		_, err := io.WriteString(terminal, question)
		line, _ := answers.ReadString('\n')
		return strings.ToLower(strings.TrimSpace(line)), err
	})
	return c.push(answer == "y" || answer == "yes")
}
