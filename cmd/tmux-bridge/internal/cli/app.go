// Package cli is the command line: flags, signals, exit codes, help and completion, and the
// commands that run or check a script.
package cli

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

// An App is one run of the program.
type App struct {
	globals
	Version        string
	Library        *engine.Library
	Server         func() *tmux.Server // chosen at the first call
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// OnSignal, if set, sees each signal first, and returns true if it has handled it.
	OnSignal atomic.Pointer[func(os.Signal) bool]

	builtins []*Builtin
	chosen   atomic.Pointer[serverFlags] // the flags as they were when Server was first called
	onWait   func(what string) (done func())
}

// A Builtin is a command written in Go, because it starts or inspects the interpreter.
// All other commands are in scripts/commands.
type Builtin struct {
	engine.Command
	Run func(ctx context.Context, a *App, values map[string]any) error
}

// Builtin returns the built-in command with this name, or nil.
func (a *App) Builtin(name string) *Builtin {
	if i := slices.IndexFunc(a.builtins, func(b *Builtin) bool { return b.Name == name }); i >= 0 {
		return a.builtins[i]
	}
	return nil
}

// Main runs a command line and returns its exit code. more adds the built-in commands of other packages.
func Main(release string, args []string, more ...*Builtin) (code int) {
	var crash error
	defer func() {
		if crash != nil {
			_, _ = io.WriteString(os.Stderr, "error: "+crash.Error()+"\n")
			code = 1
		}
	}()
	defer engine.Recover(&crash)
	a := &App{
		Version: version(release), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Library:  &engine.Library{Bundled: scripts.Files, Config: luamod.Folder("XDG_CONFIG_HOME", ".config")},
		builtins: append(more, runBuiltin, evalBuiltin, checkBuiltin, helpBuiltin, manPageBuiltin, completionBuiltin, versionBuiltin),
	}
	a.Server = sync.OnceValue(func() *tmux.Server {
		a.chosen.Store(new(a.serverFlags))
		return tmux.New(a.address())
	})
	name, args, err := a.parseGlobals(args)
	b := a.Builtin(name)
	if err == nil && b == nil && !slices.ContainsFunc(args, isServerFlag) {
		a.Server().Prepare()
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
			err = b.Run(ctx, a, values)
		}
	}
	if _, reported := err.(engine.Exit); err != nil && !reported {
		a.newEngine(luamod.Options{}).Report(err, false)
	}
	return engine.ExitCode(err)
}

// interruptible returns a context that the first Ctrl-C or SIGTERM cancels, so that
// clean-up runs. The second ends the process.
func (a *App) interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// With SIGPIPE caught, a write to a closed stdout returns an error, so clean-up runs then too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		for received := range signals {
			if handle := a.OnSignal.Load(); handle != nil && (*handle)(received) {
				continue
			} else if ctx.Err() != nil {
				os.Exit(130)
			}
			cancel(engine.Fail("interrupted", "interrupted"))
		}
	}()
	return ctx
}

func (a *App) newEngine(options luamod.Options) *engine.Engine {
	e := engine.New(engine.Options{Library: a.Library, Stdin: a.Stdin, Stdout: a.Stdout, Stderr: a.Stderr, OnWait: a.onWait})
	options.Server, options.Version, options.Interactive = a.Server, a.Version, true
	luamod.Open(e, options)
	return e
}

// execute runs main in a new engine and reports its failure. The error is an Exit.
func (a *App) execute(ctx context.Context, options luamod.Options, main func(e *engine.Engine, L *lua.LState)) error {
	e := a.newEngine(options)
	err := e.Run(ctx, func(L *lua.LState) { main(e, L) })
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == os.Stdout.Name() && errors.Is(failed, syscall.EPIPE) {
		return engine.Exit(128 + int(syscall.SIGPIPE)) // The reader has closed the pipe, as `head` does.
	}
	e.Report(err, options.Workflow)
	return engine.Exit(engine.ExitCode(err))
}
