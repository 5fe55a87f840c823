package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
)

// runCommand runs a command that a Lua file declares.
func (a *App) runCommand(ctx context.Context, name string, args []string) error {
	return a.execute(ctx, luamod.Options{}, func(e *engine.Engine, L *lua.LState) {
		command := a.loadCommand(e, L, name)
		var values map[string]any
		engine.Do(L, func(ctx context.Context) (err error) {
			if values, err = a.parse(command, args); values != nil {
				err = a.readText(ctx, command, values)
			}
			return err
		})
		if values == nil {
			return
		} else if chosen := a.chosen.Load(); chosen != nil && *chosen != a.serverFlags {
			engine.Raise(L, engine.Fail("usage", "%s uses tmux while its file loads, so -S, -L or --ssh must come before its name", name))
		}
		if !command.Hidden {
			BeforeCommand(L)
		}
		var onData func(lua.LValue)
		if a.JSON {
			onData = func(data lua.LValue) {
				line, err := engine.JSON(L, data, "")
				if err == nil {
					_, err = io.WriteString(a.Stdout, line+"\n")
				}
				if err != nil {
					engine.Raise(L, err)
				}
			}
		}
		if code := e.Invoke(L, command, values, onData); code != 0 {
			engine.Raise(L, engine.Exit(code))
		}
	})
}

// BeforeCommand runs the script that precedes every command, workflow and MCP call, and ignores its failure.
func BeforeCommand(L *lua.LState) {
	_, _ = engine.Protect(L, L.NewFunction(func(L *lua.LState) int {
		engine.Require(L, "internal.cli.before_command")
		return 0
	}))
}

func (a *App) loadCommand(e *engine.Engine, L *lua.LState, name string) *engine.Command {
	if b := a.Builtin(name); b != nil {
		return &b.Command
	}
	command := e.LoadCommand(L, name)
	if command == nil {
		engine.Raise(L, engine.Fail("usage", "unknown command: %s", name).
			WithHint("`tmux-bridge help` lists the commands").WithHint(engine.Suggest(name, a.commandNames())))
	}
	return command
}

func (a *App) commandNames() []string {
	names := a.Library.Names("commands")
	for _, b := range a.builtins {
		names = append(names, b.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// readText replaces a text of "-" with stdin, without its final newline.
func (a *App) readText(ctx context.Context, command *engine.Command, values map[string]any) error {
	for _, p := range slices.Concat(command.Args, command.Flags) {
		if p.Type == "text" && !command.Literal && values[p.Name] == "-" {
			text, err := a.readStdin(ctx, "the text on stdin")
			values[p.Name] = strings.TrimSuffix(strings.TrimSuffix(string(text), "\n"), "\r")
			return err
		}
	}
	return nil
}

func (a *App) readStdin(ctx context.Context, what string) ([]byte, error) {
	return engine.Abandonable(ctx, func() ([]byte, error) { return engine.ReadLimited(a.Stdin, what) })
}
