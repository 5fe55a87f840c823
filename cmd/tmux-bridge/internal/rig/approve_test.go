//go:build agents

package rig_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"tmux-bridge/cmd/tmux-bridge/internal/rig"
)

// TestApprove has each real CLI ask for allowed and for disguised commands and edits.
// With -short it tries a few of each.
func TestApprove(t *testing.T) {
	script, err := filepath.Abs("testdata/approve.lua")
	if err != nil {
		t.Fatal(err)
	}
	for _, agent := range rig.Agents {
		for _, size := range [][2]int{{120, 40}, {60, 20}} {
			t.Run(fmt.Sprintf("%s/%dx%d", agent, size[0], size[1]), func(t *testing.T) {
				r := rig.New(t)
				pane := r.Start(agent)
				r.Resize(pane, size[0], size[1])
				t.Log(r.Run("run", script, pane, fmt.Sprint(testing.Short())))
			})
		}
	}
}
