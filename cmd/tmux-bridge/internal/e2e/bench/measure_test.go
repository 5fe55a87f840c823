//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tmux-bridge/tmux/tmuxtest"
)

// A bench is a private server, and the means to time commands against it.
type bench struct {
	*tmuxtest.Server
	t     *testing.T
	panes []string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestMain(m *testing.M) {
	_ = os.Setenv("PATH", must(filepath.Abs("../../../../../bin"))+":"+os.Getenv("PATH"))
	os.Exit(m.Run())
}

// newBench starts panes labelled p0, p1, ..., which run the commands in turn.
func newBench(t *testing.T, panes int, commands ...string) *bench {
	b := &bench{Server: tmuxtest.New(t), t: t}
	b.Tmux("set-option", "-g", "history-limit", "200000")
	for i := range panes {
		id := b.Pane("", commands[i%len(commands)])
		b.panes = append(b.panes, id)
		b.run(b.bridge("name", id, fmt.Sprint("p", i)))
	}
	time.Sleep(time.Second)
	return b
}

const (
	chatty  = "seq 100; exec cat"
	shell   = "PS1='$ ' exec bash --norc --noprofile"
	standin = "exec standin"
)

func (b *bench) command(program string, args ...string) *exec.Cmd {
	c := exec.Command(program, args...)
	c.Env, c.Dir = b.Env, b.Home
	return c
}

func (b *bench) bridge(args ...string) *exec.Cmd { return b.command("tmux-bridge", args...) }

func (b *bench) libtmux(args ...string) *exec.Cmd {
	return b.command("/usr/bin/python3", append([]string{must(filepath.Abs("libtmux_jobs.py")), b.Socket}, args...)...)
}

// run returns how long a command took, from before its start to after its exit.
func (b *bench) run(c *exec.Cmd) time.Duration {
	said := must(os.Create(filepath.Join(b.Home, "said")))
	defer said.Close() //nolint:errcheck // Scratch.
	c.Stderr = said
	start := time.Now()
	err := c.Run()
	took := time.Since(start)
	if err != nil {
		b.t.Fatalf("%.200q: %v\n%s", c.Args, err, must(os.ReadFile(said.Name())))
	}
	return took
}

func (b *bench) bare() time.Duration {
	return b.run(b.command("tmux", "-S", b.Socket, "capture-pane", "-p", "-t", b.panes[0]))
}

func median[T ~int64 | ~float64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// calls returns the median time of work, divided by that of the bare tmux calls made in between.
func (b *bench) calls(rounds int, work func() time.Duration) float64 {
	var took, unit []time.Duration
	for range rounds {
		// Let the processes of the last command end, so that they do not slow the bare call.
		for range 1 + 20/rounds {
			time.Sleep(3 * time.Millisecond)
			unit = append(unit, b.bare())
		}
		time.Sleep(3 * time.Millisecond)
		took = append(took, work())
	}
	return float64(median(took)) / float64(median(unit))
}

func (b *bench) timed(rounds int, args ...string) float64 {
	return b.calls(rounds, func() time.Duration { return b.run(b.bridge(args...)) })
}

func (b *bench) baseline(rounds int, args ...string) float64 {
	return b.calls(rounds, func() time.Duration { return b.run(b.libtmux(args...)) })
}

func row(work string, format string, values ...any) {
	fmt.Printf("%-62s "+format+"\n", append([]any{work}, values...)...)
}

func compared(work string, ours, target, libtmux float64) {
	row(work, "%8.2f calls   target %-4g libtmux %.4g", ours, target, libtmux)
}

// background starts a command, which is stopped when the test ends.
func (b *bench) background(c *exec.Cmd) *exec.Cmd {
	if err := c.Start(); err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() {
		_ = c.Process.Kill()
		_ = c.Wait()
	})
	return c
}

// cpu returns the time that a process and its ended children have used.
func cpu(pid int) (used time.Duration) {
	stat := string(must(os.ReadFile(fmt.Sprint("/proc/", pid, "/stat"))))
	for _, ticks := range strings.Fields(stat[strings.LastIndex(stat, ")"):])[12:16] {
		used += time.Duration(must(strconv.Atoi(ticks))) * 10 * time.Millisecond
	}
	return used
}

// share returns the percentage of a core that some processes use over a while.
func share(over time.Duration, pids ...int) float64 {
	var used time.Duration
	for _, pid := range pids {
		used -= cpu(pid)
	}
	time.Sleep(over)
	for _, pid := range pids {
		used += cpu(pid)
	}
	return 100 * float64(used) / float64(over)
}

// megabytes returns the most memory that a running process has had.
func megabytes(pid int) float64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprint("/proc/", pid, "/status")))), "VmHWM:")
	return must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) / 1024
}

// peak runs a command and returns the most memory that it had. A child counts its
// parent's memory as its own until it execs, so a smaller parent comes in between.
func (b *bench) peak(args ...string) float64 {
	const measure = `import os, sys
print(os.wait4(os.posix_spawnp("tmux-bridge", sys.argv, os.environ), 0)[2].ru_maxrss)`
	words := strings.Fields(string(must(b.command("/usr/bin/python3", append([]string{"-Sc", measure}, args...)...).Output())))
	return must(strconv.ParseFloat(words[len(words)-1], 64)) / 1024
}
