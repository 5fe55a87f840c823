package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// A dialect is a shell, with the few things that shells spell differently.
type dialect struct {
	start     string // shows the prompt "ready$ "
	set       string // sets the variable v to kept
	status    string
	ask, loop string
	open      string // an unfinished line, after which the shell asks for more
	vi        string // turns on vi's keys
	edit      string // asks for a line in the line editor, at the prompt "name> "
}

var (
	bash = dialect{"env PS1='ready$ ' bash --norc --noprofile", "v=kept", "$?", "printf 'Name: '; read x", "while :; do :; done", `touch ran \`, "set -o vi", "read -e -p 'name> ' x"}
	sh   = dialect{"env PS1='ready$ ' sh", bash.set, bash.status, bash.ask, bash.loop, bash.open, "", ""}
)

func TestExecBash(t *testing.T) { testExec(t, bash) }
func TestExecSh(t *testing.T)   { testExec(t, sh) }

// A shellWorld has a shell in the pane "sh".
type shellWorld struct {
	*world
	dialect
}

func newShellWorld(t *testing.T, d dialect) shellWorld {
	w := shellWorld{newWorld(t), d}
	w.Await(w.Pane("sh", "exec "+d.start), "ready$")
	return w
}

func (w shellWorld) press(keys ...string) {
	w.Tmux(append([]string{"send-keys", "-t", "%0"}, keys...)...)
}
func (w shellWorld) show(format string) string {
	return w.Tmux("display-message", "-p", "-t", "%0", format)
}

func (w shellWorld) gives(command, output string, code int) {
	w.t.Helper()
	r := w.given(command).run("exec", "--timeout", "1m", "sh", "-")
	if r != (result{output, "", code}) {
		w.t.Fatalf("%.200q: got exit %d, %.300q, %s\nwant exit %d, %.300q\n%.2000s", command, r.code, r.stdout, r.stderr, code, output, w.Screen("%0"))
	}
}

// running starts a command that waits for a line, and returns once it does.
func (w shellWorld) running(flags ...string) *running {
	r := w.world.start(append(append([]string{"exec"}, flags...), "sh", `sh -c 'echo wait""ing; read x; echo got $x'`)...)
	w.Await("%0", "waiting")
	return r
}

func (w shellWorld) leavesNothing() {
	w.t.Helper()
	tmuxtest.Eventually(w.t, "the pipe and the folder to go", func() bool {
		left, _ := filepath.Glob(filepath.Join(w.Home, "tmux-bridge-*"))
		return len(left) == 0 && w.show("#{pane_pipe}") == "0"
	})
}

func (w shellWorld) exists(name string) bool {
	_, err := os.Stat(filepath.Join(w.Home, name))
	return err == nil
}

func numbers(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintln(&text, i+1)
	}
	return text.String()
}

func testExec(t *testing.T, d dialect) {
	t.Parallel()
	for name, test := range map[string]func(w shellWorld){
		"exact": execIsExact, "refusals": execRefuses, "drafts": execLeavesDrafts, "endings": execEndsEarly,
		"taken pipe": execWithoutThePipe, "turns": execTakesTurns,
		"person": execYieldsToAPerson, "unechoed keys": execPutsBackUnechoedKeys,
		"vi": execLeavesCommandMode, "options": execUnderShellOptions, "other prompts": execKnowsOtherPrompts,
	} {
		t.Run(name, func(t *testing.T) { test(newShellWorld(t, d)) })
	}
}

func execIsExact(w shellWorld) {
	w.gives("true", "", 0)
	w.gives(`printf 'a\tb  \n\n\nno end '`, "a\tb  \n\n\nno end ", 0)
	w.gives(`printf '\033[31mred\033[m\017 1\r2\r\n'`, "red 1\r2\r\n", 0)
	w.gives(`echo 'café 日本 "q" !! $x #{pane_id} %s <stop>' "it's" # a comment`, "café 日本 \"q\" !! $x #{pane_id} %s <stop> it's\n", 0)
	w.gives("echo one\r\n\r\n\techo two >&2\nsh -c 'exit 42'", "one\ntwo\n", 42)
	w.gives("echo "+w.status, "42\n", 0)
	w.gives("cd /; "+w.set, "", 0)
	w.gives("echo $PWD $v", "/ kept\n", 0)
	long := strings.Repeat("0123456789", 10_000)
	w.gives("echo "+long, long+"\n", 0)
	w.gives("seq 30000", numbers(30000), 0)
	w.gives(`echo a; printf '\033[H\033[2J\033[3J'; echo b`, "a\nb\n", 0)
	if w.status == "$?" {
		w.gives("cat <<'EOF'\n\t$a \\\nEOF", "\t$a \\\n", 0)
	}
	for _, broken := range []string{`echo "open`, "if true", "echo )", "ls *.none", "no-such-program"} {
		if r := w.run("exec", "sh", broken); r.code == 0 || r.stdout == "" || r.stderr != "" {
			w.t.Fatalf("%s: %+v", broken, r)
		}
	}
	equal(w.t, w.ok("--json", "exec", "sh", "echo", "ok"), `{"code":0,"output":"ok\n"}`+"\n")
	equal(w.t, w.show("#{pane_pipe}#{window_bell_flag}"), "00")
	w.fails("the command is empty", "exec", "sh", " ")
	w.leavesNothing()
}

func execRefuses(w shellWorld) {
	for _, busy := range []string{"cat", w.ask, w.loop, w.open} {
		w.gives("true", "", 0)
		w.press("-l", "echo be''gun"+fmt.Sprint(len(busy)))
		w.press("Enter")
		w.Await("%0", "begun"+fmt.Sprint(len(busy)))
		w.press(busy, "Enter")
		tmuxtest.Eventually(w.t, "the line to be taken", func() bool {
			return !strings.Contains(w.Tmux("capture-pane", "-p", "-t", "%0", "-S", w.show("#{cursor_y}")), busy)
		})
		w.fails("pane sh (%0) ", "exec", "sh", "touch ran")
		w.press("C-c")
	}
	w.gives("echo free", "free\n", 0)
	equal(w.t, w.exists("ran"), false)
}

func execLeavesDrafts(w shellWorld) {
	for i, left := range []int{0, 3, 7, 8, 13} {
		if left > 0 && w.dialect == sh {
			break // It has no cursor keys.
		}
		draft := fmt.Sprintf("touch draft-%d", i)
		w.gives("true", "", 0)
		w.press(draft)
		w.Await("%0", draft)
		for range left {
			w.press("Left")
		}
		column := fmt.Sprint(len("ready$ "+draft) - left)
		inPlace := func() bool { return w.show("#{cursor_x}") == column }
		tmuxtest.Eventually(w.t, "the cursor to move", inPlace)
		w.fails("half-typed line", "exec", "sh", "touch ran")
		tmuxtest.Eventually(w.t, "the cursor to be where it was", inPlace)
		equal(w.t, w.exists(draft[6:]), false)
		w.press("Enter")
		tmuxtest.Eventually(w.t, "the draft to run as it was typed", func() bool { return w.exists(draft[6:]) })
	}
	// A draft can look just like a prompt.
	w.gives("true", "", 0)
	w.press("touch ran % ")
	w.Await("%0", "touch ran %")
	w.fails("half-typed line", "exec", "sh", "touch ran")
	w.press("-l", "; rm ran; touch whole")
	w.press("Enter")
	tmuxtest.Eventually(w.t, "the draft to run as it was typed", func() bool { return w.exists("whole") && w.exists("%") })
	w.gives("echo free", "free\n", 0)
	equal(w.t, w.exists("ran"), false)
}

func execEndsEarly(w shellWorld) {
	again := func() { w.gives(`printf '\033[H\033[2J\033[3J'`, "", 0) }
	r := w.running()
	w.ok("read", "sh")
	w.ok("keys", "sh", "input", "Enter")
	equal(w.t, r.result(), result{"waiting\ninput\ngot input\n", "", 0})

	again()
	r = w.running()
	w.press("C-c")
	got := r.result()
	equal(w.t, got.code, 130)
	contains(w.t, got.stdout, "waiting\n")

	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGKILL} {
		again()
		r = w.running()
		folders, _ := filepath.Glob(filepath.Join(w.Home, "tmux-bridge-*"))
		info, _ := os.Stat(folders[0])
		equal(w.t, info.Mode().Perm(), 0o700)
		_ = r.Process.Signal(signal)
		if got = r.result(); signal == os.Interrupt {
			contains(w.t, got.stderr, "still running")
		}
		w.leavesNothing()
		w.press("late", "Enter")
		w.Await("%0", "got late")
	}

	again()
	got = w.running("--timeout", "3s").result()
	equal(w.t, got.code, 124)
	contains(w.t, got.stderr, "sh (%0)", "still running", "| waiting")
	w.press("Enter")
	w.fails("pane sh (%0)", "exec", "sh", "exec true")
}

