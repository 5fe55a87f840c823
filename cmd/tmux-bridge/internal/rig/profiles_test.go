//go:build agents

package rig_test

import (
	"path/filepath"
	"testing"

	"tmux-bridge/cmd/tmux-bridge/internal/rig"
)

// TestProfiles checks each profile's states, turns and pending calls against the real CLI.
func TestProfiles(t *testing.T) {
	script, err := filepath.Abs("testdata/profile.lua")
	if err != nil {
		t.Fatal(err)
	}
	for _, agent := range rig.Agents {
		t.Run(agent, func(t *testing.T) {
			r := rig.New(t)
			r.Run("run", script, r.Start(agent), agent)
			if len(r.Requests()) == 0 {
				t.Error("the mock model saw no request")
			}
		})
	}
}
