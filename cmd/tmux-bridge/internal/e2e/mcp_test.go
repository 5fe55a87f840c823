package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tmux-bridge/tmux/tmuxtest"
)

type object = map[string]any

// A toolClient is the SDK's client, connected to a `tmux-bridge mcp`.
type toolClient struct {
	*mcp.ClientSession
	t        testing.TB
	server   *exec.Cmd
	progress chan string
}

func connectTools(t testing.TB, server *exec.Cmd) *toolClient {
	t.Helper()
	c := &toolClient{t: t, server: server, progress: make(chan string, 1000)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { c.progress <- r.Params.Message },
	})
	server.Stdin = nil
	var err error
	if c.ClientSession, err = client.Connect(context.Background(), &mcp.CommandTransport{Command: server}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func (w *world) tools() *toolClient { return connectTools(w.t, w.command("mcp")) }

func (w *world) ownCommand(name, source string) {
	w.write(".config/tmux-bridge/commands/"+name+".lua", source)
}

type toolResult struct {
	text, data string
	failed     bool
}

func (c *toolClient) try(ctx context.Context, meta mcp.Meta, name string, arguments any) toolResult {
	result, err := c.CallTool(ctx, &mcp.CallToolParams{Meta: meta, Name: name, Arguments: arguments})
	if err != nil {
		return toolResult{text: "protocol error: " + err.Error(), failed: true}
	}
	data, _ := json.Marshal(result.StructuredContent)
	return toolResult{result.Content[0].(*mcp.TextContent).Text, string(data), result.IsError}
}

func (c *toolClient) ok(name string, arguments any) toolResult {
	c.t.Helper()
	r := c.try(c.t.Context(), nil, name, arguments)
	if r.failed {
		c.t.Fatalf("%s: %s", name, r.text)
	}
	return r
}

func (c *toolClient) fails(says, name string, arguments any) toolResult {
	c.t.Helper()
	r := c.try(c.t.Context(), nil, name, arguments)
	if !r.failed || !strings.Contains(r.text, says) {
		c.t.Fatalf("%s: want a failure with %q, got %+v", name, says, r)
	}
	return r
}

func TestMCPToolsComeFromDeclarations(t *testing.T) {
	w := newWorld(t)
	const plain = `return { run = function() return "ran" end }`
	for name, source := range map[string]string{
		"greet": `return { summary = "Greet", effect = "write", run = function(o) return o end,
			args = { { "who", help = "a name" }, { "times", type = "integer", default = 2 } },
			flags = { tone = { variadic = true, choices = { "warm" } }, pause = { type = "duration" }, tty = { mcp = false } } }`,
		"approve": plain, "run": plain, "eval": plain, "mcp": plain, "odd name": plain,
		"yes": `return "approve"`, "go": `return "run"`, "private": `return { mcp = false, run = print }`,
		"broken": `return {`, "quits": `print("noise") os.exit(0)`,
	} {
		w.ownCommand(name, source)
	}
	c, tools := w.tools(), map[string]*mcp.Tool{}
	contains(t, c.InitializeResult().Instructions, "Use send to give an agent a message")
	for tool, err := range c.Tools(t.Context(), nil) {
		equal(t, err, nil)
		tools[tool.Name] = tool
	}
	for _, name := range []string{"approve", "run", "eval", "mcp", "odd name", "yes", "go", "private", "broken", "quits", "msg", "courier", "setup"} {
		equal(t, tools[name], nil)
		c.fails("unknown tool", name, nil)
	}
	for name, hints := range map[string]string{"read": "true false", "send": "false true", "greet": "false false", "exec": "false true"} {
		equal(t, fmt.Sprint(tools[name].Annotations.ReadOnlyHint, *tools[name].Annotations.DestructiveHint), hints)
	}
	schema, _ := json.Marshal(tools["greet"].InputSchema)
	equal(t, string(schema), `{"additionalProperties":false,"properties":{"pause":{"description":"in seconds","type":"number"},`+
		`"times":{"default":2,"type":"integer"},"tone":{"items":{"enum":["warm"],"type":"string"},"type":"array"},`+
		`"who":{"description":"a name","type":"string"}},"required":["who"],"type":"object"}`)

	equal(t, c.ok("greet", object{"who": 7, "pause": "2m", "tone": "warm", "times": nil}).data,
		`{"exit_code":0,"result":{"json":true,"pause":120,"times":2,"tone":["warm"],"who":"7"}}`)
	c.fails("greet needs 'who'", "greet", nil)
	c.fails("did you mean 'times'", "greet", object{"who": "a", "time": 1})
	c.fails("unknown argument 'tty'", "greet", object{"who": "a", "tty": "x"})
	c.fails("a whole number", "greet", object{"who": "a", "times": 1.5})
	c.fails("one of warm", "greet", object{"who": "a", "tone": []string{"cold"}})
	c.fails("not a list", "greet", object{"who": []string{"a"}})
	c.fails("not both", "broadcast", object{"selector": "a", "all": true, "text": "x"})
	c.fails("over the limit", "greet", object{"who": strings.Repeat("x", 16<<20+1)})
	w.ownCommand("greet", `return "approve"`)
	c.fails("no longer a tool", "greet", nil)
}

func TestMCPOffersNoRaw(t *testing.T) {
	w := newWorld(t)
	w.ownCommand("older", `return { flags = { raw = { type = "boolean" } }, run = print }`)
	c := w.tools()
	for tool := range c.Tools(t.Context(), nil) {
		equal(t, tool.InputSchema.(object)["properties"].(object)["raw"], nil)
		c.fails("unknown argument 'raw'", tool.Name, object{"raw": true})
		if slices.Contains([]string{"send", "broadcast", "type", "keys", "message", "exec", "spawn"}, tool.Name) {
			equal(t, *tool.Annotations.DestructiveHint && !tool.Annotations.ReadOnlyHint, true)
		}
	}
}

func TestMCPAnswersJunkAndGoesOn(t *testing.T) {
	server := newWorld(t).command("mcp")
	server.Stdin = nil
	input, _ := server.StdinPipe()
	output, _ := server.StdoutPipe()
	equal(t, server.Start(), nil)
	t.Cleanup(func() { _ = server.Process.Kill() })
	replies := bufio.NewReader(output)
	const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}`
	for _, c := range [][2]string{
		{"\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}` + "\r", `"serverInfo"`},
		{"junk", `"code":-32700`}, {`{"jsonrpc":`, `"code":-32700`}, {"\xff\x00", `"id":null`}, {ping + ping, `"code":-32700`},
		{strings.Repeat("[", 1e6), `"code":-32700`}, {"[]", "batches"}, {"[" + ping + "]", "batches"},
		{"null", `"code":-32600`}, {"5", `"code":-32600`}, {"{}", `"code":-32600`}, {`{"id":"mine","method":"ping"}`, `"id":"mine"`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"code":-32600`}, {`{"jsonrpc":"2.0","id":2,"method":"tools/call"}`, `"error"`},
		{strings.Repeat("x", 128<<20+1), "limit of 128 MiB"},
		{"\n \r\n" + `{"jsonrpc":"2.0","id":99,"result":{}}` + "\n" + ping + " \r", `"id":7,"result"`},
	} {
		_, _ = io.WriteString(input, c[0]+"\n")
		reply, _ := replies.ReadString('\n')
		contains(t, reply, c[1])
	}
	_ = input.Close()
	equal(t, server.Wait(), nil)
}

func TestMCPResults(t *testing.T) {
	w := newWorld(t)
	w.Bash("sh")
	c := w.tools()
	r := c.ok("exec", object{"target": "sh", "command": "echo one"})
	equal(t, r.text, "one")
	contains(t, r.data, `"exit_code":0`, `"output":"one\n"`)
	r = c.fails("two\nexit code 3", "exec", object{"target": "sh", "command": "echo two; (exit 3)"})
	contains(t, r.data, `"exit_code":3`, `"output":"two\n"`)
	r = c.fails("hint: did you mean 'sh'?", "read", object{"target": "shh"})
	contains(t, r.data, `"hint":"did you mean 'sh'?"`, `"kind":"not_found"`)
	contains(t, c.fails("timed out", "wait", object{"target": "sh", "for": "never", "timeout": 0.05}).data, `"exit_code":124`)
	contains(t, c.ok("list", nil).text, "TARGET", "bash")

	agent := w.standin("agent")
	equal(t, c.ok("send", object{"target": "agent", "text": "-"}).text, "delivered")
	contains(t, agent.submitted()[0], "from:outside", "] -")
}

func TestMCPScriptsCannotTouchTheStream(t *testing.T) {
	w := newWorld(t)
	w.ownCommand("rude", `return { run = function()
		print("printed") io.write("written\n") io.stderr:write("noted\n")
		os.execute("echo child; echo junk >/dev/stdout; cat; cat /dev/stdin")
		local out = assert(io.open("/dev/stdout", "w")) out:write("junk\n") out:close()
		assert(io.read("*a") == "" and assert(io.open("/dev/stdin")):read("*a") == "")
		assert(not pcall(bridge.confirm, "sure?"))
		os.exit(4)
	end }`)
	w.ownCommand("prints", `return { run = function() assert(not left) left = true print("hi") end }`)
	w.ownCommand("endless", `return { run = function(_, emit) while true do emit(("x"):rep(1e6)) end end }`)
	c := w.tools()
	contains(t, c.fails("exit code 4", "rude", nil).text, "printed\nwritten\nchild\n", "noted")
	for range 2 {
		equal(t, c.ok("prints", nil), toolResult{"hi", `{"exit_code":0,"result":{"output":"hi\n"}}`, false})
	}
	c.fails("limit of 16 MiB", "endless", nil)
	w.ownCommand("prints", `return { run = function() return ("x"):rep(2e7) .. "end", 2 end }`)
	contains(t, c.fails("xend\nexit code 2", "prints", nil).data, "bytes are left out", "xend")
	w.ownCommand("prints", `return { run = function() return ("字"):rep(1e5) .. "x" end }`)
	contains(t, c.ok("prints", nil).text, "left out]\n字")
}

func TestMCPEachSessionIsAReader(t *testing.T) {
	w := newWorld(t)
	w.profile("mine", `return { program = "mine", mcp_session_key = "chatId" }`)
	w.profile("broken", `return {`)
	pane, c := w.Recorder("pane", ""), w.tools()
	read, typed := object{"target": "pane"}, object{"target": "pane", "text": "x"}
	w.ok("read", "pane")
	c.fails("read", "type", typed)
	c.ok("read", read)
	for _, key := range []string{"threadId", "chatId"} {
		contains(t, c.try(t.Context(), mcp.Meta{key: "other"}, "type", typed).data, `"kind":"guard"`)
	}
	equal(t, c.try(t.Context(), mcp.Meta{"inNoProfile": "other"}, "type", typed).failed, false)
	c.fails("read", "type", typed)
	equal(t, pane.Take(), "x")
}

func TestMCPAskReportsProgressWhileOtherCallsRun(t *testing.T) {
	w := newWorld(t)
	agent, c := w.standin("agent"), w.tools()
	agent.press("a draft")
	agent.await("draft")
	answer := make(chan toolResult)
	go func() {
		answer <- c.try(t.Context(), mcp.Meta{"progressToken": 1}, "ask", object{"target": "agent", "text": "mock:say yes"})
	}()
	tmuxtest.Eventually(t, "progress", func() bool { return len(c.progress) > 0 && strings.HasPrefix(<-c.progress, "waiting ") })
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			if r := c.try(t.Context(), nil, "read", object{"target": "agent"}); !strings.Contains(r.text, "a draft") {
				t.Error(r)
			}
		})
	}
	all.Wait()
	agent.press("C-u")
	contains(t, (<-answer).data, `"answer":"yes"`, `"exit_code":0`)
}

func TestMCPCleansUp(t *testing.T) {
	for name, stop := range map[string]func(c *toolClient, cancel func()){
		"cancelled":  func(c *toolClient, cancel func()) { cancel(); c.ok("log", nil) },
		"terminated": func(c *toolClient, _ func()) { _ = c.server.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.ownCommand("slow", `return { run = function()
				bridge.defer(function() bridge.sleep(0.05) bridge.fs.write("cleaned", "") end)
				io.stderr:write("started\n")
				bridge.sleep(600)
			end }`)
			c := w.tools()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go c.try(ctx, mcp.Meta{"progressToken": "p"}, "slow", nil)
			equal(t, <-c.progress, "started")
			stop(c, cancel)
			tmuxtest.Eventually(t, "the clean-up", func() bool {
				_, err := os.Stat(filepath.Join(w.Home, "cleaned"))
				return err == nil
			})
		})
	}
}

// The client is a shell in a pane, which passes on only HOME and PATH.
func TestMCPNamesItsPaneAsSenderWithAFilteredEnvironment(t *testing.T) {
	w := newWorld(t)
	agent := w.standin("agent")
	requests := w.write("requests", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"send","arguments":{"target":"agent","text":"hello"}}}
`)
	caller := w.Bash("caller")
	w.Tmux("send-keys", "-t", caller, "cat "+requests+` - | env -i HOME="$HOME" PATH="$PATH" tmux-bridge mcp`, "Enter")
	tmuxtest.Eventually(t, "the message", func() bool { return len(agent.submitted()) > 0 })
	contains(t, agent.submitted()[0], "from:caller pane:"+caller+" ")
}