func execWithoutThePipe(w shellWorld) {
	w.Tmux("pipe-pane", "-t", "%0", "cat >"+filepath.Join(w.Home, "log"))
	w.gives(`seq 5000; printf 'a\tb \r\nc' >&2; cd /; false`, numbers(5000)+"a\tb \r\nc", 1)
	w.gives("pwd", "/\n", 0)
	r := w.running()
	_ = r.Process.Kill()
	r.result()
	w.press("late", "Enter")
	w.Await("%0", "got late")
	w.press("Enter") // The prompt may have come before that output.
	w.gives("echo th''e end", "the end\n", 0)
	tmuxtest.Eventually(w.t, "the user's pipe to get everything", func() bool {
		log, _ := os.ReadFile(filepath.Join(w.Home, "log"))
		return strings.Contains(string(log), "\n4999\r") && strings.Contains(string(log), "the end")
	})
}

func execTakesTurns(w shellWorld) {
	var all []*running
	for i := range 6 {
		all = append(all, w.world.start("exec", "sh", fmt.Sprintf("echo %d; sleep 0.05; echo %[1]d", i)))
	}
	for i, r := range all {
		equal(w.t, r.result(), result{fmt.Sprintf("%d\n%[1]d\n", i), "", 0})
	}
}

func execLeavesCommandMode(w shellWorld) {
	if w.vi == "" {
		return
	}
	w.gives(w.vi, "", 0)
	w.gives("echo inserting", "inserting\n", 0)
	// The cursor steps back once the shell has taken Escape for a key of its own.
	w.press("xy")
	w.Await("%0", "$ xy")
	column := w.show("#{cursor_x}")
	w.press("Escape")
	tmuxtest.Eventually(w.t, "command mode", func() bool { return w.show("#{cursor_x}") != column })
	w.fails("half-typed line", "exec", "sh", "true")
	w.press("d", "d")
	tmuxtest.Eventually(w.t, "an empty line", func() bool { return !strings.Contains(w.Screen("%0"), "$ xy") })
	w.gives("echo commanding", "commanding\n", 0)
}

