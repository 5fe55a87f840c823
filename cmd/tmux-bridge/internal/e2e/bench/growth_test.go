//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// grows prints what a job costs at its usual size and at ten times that.
func grows(work string, cost func(large bool) float64) {
	small, large := cost(false), cost(true)
	row(work, "%8.1f calls   ten times the size: %.1f (x%.1f)", small, large, large/small)
}

func size(large bool, usual int) int { return map[bool]int{false: usual, true: 10 * usual}[large] }

func (b *bench) file(name, content string) string {
	path := filepath.Join(b.Home, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		b.t.Fatal(err)
	}
	return path
}

func TestGrowthWithPanes(t *testing.T) {
	servers := map[bool]*bench{false: newBench(t, 50, "exec cat"), true: newBench(t, 500, "exec cat")}
	for _, args := range [][]string{
		{"list"}, {"status"}, {"read", "p7"}, {"resolve", "p7"}, {"name", "p7", "p7"}, {"doctor"}, {"send", "p7", "hello"},
		{"broadcast", "p*", "hello"}, {"wait", "p7", "--for", "hello"},
	} {
		grows(args[0]+", among 50 panes", func(large bool) float64 { return servers[large].timed(7, args...) })
	}
	for name, code := range map[string]string{
		"bridge.pane, 100 times":  `for _ = 1, 100 do bridge.pane("p7") end`,
		"pane:state, on each":     `bridge.map(bridge.panes(), function(p) p:state() end)`,
		"pane:type, on each":      `bridge.map(bridge.panes(), function(p) p:read() p:type("x", { enter = true }) end)`,
		"bridge.window, and kill": `bridge.window({ command = "cat", label = "new" }):kill()`,
	} {
		grows(name+", among 50 panes", func(large bool) float64 { return servers[large].timed(5, "eval", code) })
	}
}

func TestGrowthWithText(t *testing.T) {
	b := newBench(t, 3, "stty raw -echo; exec cat >/dev/null", shell, standin)
	for _, args := range [][]string{{"read", "--all"}, {"read"}, {"read", "--new"}, {"wait", "--for", "end"}} {
		grows(strings.Join(args, " ")+", of 10,000 lines", func(large bool) float64 {
			pane := b.Pane("", fmt.Sprintf("seq -f 'line %%g of the scrollback' %d; echo end; exec cat", size(large, 10_000)))
			b.Await(pane, "end")
			defer b.Tmux("kill-pane", "-t", pane)
			return b.timed(5, append(args, pane)...)
		})
	}
	text := func(large bool) string {
		return b.file("text", strings.Repeat("sixteen bytes..\n", size(large, 100_000)))
	}
	grows("type, of 1.6 MB", func(large bool) float64 {
		return b.calls(3, func() time.Duration {
			b.run(b.bridge("read", "p0"))
			return b.run(b.bridge("type", "--file", text(large), "p0"))
		})
	})
	grows("send to an agent, of 1.6 MB", func(large bool) float64 {
		return b.calls(1, func() time.Duration {
			return b.run(b.bridge("eval", `bridge.pane("p2"):send(bridge.read_text(...))`, text(large)))
		})
	})
	grows("exec, of 10,000 lines", func(large bool) float64 { return b.timed(3, "exec", "p1", fmt.Sprint("seq ", size(large, 10_000))) })
	grows("bridge.json and bridge.re, on 1.6 MB", func(large bool) float64 {
		return b.timed(3, "eval", `#bridge.json.decode(bridge.json.encode(bridge.re.split(bridge.read_text(...), "\n")))`, text(large))
	})
	grows("check, of 500 lines", func(large bool) float64 {
		return b.timed(3, "check", b.file("flow.lua", strings.Repeat(`bridge.pane("a"):type("x", { enter = true })`+"\n", size(large, 500))))
	})
	grows("bridge.step, 100 times", func(large bool) float64 {
		return b.timed(3, "run", b.file("steps.lua", fmt.Sprintf(`for i = 1, %d do bridge.step("s", os.time) end`, size(large, 100))))
	})
	grows("bridge.map, over 1,000 tasks", func(large bool) float64 {
		return b.timed(3, "eval", fmt.Sprintf(`local t = {} for i = 1, %d do t[i] = 0 end bridge.map(t, bridge.sleep)`, size(large, 1000)))
	})
	for _, args := range [][]string{{"log"}, {"log", "--since", "1d"}, {"log", "nobody"}} {
		grows(strings.Join(args, " ")+", of 1 MB", func(large bool) float64 {
			entry := fmt.Sprintf(`{"v":1,"time":%d,"event":"send","to":"%%1","outcome":"sent","text":"%0128d"}`+"\n", time.Now().Unix(), 0)
			for _, name := range []string{"log.jsonl", "log.jsonl.1"} {
				b.file(".local/state/tmux-bridge/"+name, strings.Repeat(entry, size(large, 2600)))
			}
			return b.timed(3, args...)
		})
	}
}

func TestOtherCommands(t *testing.T) {
	b := newBench(t, 2, shell, standin)
	b.Env = append(b.Env, "TMUX_PANE="+b.panes[0])
	flow := b.file("empty.lua", "")
	for _, args := range [][]string{
		{"id"}, {"help"}, {"show", "read"}, {"skill"}, {"eval", "1"}, {"run", flow}, {"exec", "p0", "true"}, {"send", "p1", "hello"}, {"ask", "p1", "hello"},
	} {
		row(args[0], "%8.1f calls", b.timed(21, args...))
	}
	row("message", "%8.1f calls", b.calls(21, func() time.Duration {
		b.run(b.bridge("read", "p1"))
		defer b.Tmux("send-keys", "-t", b.panes[1], "C-u")
		return b.run(b.bridge("message", "p1", "hello"))
	}))
	row("spawn of the stand-in", "%8.1f calls", b.calls(9, func() time.Duration {
		defer func() { b.run(b.bridge("eval", `bridge.pane("new"):kill()`)) }()
		return b.run(b.bridge("spawn", "--window", "new", "--", "standin"))
	}))
	call := b.mcp()
	for _, tool := range [][2]string{{"list", "{}"}, {"send", `{"target":"p1","text":"hello"}`}, {"exec", `{"target":"p0","command":"true"}`}} {
		row(tool[0]+", through MCP", "%8.1f calls", b.calls(21, func() time.Duration {
			start := time.Now()
			call(tool[0], tool[1])
			return time.Since(start)
		}))
	}
}
