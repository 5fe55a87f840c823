// Package testrunner runs Lua tests, each in a child process with a tmux server of its own.
package testrunner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/cmd/tmux-bridge/internal/cli"
	"tmux-bridge/engine"
)

// caseVariable tells a child of `test` what to do: "list", or the number of a test.
const caseVariable = "TMUX_BRIDGE_TEST_CASE"

// Command is `tmux-bridge test`.
var Command = &cli.Builtin{Run: runTests, Command: engine.Command{
	Name: "test", Summary: "Run *_test.lua files, each test against a throw-away tmux server",
	Args: []engine.Param{{Name: "files", Type: "path", Variadic: true, Optional: true, Help: "files and folders (default: this folder)"}},
	Flags: []engine.Param{
		{Name: "only", Help: "run the tests whose name contains this text"},
		{Name: "timeout", Type: "duration", Default: 120.0, Help: "the time limit for each test"},
	},
}}

type testCase struct {
	file, name, number string
	output             string
	failed             bool
	done               chan struct{}
}

func (c *testCase) report() string {
	if !c.failed {
		return fmt.Sprintf("ok    %s: %s\n", c.file, c.name)
	}
	return fmt.Sprintf("FAIL  %s: %s", c.file, c.name) + strings.ReplaceAll("\n"+strings.TrimRight(c.output, "\n"), "\n", "\n      ") + "\n"
}

