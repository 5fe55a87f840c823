//go:build peers

package e2e

import "testing"

func TestPeerCompletionInZsh(t *testing.T) {
	testCompletion(t, "zsh -f", "autoload -U compinit; compinit -u; source <(tmux-bridge completion zsh)")
}

func TestPeerCompletionInZshAsInstalled(t *testing.T) {
	testCompletion(t, "zsh -f", "mkdir f; tmux-bridge completion zsh >f/_tmux-bridge; fpath=(~/f $fpath); autoload -U compinit; compinit -u")
}

func TestPeerCompletionInFish(t *testing.T) {
	testCompletion(t, "fish --no-config", "tmux-bridge completion fish | source")
}