func execUnderShellOptions(w shellWorld) {
	if w.status != "$?" {
		return
	}
	if w.dialect != sh {
		w.gives("trap 'echo failed' ERR", "", 0)
		w.gives("false", "failed\n", 1)
		w.gives("false && :", "", 1)
	}
	w.gives("set -euC", "", 0)
	w.gives("test -f absent && echo found", "", 1)
	w.gives("echo $?; ! true", "1\n", 1)
	w.gives("cat <<E\n$((1<<2))\nE\necho $((1<<3)) && false && :", "4\n8\n", 1)
	equal(w.t, w.run("exec", "sh", `echo "open`).code > 0, true)
	w.run("exec", "sh", "cat >file <<E\nunended")
	if written, _ := os.ReadFile(filepath.Join(w.Home, "file")); strings.Contains(string(written), "bridge") {
		w.t.Fatalf("the here-document took in %q", written)
	}
	w.fails("pane sh (%0)", "exec", "sh", "false; touch ran")
	equal(w.t, w.exists("ran"), false)
}

func execKnowsOtherPrompts(w shellWorld) {
	refuses := func(why, typed, shown string) {
		w.t.Helper()
		w.press(typed, "Enter")
		tmuxtest.Eventually(w.t, "the prompt "+shown, func() bool {
			row := w.Tmux("capture-pane", "-p", "-t", "%0", "-S", w.show("#{cursor_y}"))
			return strings.Contains(row, shown) && !strings.Contains(row, "'")
		})
		w.fails(why, "exec", "sh", "touch ran")
		w.press("C-c")
		w.gives("echo free", "free\n", 0)
	}
	if w.status == "$?" {
		// Before any exec, so that tmux-bridge does not yet know the shell's PS2.
		refuses("the rest of a command", "PS2='more$ '\ntouch ran &&", "more$")
	}
	if w.edit != "" {
		refuses("not at a shell prompt", w.edit, "name>")
	}
	equal(w.t, w.exists("ran"), false)
}