func TestMCPBeneathCodexsDaemonRefusesToGuess(t *testing.T) {
	w := newWorld(t)
	agent := w.standin("agent")
	w.write("app-server", "tmux-bridge mcp; true")
	daemon := exec.Command("bash", "app-server")
	daemon.Args[0], daemon.Dir, daemon.SysProcAttr = "codex", w.Home, &syscall.SysProcAttr{Setsid: true}
	daemon.Env = slices.Concat(w.Env, []string{"TMUX_PANE=" + w.Bash("first")})
	c, session := connectTools(t, daemon), mcp.Meta{"threadId": "one"}
	contains(t, c.try(t.Context(), session, "send", object{"target": "agent", "text": "x"}).data, `"kind":"refused"`, "codex --no-daemon")
	equal(t, len(agent.submitted()), 0)
	equal(t, c.try(t.Context(), session, "read", object{"target": "first"}).failed, false)
	w.Pane("", "exec bash -c 'exec -a codex cat'")
	tmuxtest.Eventually(t, "a client of the daemon", func() bool { return strings.Contains(w.ok("list"), "codex") })
	contains(t, c.try(t.Context(), session, "read", object{"target": "0"}).text, "cannot tell which pane is calling")
}

// BenchmarkMCPRead reports the time of one read as a multiple of one bare tmux call.
func BenchmarkMCPRead(b *testing.B) {
	server := tmuxtest.New(b)
	var panes []string
	for range 10 {
		panes = append(panes, server.Pane("", "seq 200; cat"))
	}
	command := exec.Command("tmux-bridge", "mcp")
	command.Env = server.Env
	c := connectTools(b, command)
	var bare, ours float64
	for b.Loop() {
		start := b.Elapsed()
		for _, pane := range panes {
			server.Tmux("capture-pane", "-p", "-t", pane)
		}
		middle := b.Elapsed()
		for _, pane := range panes {
			c.ok("read", object{"target": pane})
		}
		bare, ours = bare+(middle-start).Seconds(), ours+(b.Elapsed()-middle).Seconds()
	}
	b.ReportMetric(ours/bare, "bare-calls/read")
}
