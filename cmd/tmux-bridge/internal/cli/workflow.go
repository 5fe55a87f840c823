package cli

import (
	"context"
	"io"
	"path/filepath"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/tmux"
)

var scriptArgs = engine.Param{Name: "args", Variadic: true, Optional: true, Help: "given to the script as `arg`"}

var runBuiltin = &Builtin{Run: runFile, Command: engine.Command{
	Name: "run", Summary: "Run a Lua workflow", Literal: true,
	Args: []engine.Param{{Name: "file", Type: "path", Help: "the script, or - for stdin"}, scriptArgs},
	Flags: []engine.Param{
		{Name: "resume", Type: "boolean", Help: "continue the latest unfinished run that had these arguments"},
		{Name: "force", Type: "boolean", Help: "with --resume: use the stored results even if something has changed"},
	},
}}

var evalBuiltin = &Builtin{Run: runCode, Command: engine.Command{
	Name: "eval", Summary: "Run Lua code, and print what it returns", Literal: true,
	Args: []engine.Param{{Name: "code", Help: "statements, or one expression"}, scriptArgs},
}}

func runFile(ctx context.Context, a *App, values map[string]any) error {
	proto, err := a.CompileFile(ctx, values["file"].(string))
	if err != nil {
		return err
	}
	resumable := false
	err = a.Workflow(ctx, func(e *engine.Engine, L *lua.LState) {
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
		_, _ = io.WriteString(a.Stderr, "hint: `tmux-bridge run --resume` with the same arguments skips the finished steps\n")
	}
	return err
}

// readScript reads a file, or stdin for "-", and returns its name for error messages.
func (a *App) readScript(ctx context.Context, file string) (source []byte, name string, err error) {
	if file == "-" {
		source, err = a.readStdin(ctx, "the script on stdin")
		return source, "stdin", err
	}
	source, err = engine.Abandonable(ctx, func() ([]byte, error) { return engine.ReadFile(file) })
	return source, file, err
}

// CompileFile compiles a script, and lets it require the files beside it.
func (a *App) CompileFile(ctx context.Context, file string) (*lua.FunctionProto, error) {
	source, name, err := a.readScript(ctx, file)
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(file); err == nil && file != "-" {
		a.Library.Beside, _ = filepath.Abs(filepath.Dir(target))
	}
	return a.Library.Compile(source, name)
}

func runCode(ctx context.Context, a *App, values map[string]any) error {
	proto, err := a.compileCode(values["code"].(string), "eval")
	if err != nil {
		return err
	}
	return a.Workflow(ctx, func(_ *engine.Engine, L *lua.LState) { a.PrintValues(L, callChunk(L, proto, values)) })
}

// compileCode compiles one expression, or else statements.
func (a *App) compileCode(code, name string) (*lua.FunctionProto, error) {
	expression, notExpression := a.Library.Compile([]byte("return "+code), name)
	// Errors quote the source that was compiled last, which must be the code as it was typed.
	statements, err := a.Library.Compile([]byte(code), name)
	if notExpression == nil {
		return expression, nil
	}
	return statements, err
}

// PrintValues prints values as print does, but a table as JSON if it can be encoded.
func (a *App) PrintValues(L *lua.LState, values []lua.LValue) {
	if len(values) == 0 || len(values) == 1 && values[0] == lua.LNil && !a.JSON {
		return
	}
	for i, value := range values {
		if plainTable := value.Type() == lua.LTTable && L.GetMetaField(value, "__tostring") == lua.LNil; a.JSON {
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

// Workflow runs main with read marks of its own, apart from the calling pane's. The error is an Exit.
func (a *App) Workflow(ctx context.Context, main func(e *engine.Engine, L *lua.LState)) error {
	return a.execute(ctx, luamod.Options{Reader: &tmux.Reader{}, Workflow: true}, func(e *engine.Engine, L *lua.LState) {
		BeforeCommand(L)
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
