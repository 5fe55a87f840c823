// Package repl is the interactive Lua prompt.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"golang.org/x/term"

	"tmux-bridge/cmd/tmux-bridge/internal/cli"
	"tmux-bridge/engine"
	"tmux-bridge/engine/lua51/compiler"
)

// Command is `tmux-bridge repl`.
var Command = &cli.Builtin{Run: run, Command: engine.Command{
	Name: "repl", Summary: "Try Lua at a prompt, with history and completion",
	Description: "An expression prints its values. Top-level locals last for the session, and tasks keep running\n" +
		"at the prompt. Tab completes, Ctrl-C stops the running entry, and Ctrl-D ends the session.\n" +
		"From a pipe it reads to the end, and exits 1 if anything failed.",
}}

type repl struct {
	*cli.App
	engine      *engine.Engine
	editor      *lineEditor // nil unless there is a terminal that can edit
	interactive bool        // stdin is a terminal
	entries     int
	failed      bool
	stop        atomic.Pointer[context.CancelCauseFunc] // of the entry that is running
	endedAt     atomic.Int64                            // of the latest entry, in Unix milliseconds
}

func run(ctx context.Context, a *cli.App, _ map[string]any) error {
	r := &repl{App: a, interactive: term.IsTerminal(int(os.Stdin.Fd()))}
	if r.interactive && term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("TERM") != "dumb" {
		r.editor = newLineEditor()
		a.Stdout, a.Stderr = r.editor.above(a.Stdout), r.editor.above(a.Stderr)
	}
	a.OnSignal.Store(new(r.onSignal))
	err := a.Workflow(ctx, r.session)
	if errors.Is(err, engine.Exit(0)) && r.failed && !r.interactive {
		return engine.Exit(1)
	}
	return err
}

// onSignal lets Ctrl-C end the running entry. Any other signal may end the process.
func (r *repl) onSignal(signal os.Signal) bool {
	// A child that the same Ctrl-C killed may have ended the entry already.
	late := time.Now().UnixMilli()-r.endedAt.Load() < 1000
	if signal == os.Interrupt && r.interactive && (r.interrupt(engine.Fail("interrupted", "interrupted")) || late) {
		return true
	}
	if r.editor != nil {
		r.editor.restore()
	}
	return false
}

func (r *repl) interrupt(cause error) bool {
	stop := r.stop.Swap(nil)
	if stop != nil {
		(*stop)(cause)
	}
	return stop != nil
}

func (r *repl) report(err error) {
	r.failed = true
	r.engine.Report(err, true)
}

func (r *repl) session(e *engine.Engine, L *lua.LState) {
	r.engine = e
	e.OnFailure = func(err *engine.Error) {
		if err.Kind != "deadlock" || !r.interrupt(err) {
			r.report(err)
		}
	}
	// Entries get separate globals, so that `local type = 1` cannot break the bundled scripts.
	e.Globals = L.NewTable()
	e.Globals.Metatable = engine.ToLua(L, map[string]any{"__index": L.G.Global})
	L.SetGlobal("arg", L.NewTable())
	read := r.lineReader(L)
	for code := ""; ; {
		prompt := "> "
		if code != "" {
			prompt = ">> "
		}
		line, err := read(prompt)
		if errors.Is(err, errDiscarded) {
			code = ""
			continue
		} else if err != nil && !errors.Is(err, io.EOF) {
			engine.Raise(L, err)
		}
		ended := err != nil
		if code += line + "\n"; strings.TrimSpace(code) == "" || r.evaluate(L, code, ended) {
			code = ""
		}
		if ended {
			return
		}
	}
}

func (r *repl) lineReader(L *lua.LState) func(prompt string) (string, error) {
	luaRead := L.GetField(L.GetGlobal("io"), "read") // It shares its buffer with the script.
	classes := bridgeClasses(L, r.Library)
	return func(prompt string) (string, error) {
		defer r.engine.Waiting("")()
		if r.editor != nil {
			return r.editor.readLine(L, prompt, func(before string) (string, []string) {
				return completions(r.engine.Globals, classes, r.API(r.engine), before)
			})
		} else if r.interactive {
			_, _ = io.WriteString(r.Stderr, prompt)
		}
		if line := engine.First(engine.Call(L, L.Context(), luaRead)); line != lua.LNil {
			return line.String(), nil
		}
		return "", io.EOF
	}
}

// evaluate runs an entry and prints its values, unless more lines could complete it.
func (r *repl) evaluate(L *lua.LState, code string, last bool) (complete bool) {
	name := fmt.Sprintf("entry %d", r.entries+1)
	code = strings.TrimPrefix(code, "\ufeff")
	chunk, notExpression := compiler.Parse([]byte("return "+code), name)
	err := notExpression
	if err != nil {
		chunk, err = compiler.Parse([]byte(code), name)
	}
	if err != nil && !last && (isUnfinished(err) || isUnfinished(notExpression)) {
		return false
	}
	r.entries++
	r.Library.Remember(name, []byte(code))
	var proto *lua.FunctionProto
	if err == nil {
		proto, err = compiler.CompileTree(withoutLocals(chunk), name)
	}
	if err == nil {
		err = r.call(L, proto)
	}
	if err != nil {
		r.report(err)
	}
	return true
}

// isUnfinished looks for Lua 5.1's own wording, as its interpreter does.
func isUnfinished(err error) bool { return strings.HasSuffix(err.Error(), "near '<eof>'") }

func (r *repl) call(L *lua.LState, proto *lua.FunctionProto) error {
	ctx, stop := context.WithCancelCause(L.Context())
	defer stop(nil)
	r.stop.Store(&stop)
	defer func() {
		r.endedAt.Store(time.Now().UnixMilli())
		r.stop.Store(nil)
	}()
	entry := L.NewFunctionFromProto(proto)
	entry.Env = r.engine.Globals
	_, err := engine.Attempt(L, ctx, L.NewFunction(func(L *lua.LState) int {
		r.PrintValues(L, engine.Call(L, ctx, entry))
		return 0
	}))
	if ended := context.Cause(L.Context()); ended != nil {
		engine.Raise(L, ended)
	}
	return err
}

// withoutLocals turns top-level declarations into assignments, so that later entries see them.
func withoutLocals(chunk []ast.Stmt) []ast.Stmt {
	for i, statement := range chunk {
		if local, ok := statement.(*ast.LocalAssignStmt); ok {
			at := ast.ExprBase{Node: local.Node}
			assignment := &ast.AssignStmt{StmtBase: local.StmtBase, Rhs: local.Exprs}
			if len(local.Exprs) == 0 {
				assignment.Rhs = []ast.Expr{&ast.NilExpr{ConstExprBase: ast.ConstExprBase{ExprBase: at}}}
			}
			for _, name := range local.Names {
				assignment.Lhs = append(assignment.Lhs, &ast.IdentExpr{ExprBase: at, Value: name})
			}
			chunk[i] = assignment
		}
	}
	return chunk
}