func runTests(ctx context.Context, a *cli.App, values map[string]any) error {
	paths, _ := values["files"].([]any)
	seconds, _ := values["timeout"].(float64)
	limit := time.Duration(cmp.Or(seconds, 120) * float64(time.Second))
	if number := os.Getenv(caseVariable); number != "" {
		return runCase(ctx, a, paths[0].(string), number, limit)
	}
	only, _ := values["only"].(string)
	cases, err := findTests(ctx, a, paths, only, limit)
	if err != nil {
		return err
	}
	go func() {
		slots := make(chan struct{}, 2*runtime.NumCPU())
		for _, c := range cases {
			slots <- struct{}{}
			go func() {
				if !c.failed {
					c.output, c.failed = runIsolated(ctx, a, c.file, c.number, limit)
				}
				<-slots
				close(c.done)
			}()
		}
	}()
	failed := 0
	for _, c := range cases {
		if <-c.done; ctx.Err() != nil {
			continue
		}
		if c.failed {
			failed++
		}
		if a.JSON {
			_ = json.NewEncoder(a.Stdout).Encode(map[string]any{"file": c.file, "name": c.name, "ok": !c.failed, "output": c.output})
		} else {
			_, _ = fmt.Fprint(a.Stdout, engine.Printable(c.report()))
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if !a.JSON {
		_, _ = fmt.Fprintf(a.Stdout, "%d passed, %d failed\n", len(cases)-failed, failed)
	}
	return engine.Exit(min(failed, 1))
}

func findTests(ctx context.Context, a *cli.App, paths []any, only string, limit time.Duration) ([]*testCase, error) {
	if len(paths) == 0 {
		paths = []any{"."}
	}
	var cases []*testCase
	for _, root := range paths {
		err := filepath.WalkDir(root.(string), func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && file != root && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return fs.SkipDir
			case entry.IsDir() || file != root && !cli.IsTestFile(file):
				return nil
			}
			output, failed := runIsolated(ctx, a, file, "list", limit)
			if failed {
				cases = append(cases, &testCase{file, "(loading)", "", output, true, make(chan struct{})})
				return nil
			}
			for i, name := range strings.Split(output, "\x00")[1:] {
				if strings.Contains(name, only) {
					cases = append(cases, &testCase{file: file, name: name, number: strconv.Itoa(i + 1), done: make(chan struct{})})
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(cases) == 0 {
		return nil, engine.Fail("not_found", "no tests were found").
			WithHint(`a file named *_test.lua declares them: test("name", function() ... end)`)
	}
	return cases, nil
}

// runIsolated runs one case in a process with its own tmux server and home folder.
func runIsolated(ctx context.Context, a *cli.App, file, number string, limit time.Duration) (output string, failed bool) {
	program, _ := os.Executable()
	home, err := os.MkdirTemp("", "tb")
	if err != nil {
		return err.Error(), true
	}
	defer os.RemoveAll(home) //nolint:errcheck // A scratch folder.
	// This is the default socket under TMUX_TMPDIR, so a bare `tmux` finds it too.
	socket := filepath.Join(home, "tmux-"+strconv.Itoa(os.Getuid()), "default")
	if err := os.Mkdir(filepath.Dir(socket), 0o700); err != nil {
		return err.Error(), true
	}
	env := append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "TMUX") && !strings.HasPrefix(variable, "TMUX_BRIDGE_POLL=") ||
			strings.HasPrefix(variable, "XDG_")
	}), "HOME="+home, "TMUX_TMPDIR="+home, "TMUX_BRIDGE_SOCKET="+socket, "SHELL=/bin/sh",
		"PATH="+filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	// The user's own commands, agents and modules are what is under test.
	if _, err := os.Stat(a.Library.Config); err == nil && os.Mkdir(filepath.Join(home, ".config"), 0o700) == nil {
		_ = os.CopyFS(filepath.Join(home, ".config", "tmux-bridge"), os.DirFS(a.Library.Config))
	}
	tmux := func(args ...string) ([]byte, error) {
		client := exec.Command("tmux", append([]string{"-u", "-f", "/dev/null", "-S", socket}, args...)...)
		client.Env = env
		return client.CombinedOutput()
	}
	if printed, err := tmux("start-server", ";", "set-option", "-g", "exit-empty", "off"); err != nil {
		return fmt.Sprintf("cannot start tmux: %v %s", err, printed), true
	}
	defer tmux("kill-server") //nolint:errcheck // The test may have done so.

	child := exec.CommandContext(ctx, program, "test", "--timeout", limit.String(), "--", file)
	child.Env = append(slices.Clip(env), caseVariable+"="+number)
	child.Cancel, child.WaitDelay = func() error { return child.Process.Signal(syscall.SIGTERM) }, 15*time.Second
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// The output goes to a file: with a pipe, Wait would block on any job that the test left running.
	log, err := os.Create(filepath.Join(home, ".output"))
	if err != nil {
		return err.Error(), true
	}
	defer log.Close() //nolint:errcheck // A scratch file.
	child.Stdout, child.Stderr = log, log
	if err = child.Start(); err != nil {
		return err.Error(), true
	}
	err = child.Wait()
	_ = syscall.Kill(-child.Process.Pid, syscall.SIGKILL)
	printed, _ := io.ReadAll(io.NewSectionReader(log, 0, engine.MaxInput))
	return string(printed), err != nil
}

// runCase runs in the child process. It lists a file's tests, or runs one of them.
func runCase(ctx context.Context, a *cli.App, file, number string, limit time.Duration) error {
	_ = os.Unsetenv(caseVariable)
	proto, err := a.CompileFile(ctx, file)
	if err != nil {
		return err
	}
	ended := false
	// This later limit stops a task that never waits, which the test's own timeout cannot reach.
	ctx, cancel := engine.WithTimeout(ctx, limit+time.Second)
	defer cancel()
	err = a.Workflow(ctx, func(e *engine.Engine, L *lua.LState) {
		L.SetGlobal("arg", L.NewTable())
		harness := engine.Require(L, "internal.testing.harness")
		engine.Timeout(L, limit, L.NewFunction(func(L *lua.LState) int {
			engine.Call(L, L.Context(), harness, e.Function(proto), lua.LString(number), lua.LString(a.Library.Beside))
			return 0
		}))
		ended = true
	})
	if errors.Is(err, engine.Exit(0)) && !ended {
		return engine.Fail("test", "os.exit was called before the test had ended")
	}
	return err
}
