package main

import (
	"context"
	"io"
	"path/filepath"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/tmux"
)

func init() {
	scriptArgs := engine.Param{Name: "args", Variadic: true, Optional: true, Help: "given to the script as `arg`"}
	builtins = append(builtins, &builtin{
		engine.Command{
			Name: "run", Summary: "Run a Lua workflow", Literal: true,
			Args: []engine.Param{{Name: "file", Type: "path", Help: "the script, or - for stdin"}, scriptArgs},
			Flags: []engine.Param{
				{Name: "resume", Type: "boolean", Help: "go on from the latest unfinished run with these arguments"},
				{Name: "force", Type: "boolean", Help: "with --resume: use the stored results, whatever has changed"},
			},
		}, runFile,
	}, &builtin{
		engine.Command{
			Name: "eval", Summary: "Run Lua code, and print what it returns", Literal: true,
			Args: []engine.Param{{Name: "code", Help: "statements, or one expression"}, scriptArgs},
		}, runCode,
	})
}

func runFile(ctx context.Context, a *app, values map[string]any) error {
	proto, err := a.compileFile(ctx, values["file"].(string))
	if err != nil {
		return err
	}
	resumable := false
	err = a.workflow(ctx, func(e *engine.Engine, L *lua.LState) {
		words, _ := values["args"].([]any)
		finish := engine.Call(L, L.Context(), engine.Require(L, "internal.runs.run"),
			engine.ToLua(L, values["file"]), engine.List(L, words),
			lua.LBool(values["resume"] == true), lua.LBool(values["force"] == true))[0]
		e.Defer(L.NewFunction(func(L *lua.LState) int {
			resumable = lua.LVAsBool(engine.Call(L, L.Context(), finish, lua.LNumber(engine.ExitCode(e.Outcome)))[0])
			return 0
		}))
		callChunk(L, proto, values)
	})
	if resumable {
		_, _ = io.WriteString(a.stderr, "hint: `tmux-bridge run --resume` with the same arguments skips the finished steps\n")
	}
	return err
}

// readScript reads a file, or stdin for "-", and says what messages call it.
func (a *app) readScript(ctx context.Context, file string) (source []byte, name string, err error) {
	if file == "-" {
		source, err = a.readStdin(ctx, "the script on stdin")
		return source, "stdin", err
	}
	source, err = engine.Abandonable(ctx, func() ([]byte, error) { return engine.ReadFile(file) })
	return source, file, err
}

// compileFile compiles a script, and lets it require the files beside it.
func (a *app) compileFile(ctx context.Context, file string) (*lua.FunctionProto, error) {
	source, name, err := a.readScript(ctx, file)
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(file); err == nil && file != "-" {
		a.library.Beside, _ = filepath.Abs(filepath.Dir(target))
	}
	return a.library.Compile(source, name)
}

func runCode(ctx context.Context, a *app, values map[string]any) error {
	proto, err := a.compileCode(values["code"].(string), "eval")
	if err != nil {
		return err
	}
	return a.workflow(ctx, func(_ *engine.Engine, L *lua.LState) { a.printValues(L, callChunk(L, proto, values)) })
}

// compileCode takes an expression as well as statements.
func (a *app) compileCode(code, name string) (*lua.FunctionProto, error) {
	expression, notExpression := a.library.Compile([]byte("return "+code), name)
	// The code as it was typed is compiled last, so that errors show that.
	statements, err := a.library.Compile([]byte(code), name)
	if notExpression == nil {
		return expression, nil
	}
	return statements, err
}

// printValues prints tables as JSON where they have that form.
func (a *app) printValues(L *lua.LState, values []lua.LValue) {
	if len(values) == 0 || len(values) == 1 && values[0] == lua.LNil && !a.json {
		return
	}
	for i, value := range values {
		if plainTable := value.Type() == lua.LTTable && L.GetMetaField(value, "__tostring") == lua.LNil; a.json {
			text, err := engine.JSON(L, value, "")
			if values[i] = lua.LString(text); err != nil {
				engine.Raise(L, err)
			}
		} else if text, err := engine.JSON(L, value, "  "); plainTable && err == nil {
			values[i] = lua.LString(text)
		}
	}
	engine.Call(L, L.Context(), L.GetGlobal("print"), values...)
}

// workflow runs main as a reader of its own.
func (a *app) workflow(ctx context.Context, main func(e *engine.Engine, L *lua.LState)) error {
	return a.execute(ctx, luamod.Options{Reader: &tmux.Reader{}, Workflow: true}, func(e *engine.Engine, L *lua.LState) {
		reviveHeld(L)
		main(e, L)
	})
}

func callChunk(L *lua.LState, proto *lua.FunctionProto, values map[string]any) []lua.LValue {
	words, _ := values["args"].([]any)
	arg := engine.List(L, words)
	arg.RawSetInt(0, lua.LString(proto.SourceName))
	L.SetGlobal("arg", arg)
	return engine.Call(L, L.Context(), L.NewFunctionFromProto(proto), engine.Items(arg)...)
}