func TestExecSuspended(t *testing.T) {
	w := newShellWorld(t, bash)
	r := w.world.start("exec", "sh", `echo wait""ing; read x; yes $'\e[m'"$(printf '\e[m%.0s' {1..332})" | head -n 20000; touch end`)
	w.Await("%0", "waiting")
	memory := func() (kilobytes int) {
		output, _ := exec.Command("ps", "-o", "rss=", "-p", w.show("#{pid}")).Output()
		if _, err := fmt.Sscan(string(output), &kilobytes); err != nil {
			t.Fatal(err)
		}
		return kilobytes
	}
	before := memory()
	_ = r.Process.Signal(syscall.SIGSTOP)
	w.press("Enter")
	tmuxtest.Eventually(t, "the command to end", func() bool { return w.exists("end") })
	if grown := memory() - before; grown > 10_000 {
		t.Errorf("20 MB of output grew the server by %d KB", grown)
	}
	_ = r.Process.Signal(syscall.SIGCONT)
	equal(t, r.result(), result{"waiting\n\n" + strings.Repeat("\n", 20000), "", 0})
}

func TestExecAtAnyPrompt(t *testing.T) {
	w := newShellWorld(t, bash)
	for _, prompt := range []string{`\w\n❯ `, "plain words ", "host: ", "日本語 ", "❯\u00a0", `\[\e7\e[76G日本\e8\]$ `, strings.Repeat("x", 76) + " ", strings.Repeat("y", 100), ""} {
		w.gives("PS1='"+prompt+"'", "", 0)
		w.gives("echo ok", "ok\n", 0)
	}
	// Output that looks like an unfinished command does not make a known prompt suspect.
	w.gives(`PS1='\#> '; echo '$ open ('`, "$ open (\n", 0)
	w.gives("PS1='$ '; set -o vi -o noclobber", "", 0)
	w.gives("echo vi", "vi\n", 0)
	w.press("read -sn1 -p $(echo Key)\\ $\\  x", "Enter")
	w.Await("%0", "Key $")
	w.fails("not at a shell prompt", "exec", "sh", "true")
	w.press("y")
	for range 3 {
		w.fails("was not seen", "exec", "sh", "return 4")
	}
	// The error shows the last 2,000 bytes of output, in whole characters.
	contains(t, w.fails("was not seen", "exec", "sh", "printf '😀%.0s' {1..600}; printf x; return"), "was not seen\n  😀")
	w.fails("pane sh (%0)", "exec", "sh", "exit 3")
}
