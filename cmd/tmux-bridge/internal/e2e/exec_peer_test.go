//go:build peers

package e2e

import (
	"os"
	"testing"

	"tmux-bridge/tmux/tmuxtest"
)

// Both show a right prompt, and fish suggests.
var (
	zsh  = dialect{"env PS1='ready$ ' RPS1='%~ 日本' zsh -f", bash.set, bash.status, bash.ask, bash.loop, bash.open, "bindkey -v", "vared -c -p 'name> ' x"}
	fish = dialect{
		// Without that folder, a new fish parses every man page in the background.
		`fish -C 'mkdir -p $__fish_user_data_dir/generated_completions; ` +
			`function fish_prompt; echo "ready\$ "; end; function fish_right_prompt; echo right; end'`,
		"set v kept", "$status", "read x", "while true; end", `touch ran \`, "fish_vi_key_bindings", "read -P 'name> ' x",
	}
)

func TestPeerExecZsh(t *testing.T)  { testExec(t, zsh) }
func TestPeerExecFish(t *testing.T) { testExec(t, fish) }

func TestPeerExecOverSSH(t *testing.T) {
	h := newTwoHosts(t)
	far := shellWorld{&world{Server: h.far, t: t}, bash}
	far.Await(far.Pane("sh", "exec "+bash.start), "ready$")
	exec := func(command string) []string { return onBox("-S", far.Socket, "exec", "sh", command) }
	equal(t, h.run(exec(`seq 5000; printf 'a\tb '; false`)...), result{numbers(5000) + "a\tb ", "", 1})

	r := h.start(exec(`echo wait""ing; read x`)...)
	far.Await("%0", "waiting")
	folder := far.show("#{@bridge-exec}")
	contains(t, folder, "tmux-bridge-")
	_ = r.Process.Kill()
	tmuxtest.Eventually(t, "the pipe and the folder to go", func() bool {
		_, err := os.Stat(folder)
		return err != nil && far.show("#{pane_pipe}") == "0"
	})
	h.fails("not at a shell prompt", exec("true")...)
	far.press("Enter")
	equal(t, h.ok(exec("echo free")...), "free\n")
}
