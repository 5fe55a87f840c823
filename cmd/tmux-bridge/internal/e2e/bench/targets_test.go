//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestOneShot(t *testing.T) {
	b := newBench(t, 4, chatty)
	row("one bare call, with "+b.Tmux("-V"), "%8.2f ms", median([]float64{1e3 * b.bare().Seconds(), 1e3 * b.bare().Seconds(), 1e3 * b.bare().Seconds()}))
	compared("read by label", b.timed(300, "read", "p1"), 2.5, b.baseline(9, "read", "p1"))
	for _, input := range [][]string{{"type", "p1", "x"}, {"keys", "p1", "Enter"}} {
		compared(input[0]+" by label", b.calls(300, func() time.Duration {
			b.run(b.bridge("read", "p1"))
			time.Sleep(3 * time.Millisecond)
			return b.run(b.bridge(input...))
		}), 2.5, b.baseline(9, input[0], "p1"))
	}
	row("version, which is the process alone", "%8.2f calls", b.timed(300, "version"))
	row("memory of read", "%8.1f MB      target 20", b.peak("read", "p1"))
}

func TestFiftyPanes(t *testing.T) {
	b := newBench(t, 50, chatty, shell, standin)
	compared("list of 50", b.timed(100, "list"), 5, b.baseline(9, "list"))
	compared("status of 50", b.timed(100, "status"), 10, b.baseline(5, "status"))
	reads := b.baseline(3, "reads", "20")
	compared("a script reads 50 panes concurrently, 20 times",
		b.timed(15, "eval", `local panes = bridge.panes(); for _ = 1, 20 do bridge.map(panes, function(p) p:read() end) end`), 100, reads)
	compared("a script reads one pane after another, each",
		b.timed(5, "eval", `local panes = bridge.panes(); for _ = 1, 20 do for _, p in ipairs(panes) do p:read() end end`)/1000, 1, reads/1000)

	call := b.mcp()
	compared("an MCP client reads one pane after another, each", b.calls(5, func() time.Duration {
		start := time.Now()
		for i := range 500 {
			call("read", fmt.Sprintf(`{"target":"p%d"}`, i%50))
		}
		return time.Since(start) / 500
	}), 1, reads/1000)
}

// mcp starts a server, and returns a function that calls one of its tools.
func (b *bench) mcp() func(tool, arguments string) {
	server := b.bridge("mcp")
	requests, replies := must(server.StdinPipe()), bufio.NewReader(must(server.StdoutPipe()))
	b.background(server)
	id := 0
	request := func(method, params string) {
		id++
		must(fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params))
		if reply := must(replies.ReadString('\n')); !strings.Contains(reply, `"result"`) || strings.Contains(reply, `"isError":true`) {
			b.t.Fatal(reply)
		}
	}
	request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}`)
	must(fmt.Fprintln(requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return func(tool, arguments string) {
		request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
	}
}

func TestBroadcast(t *testing.T) {
	b := newBench(t, 50, "exec cat")
	compared("broadcast to 50 panes that run cat", b.timed(15, "broadcast", "p*", "hello"), 60, b.baseline(5, "broadcast"))
}

// latency starts a waiter on each pane, lets all go quiet, and then writes to one terminal at a time.
func (b *bench) latency(waiter func(label string) *exec.Cmd) float64 {
	next := 0
	return b.calls(len(b.panes), func() time.Duration {
		pane, c := b.panes[next], b.background(waiter(fmt.Sprint("p", next)))
		next++
		terminal := must(os.OpenFile(b.Tmux("display", "-p", "-t", pane, "#{pane_tty}"), os.O_WRONLY|syscall.O_NOCTTY, 0))
		defer terminal.Close() //nolint:errcheck // Written to.
		time.Sleep(2500*time.Millisecond + time.Duration(next)*37*time.Millisecond)
		start := time.Now()
		must(terminal.WriteString("now\n"))
		if err := c.Wait(); err != nil {
			b.t.Fatal(err)
		}
		return time.Since(start)
	})
}

func (b *bench) timerOnly(c *exec.Cmd, on bool) *exec.Cmd {
	if on {
		c.Env = append(c.Env[:len(c.Env):len(c.Env)], "TMUX_BRIDGE_POLL=1")
	}
	return c
}

var timerOnly = map[bool]string{true: ", timer only"}

func TestWaitLatency(t *testing.T) {
	theirs := newBench(t, 5, "exec cat")
	baseline := theirs.latency(func(label string) *exec.Cmd { return theirs.libtmux("wait", label) })
	for _, timer := range []bool{false, true} {
		b := newBench(t, 11, "exec cat")
		row("from output in a quiet pane to the exit of wait"+timerOnly[timer], "%8.2f calls   libtmux %.4g", b.latency(func(label string) *exec.Cmd {
			return b.timerOnly(b.bridge("wait", label, "--for", "now"), timer)
		}), baseline)
	}
}

func TestWaitCost(t *testing.T) {
	const waitOnAll = `bridge.map(bridge.panes(), function(p) p:wait("never") end)`
	for _, timer := range []bool{false, true} {
		t.Run("", func(t *testing.T) {
			b := newBench(t, 100, chatty)
			waiter := b.background(b.timerOnly(b.bridge("eval", waitOnAll), timer)).Process.Pid
			time.Sleep(5 * time.Second)
			row("waiting on 100 quiet panes, with clients and server"+timerOnly[timer], "%8.2f %%       target 1",
				share(20*time.Second, waiter, must(strconv.Atoi(b.Tmux("display", "-p", "#{pid}")))))
		})
		t.Run("", func(t *testing.T) {
			b := newBench(t, 1, "exec cat")
			b.Tmux("set-option", "-g", "history-limit", "2000")
			waiter := b.background(b.timerOnly(b.bridge("wait", b.Pane("", "exec yes"), "--for", "never"), timer)).Process.Pid
			time.Sleep(5 * time.Second)
			early := megabytes(waiter)
			row("waiting on a pane that runs yes"+timerOnly[timer], "%8.2f %%       target 15   memory %.1f, then %.1f MB",
				share(15*time.Second, waiter), early, megabytes(waiter))
		})
	}
	b := newBench(t, 200, chatty)
	waiter := b.background(b.bridge("eval", waitOnAll)).Process.Pid
	time.Sleep(5 * time.Second)
	row("memory of a workflow that watches 200 panes", "%8.1f MB      target 60", megabytes(waiter))
}

func TestAsk(t *testing.T) {
	b := newBench(t, 1, standin+" --think 300ms")
	folder := filepath.Join(b.Home, ".standin")
	current := must(filepath.Glob(folder + "/*"))[0]
	old := []byte(strings.Repeat(`{"timestamp":"2020-01-01T00:00:00Z","type":"user","text":"`+strings.Repeat("x", 962)+`"}`+"\n", 512))
	for i := range 2048 {
		path, lastYear := fmt.Sprint(folder, "/old-", i, ".jsonl"), time.Now().AddDate(-1, 0, 0)
		if os.WriteFile(path, old, 0o600) != nil || os.Chtimes(path, lastYear, lastYear) != nil {
			t.Fatal("cannot write ", path)
		}
	}
	var delays []time.Duration
	for range 11 {
		b.run(b.bridge("ask", "p0", "mock:long 300"))
		delays = append(delays, time.Since(must(os.Stat(current)).ModTime()))
	}
	row("ask: from the end of the turn to its exit, beside 1 GB", "%8.1f ms      target 100", 1e3*median(delays).Seconds())
}
