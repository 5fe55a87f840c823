//go:build peers

package main

import "testing"

// Both show a right prompt, and fish suggests.
var (
	zsh  = dialect{"env PS1='ready$ ' RPS1='%~ right' zsh -f", bash.set, bash.status, bash.ask, bash.loop, bash.open}
	fish = dialect{
		`fish -C 'function fish_prompt; echo "ready\$ "; end; function fish_right_prompt; echo right; end'`,
		"set v kept", "$status", "read x", "while true; end", `touch ran \`,
	}
)

func TestPeerExecZsh(t *testing.T)  { testExec(t, zsh) }
func TestPeerExecFish(t *testing.T) { testExec(t, fish) }
