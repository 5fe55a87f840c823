package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"testing"

	"tmux-bridge/luamod"
)

type signature struct{ Parameters, Options []string }

func TestOddArgumentsNeverShowGo(t *testing.T) {
	w := newWorld(t)
	api, signatures := annotations(t), map[string]signature{}
	for _, owner := range []string{"bridge", "bridge.json", "bridge.re", "bridge.text", "bridge.fs", "pane", "server", "screen", "task", "channel"} {
		for name, member := range api.Members(luamod.ClassOf(owner)) {
			var s signature
			for _, p := range member.Params {
				if options := api.Members(p.Type); p.Name == "options" && options != nil {
					s.Options = slices.Sorted(maps.Keys(options))
				} else {
					s.Parameters = append(s.Parameters, p.Name)
				}
			}
			// An odd address must not lead anywhere but to this test's server.
			if member.Callable && name != "connect" {
				signatures[owner+"."+name] = s
			}
		}
	}
	equal(t, len(signatures) > 120, true)
	data, _ := json.Marshal(signatures)
	w.write("signatures.json", string(data))
	source, _ := os.ReadFile("tests/odd_arguments_test.lua")
	w = w.with("ODD_CALLS="+os.Getenv("ODD_CALLS"), "ODD_SEED="+os.Getenv("ODD_SEED"))
	contains(t, w.ok("test", "--timeout", "5m", w.write("odd_test.lua", string(source))), " passed, 0 failed")
}
