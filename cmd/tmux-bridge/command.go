package main

import (
	"context"
	"io"
	"os"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
)

// runCommand runs a command that a Lua file declares.
func (a *app) runCommand(ctx context.Context, name string, args []string) error {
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
		} else if c := a.chosen; a.connected.Load() && (c.socket != a.socket || c.socketName != a.socketName || c.ssh != a.ssh) {
			engine.Raise(L, engine.Fail("usage", "%s uses tmux as its file loads, so the server's flag must come before its name", name))
		}
		if !command.Hidden {
			reviveHeld(L)
		}
		var onData func(lua.LValue)
		if a.json {
			onData = func(data lua.LValue) {
				line, err := engine.JSON(L, data, "")
				if err == nil {
					_, err = io.WriteString(a.stdout, line+"\n")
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

// reviveHeld gives held messages a courier if theirs has died. Mostly there are none,
// and then it costs a look at one folder.
func reviveHeld(L *lua.LState) {
	if queues, _ := os.ReadDir(luamod.StateFolder() + "/held"); len(queues) > 0 {
		_, _ = engine.Protect(L, L.GetField(engine.Require(L, "internal.messaging.held"), "revive"))
	}
}

func (a *app) loadCommand(e *engine.Engine, L *lua.LState, name string) *engine.Command {
	if b := findBuiltin(name); b != nil {
		return &b.Command
	}
	command := e.LoadCommand(L, name)
	if command == nil {
		engine.Raise(L, engine.Fail("usage", "unknown command: %s", name).
			WithHint("`tmux-bridge help` lists the commands").WithHint(engine.Suggest(name, a.commandNames())))
	}
	return command
}

func (a *app) commandNames() []string {
	names := a.library.Names("commands")
	for _, b := range builtins {
		names = append(names, b.Name)
	}
	return names
}

// readText replaces a text of "-" with stdin, less the newline that ends it.
func (a *app) readText(ctx context.Context, command *engine.Command, values map[string]any) error {
	for _, p := range slices.Concat(command.Args, command.Flags) {
		if p.Type == "text" && !command.Literal && values[p.Name] == "-" {
			text, err := a.readStdin(ctx, "the text on stdin")
			values[p.Name] = trimNewline(string(text))
			return err
		}
	}
	return nil
}

func trimNewline(text string) string {
	for _, end := range []byte("\n\r") {
		if n := len(text); n > 0 && text[n-1] == end {
			text = text[:n-1]
		}
	}
	return text
}

func (a *app) readStdin(ctx context.Context, what string) ([]byte, error) {
	return engine.Abandonable(ctx, func() ([]byte, error) { return engine.ReadLimited(a.stdin, what) })
}
