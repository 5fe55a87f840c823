package host

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Each tree is as ps prints it: pid, parent, group, foreground group, terminal, command line.
// The pane's process is 10. A terminal is raw unless its name starts with "cooked".
func TestForegroundThroughWrappers(t *testing.T) {
	const shell = "10 1 10 20 a -bash\n"
	for _, c := range []struct{ name, tree, want string }{
		{"no wrapper", shell + "20 10 20 20 a claude", "20"},
		{"script", shell + "20 10 20 20 a script -qc claude /dev/null\n30 20 30 30 b claude", "30 on b"},
		{"a job in script's shell", shell + `20 10 20 20 a /usr/bin/script
			30 20 30 50 b bash -i
			40 30 40 50 b sleep 9
			50 30 50 50 b node codex
			51 50 50 50 b codex`, "50 51 on b"},
		{"sudo and its monitor", shell + "20 10 20 20 a sudo -i\n30 20 30 40 b sudo -i\n40 30 40 40 b -bash", "40 on b"},
		{"sudo without a terminal", shell + "20 10 20 20 a sudo claude\n21 20 20 20 a claude", "20 21"},
		{"script under such a sudo", shell + "20 10 20 20 a sudo script\n21 20 20 20 a script\n30 21 30 30 b sh", "30 on b"},
		{"started by sh -c", "10 1 10 10 a sh -c script;true\n11 10 10 10 a script\n30 11 30 30 b zsh", "30 on b"},
		{"nested", `10 1 10 10 a zsh (kiro-cli-term)
			20 10 20 30 b /bin/zsh --login
			30 20 30 30 b script
			40 30 40 40 c claude`, "40 on b c"},
		{"with helpers", shell + `20 10 20 20 a python3 /usr/bin/asciinema rec
			21 20 20 20 a python3 -c multiprocessing
			22 20 22 -1 ?? updater
			30 20 30 30 b fish`, "30 on b"},
		{"a wrapped agent's tool", shell + "20 10 20 20 a script\n30 20 30 30 b node gemini\n40 30 40 40 c bash", "30 on b"},
		{"an inner job that has gone", shell + "20 10 20 20 a script\n30 20 30 99 b bash", "on b"},

		{"an agent's shell", shell + "20 10 20 20 a node gemini\n30 20 30 30 b bash", "20"},
		{"an agent's agent", shell + "20 10 20 20 a codex\n30 20 30 30 b claude", "20"},
		{"an agent's script", shell + "20 10 20 20 a claude\n21 20 20 20 a script\n30 21 30 30 b bash", "20 21"},
		{"an agent's shell under sudo", shell + "20 10 20 20 a sudo codex\n21 20 20 20 a codex\n30 21 30 30 b bash", "20 21"},
		{"an editor's terminal", shell + "20 10 20 20 a vim script\n30 20 30 30 b bash", "20"},
		{"a pipeline into it", shell + "20 10 20 20 a cat\n21 10 20 20 a script\n30 21 30 30 b bash", "20 21"},
		{"a pipeline out of it", shell + "20 10 20 20 a script\n21 10 20 20 a less\n30 20 30 30 b bash", "20 21"},
		{"a pipeline from a shell", shell + "20 10 20 20 a sh x\n21 10 20 20 a script\n30 21 30 30 b bash", "20 21"},
		{"beside an agent", "10 1 10 10 a sh x\n11 10 10 10 a script\n12 10 10 10 a claude\n30 11 30 30 b bash", "10 11 12"},
		{"in the background", "10 1 10 10 a bash\n20 10 20 10 a script\n30 20 30 30 b claude", "10"},
		{"input redirected", "10 1 10 10 cooked script\n30 10 30 30 b claude", "10"},
		{"two terminals", shell + "20 10 20 20 a script\n30 20 30 30 b bash\n40 20 40 40 c bash", "20"},
		{"su -c, which drops the terminal", shell + "20 10 20 20 a su -c cat\n30 20 30 -1 ? cat", "20"},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := newListedTable(func(terminal Terminal) *Mode { return &Mode{signals: terminal.Path == "/dev/cooked"} }, strconv.Itoa)
			table.addPS(c.tree)
			job := foreground(table, 1, []int{10})[10]
			var got []string
			for _, process := range job.Processes {
				got = append(got, fmt.Sprint(process.PID))
			}
			if len(job.Inner) > 0 {
				got = append(got, "on")
			}
			for _, terminal := range job.Inner {
				got = append(got, strings.TrimPrefix(terminal.Path, "/dev/"))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWrapperNames(t *testing.T) {
	for want, lines := range map[bool][]string{
		true: {
			"/usr/bin/script|-q", "sudo", "su|-P", "bash (figterm)", "/home/a/.local/bin/zsh (kiro-cli-term)", "fish|(qterm)",
			"asciinema|rec|x.cast", "/usr/bin/python3|-s|/usr/bin/pipenv|shell", "Python|-m|poetry|shell",
		},
		false: {
			"", "scriptreplay", "vim|script", "zsh (other)", "bash|(sudo)", "asciinema|play", "poetry|run|pytest", "pipenv",
			"python3", "python3|script", "ssh|box", "docker|exec", "rlwrap|sh", "tmux", "screen", "expect",
		},
	} {
		for _, line := range lines {
			if isWrapper(strings.Split(line, "|")) != want {
				t.Errorf("%q: want %v", line, want)
			}
		}
	}
}

func TestLinuxTerminalNumbers(t *testing.T) {
	for device, want := range map[int]string{0: "", 4<<8 | 1: "", 136<<8 | 7: "/dev/pts/7", 1<<20 | 136<<8 | 44: "/dev/pts/300"} {
		if got := linuxStatus(fmt.Sprintf("9 (a) b) S 1 9 9 %d 9 0", device)).tty; got != want {
			t.Errorf("%#x: got %q, want %q", device, got, want)
		}
	}
}

func TestChildrenOfOtherThreadsAreFound(t *testing.T) {
	// Each is started on a thread of its own, so at most one belongs to the main thread.
	for range 2 {
		child, started := exec.CommandContext(t.Context(), "sleep", "60"), make(chan error)
		go func() {
			runtime.LockOSThread()
			if started <- child.Start(); child.Process != nil {
				_ = child.Wait()
			}
		}()
		if err := <-started; err != nil {
			t.Fatal(err)
		}
		if got := localTable().childrenOfAllThreads(os.Getpid()); !slices.Contains(got, child.Process.Pid) {
			t.Errorf("%d is not in %v", child.Process.Pid, got)
		}
	}
}
