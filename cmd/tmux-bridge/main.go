// Command tmux-bridge lets agents and shells in tmux panes work together.
package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/scripts"
	"tmux-bridge/tmux"
)

func main() { os.Exit(run(os.Args[1:])) }

// An app is one run of the program.
type app struct {
	globals
	chosen         globals // as they were when the server was chosen
	connected      atomic.Bool
	library        *engine.Library
	server         func() *tmux.Server
	stdin          io.Reader
	stdout, stderr io.Writer
	onWait         func(what string) (done func())
	// interceptor sees each signal first, and returns true if it has dealt with it.
	interceptor atomic.Pointer[func(os.Signal) bool]
}

// A builtin is a command that starts or serves the interpreter. All others are Lua.
type builtin struct {
	engine.Command
	run func(ctx context.Context, a *app, values map[string]any) error
}

var builtins []*builtin

func findBuiltin(name string) *builtin {
	if i := slices.IndexFunc(builtins, func(b *builtin) bool { return b.Name == name }); i >= 0 {
		return builtins[i]
	}
	return nil
}

func run(args []string) (code int) {
	var fault error
	defer func() {
		if fault != nil {
			_, _ = io.WriteString(os.Stderr, "error: "+fault.Error()+"\n")
			code = 1
		}
	}()
	defer engine.Recover(&fault)
	a := &app{
		library: &engine.Library{Bundled: scripts.Files, Config: luamod.Folder("XDG_CONFIG_HOME", ".config")},
		stdin:   os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
	}
	a.server = sync.OnceValue(func() *tmux.Server {
		a.chosen = a.globals
		a.connected.Store(true)
		return tmux.New(a.address())
	})
	name, args, err := a.parseGlobals(args)
	b := findBuiltin(name)
	if err == nil && b == nil && !slices.ContainsFunc(args, isServerFlag) {
		a.server().Prepare()
	}
	ctx := a.interruptible()
	a.showWaits()

	switch {
	case err != nil:
	case b == nil:
		err = a.runCommand(ctx, name, args)
	default:
		var values map[string]any
		if values, err = a.parse(&b.Command, args); err == nil && values != nil {
			err = b.run(ctx, a, values)
		}
	}
	if _, reported := err.(engine.Exit); err != nil && !reported {
		a.newEngine(luamod.Options{}).Report(err, false)
	}
	return engine.ExitCode(err)
}

// interruptible returns a context that the first Ctrl-C or SIGTERM cancels, so that
// clean-up runs. The second ends the process.
func (a *app) interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A closed stdout then fails the write, and clean-up runs for that too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		for received := range signals {
			if intercept := a.interceptor.Load(); intercept != nil && (*intercept)(received) {
				continue
			} else if ctx.Err() != nil {
				os.Exit(130)
			}
			cancel(engine.Fail("interrupted", "interrupted"))
		}
	}()
	return ctx
}

func (a *app) newEngine(options luamod.Options) *engine.Engine {
	e := engine.New(engine.Options{Library: a.library, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr, OnWait: a.onWait})
	options.Server, options.Version, options.Interactive = a.server, version(), true
	luamod.Open(e, options)
	return e
}

// execute runs main in a new engine and reports its failure. The error is an Exit.
func (a *app) execute(ctx context.Context, options luamod.Options, main func(e *engine.Engine, L *lua.LState)) error {
	e := a.newEngine(options)
	err := e.Run(ctx, func(L *lua.LState) { main(e, L) })
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == os.Stdout.Name() && errors.Is(failed, syscall.EPIPE) {
		return engine.Exit(128 + int(syscall.SIGPIPE)) // Whoever read the output has had enough.
	}
	e.Report(err, options.Workflow)
	return engine.Exit(engine.ExitCode(err))
}
