// Package e2e tests the built tmux-bridge from the outside, against real tmux servers.
package e2e
