// Package mcp serves the Lua commands as tools of the Model Context Protocol.
package mcp

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	lua "github.com/yuin/gopher-lua"
	"golang.org/x/sys/unix"

	"tmux-bridge/cmd/tmux-bridge/internal/cli"
	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/tmux"
	"tmux-bridge/tmux/host"
)

// Command is `tmux-bridge mcp`.
var Command = &cli.Builtin{Run: serve, Command: engine.Command{
	Name: "mcp", Summary: "Serve the commands as MCP tools, on stdin and stdout",
	Description: "You do not run this yourself: `tmux-bridge setup` configures your agents to start it.",
}}

// A toolServer is what the calls of one MCP client share.
type toolServer struct {
	*cli.App
	running  context.Context // ends when the server is told to stop
	calls    sync.WaitGroup
	sessions sessions
}

func serve(ctx context.Context, a *cli.App, _ map[string]any) error {
	transport, err := claimStdio()
	if err != nil {
		return err
	}
	if restoreEnvironment() {
		a.Library.Config = luamod.Folder("XDG_CONFIG_HOME", ".config")
	}
	debug.SetGCPercent(400) // Collect less often: each call discards a whole Lua state, and little memory stays in use.
	s := &toolServer{App: a, running: ctx, sessions: sessions{readers: map[string]*tmux.Reader{}}}
	options := &sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}}
	s.load("cannot load the MCP settings", func(_ *engine.Engine, L *lua.LState) {
		options.Instructions = engine.Require(L, "internal.mcp.instructions").String()
		keys := L.GetField(engine.Require(L, "internal.agent.profiles"), "mcp_session_keys")
		s.sessions.keys = engine.Items(engine.First(engine.Call(L, L.Context(), keys)))
	})
	server := sdk.NewServer(&sdk.Implementation{Name: "tmux-bridge", Version: a.Version}, options)
	for _, name := range a.Library.Names("commands") {
		var command *engine.Command
		if s.load(name+" is not a tool", func(e *engine.Engine, L *lua.LState) { command = s.loadTool(e, L, name) }) && command != nil {
			server.AddTool(describeTool(command), s.call)
		}
	}
	err = server.Run(ctx, transport)
	s.calls.Wait()
	if ctx.Err() != nil {
		return nil //nolint:nilerr // A signal is how clients stop a server.
	}
	return err
}

// claimStdio moves the protocol to descriptors that no child inherits, and leaves
// /dev/null for whatever else reads stdin or writes stdout.
func claimStdio() (sdk.Transport, error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close() //nolint:errcheck // Only its copies are used.
	var streams [2]*os.File
	for fd, name := range []string{"stdin", "stdout"} {
		moved, err := unix.FcntlInt(uintptr(fd), syscall.F_DUPFD_CLOEXEC, 3)
		if err == nil {
			err = unix.Dup2(int(null.Fd()), fd)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		streams[fd] = os.NewFile(uintptr(moved), name)
	}
	return &sdk.IOTransport{Reader: validLines(streams[0], streams[1]), Writer: streams[1], MaxLineLength: -1}, nil
}

// restoreEnvironment copies from the client's process the variables that locate the user's
// tmux server and files, since some clients pass on little more than HOME.
func restoreEnvironment() (changed bool) {
	client, _ := host.Local{}.Launch(context.Background(), os.Getppid())
	if client.Env["HOME"] != os.Getenv("HOME") {
		return false
	}
	for _, name := range []string{"TMUX", "TMUX_TMPDIR", "TMUX_BRIDGE_SOCKET", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		if _, set := os.LookupEnv(name); !set && client.Env[name] != "" {
			changed = os.Setenv(name, client.Env[name]) == nil
		}
	}
	return changed
}

// load runs main at start-up, and prints the warning if that fails. Each main gets an engine
// of its own and 5 seconds, so that one broken file of the user's does not stop the server.
func (s *toolServer) load(warning string, main func(e *engine.Engine, L *lua.LState)) (ok bool) {
	ctx, cancel := engine.WithTimeout(s.running, 5*time.Second)
	defer cancel()
	e := s.toolEngine(engine.Options{Stderr: s.Stderr}, nil)
	err := e.Run(ctx, func(L *lua.LState) { main(e, L) })
	if err != nil {
		_, _ = fmt.Fprintf(s.Stderr, "warning: %s: %s\n", warning, engine.Printable(e.Describe(err).Message))
	}
	return err == nil
}

// loadTool returns nil for a command that is not offered. An agent must not be able
// to answer dialogs by rule or to run code of its own, whatever a declaration says.
func (s *toolServer) loadTool(e *engine.Engine, L *lua.LState, name string) *engine.Command {
	if s.Builtin(name) != nil || slices.Contains([]string{"approve", "run", "eval"}, strings.ToLower(name)) {
		return nil
	}
	c := e.LoadCommand(L, name)
	if c == nil || !c.Tool || c.Name != name || slices.ContainsFunc(c.Args, func(p engine.Param) bool { return !p.Tool && !p.Optional }) {
		return nil
	}
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	if len(name) > 40 || strings.Trim(name, allowed) != "" { // One such name makes a model's API refuse every request.
		engine.Raise(L, engine.Fail("declaration", "a tool's name has at most 40 ASCII letters, digits, _ and -"))
	}
	return c
}
