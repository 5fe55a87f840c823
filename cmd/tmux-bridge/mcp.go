package main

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

	"github.com/modelcontextprotocol/go-sdk/mcp"
	lua "github.com/yuin/gopher-lua"
	"golang.org/x/sys/unix"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/tmux/host"
)

func init() {
	builtins = append(builtins, &builtin{
		engine.Command{
			Name: "mcp", Summary: "Serve the commands as MCP tools, on stdin and stdout",
			Description: "An agent starts this itself, once `tmux-bridge setup` has told it to.",
		}, serveMCP,
	})
}

const mcpInstructions = `These tools reach the agents and shells in other tmux panes. Each is the tmux-bridge command of that name.
Use send to give an agent a message, and do not poll: its reply arrives as a message that starts with [tmux-bridge from:NAME pane:ID ...]. To reply to such a message, send to that ID.
Use ask when you need the answer before you go on, and exec to run a command in a shell pane.
type, keys and message need a read of that pane just before.`

// A toolServer is what the calls of one MCP client share.
type toolServer struct {
	*app
	life     context.Context
	calls    sync.WaitGroup
	sessions sessions
}

func serveMCP(ctx context.Context, a *app, _ map[string]any) error {
	transport, err := claimStdio()
	if err != nil {
		return err
	}
	if restoreEnvironment() {
		a.library.Config = luamod.Folder("XDG_CONFIG_HOME", ".config")
	}
	debug.SetGCPercent(400) // Each call leaves a whole Lua state behind, and little else is live.
	s := &toolServer{app: a, life: ctx}
	server := mcp.NewServer(&mcp.Implementation{Name: "tmux-bridge", Version: version()}, &mcp.ServerOptions{
		Instructions: mcpInstructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for _, name := range a.library.Names("commands") {
		if command := s.declaration(ctx, name); command != nil {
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
func claimStdio() (mcp.Transport, error) {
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
	return &mcp.IOTransport{Reader: validLines(streams[0], streams[1]), Writer: streams[1], MaxLineLength: -1}, nil
}

// restoreEnvironment takes from the client's process the variables that say where the
// user's tmux server and files are, since some clients pass on little more than HOME.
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

// declaration returns a command that is a tool, or nil. Each is loaded in an engine of
// its own, so that one user's file cannot take the others with it.
func (s *toolServer) declaration(ctx context.Context, name string) (command *engine.Command) {
	ctx, cancel := engine.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	e := s.toolEngine(engine.Options{Stderr: s.stderr}, nil)
	if err := e.Run(ctx, func(L *lua.LState) { command = loadTool(e, L, name) }); err != nil {
		_, _ = fmt.Fprintf(s.stderr, "warning: %s is not a tool: %s\n", name, engine.Printable(e.Describe(err).Message))
		return nil
	}
	return command
}

// loadTool returns nil for a command that is not offered. An agent must not be able
// to answer dialogs by rule or to run code of its own, whatever a declaration says.
func loadTool(e *engine.Engine, L *lua.LState, name string) *engine.Command {
	if findBuiltin(name) != nil || slices.Contains([]string{"approve", "run", "eval"}, strings.ToLower(name)) {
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
