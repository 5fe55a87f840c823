package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"testing"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/scripts"
)

func TestOddArgumentsNeverShowGo(t *testing.T) {
	w := newWorld(t)
	_, signatures, err := luamod.Members(&engine.Library{Bundled: scripts.Files})
	if err != nil {
		t.Fatal(err)
	}
	// An odd address must not lead anywhere but to this test's server.
	maps.DeleteFunc(signatures, func(name string, _ luamod.Signature) bool { return name == "bridge.connect" })
	data, _ := json.Marshal(signatures)
	w.write("signatures.json", string(data))
	source, _ := os.ReadFile("testdata/odd_arguments.lua")
	w = w.with("ODD_CALLS="+os.Getenv("ODD_CALLS"), "ODD_SEED="+os.Getenv("ODD_SEED"))
	contains(t, w.ok("test", "--timeout", "5m", w.write("odd_test.lua", string(source))), " passed, 0 failed")
}
