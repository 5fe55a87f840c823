package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"tmux-bridge/engine/luacats"
	"tmux-bridge/scripts"
)

func annotations(t *testing.T) *luacats.API {
	t.Helper()
	api, err := luacats.Load(scripts.Files, "types")
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func nameOf(m *luacats.Member) string {
	if m.Optional && m.Name != "..." {
		return m.Name + "?"
	}
	return m.Name
}

// Tables that are made in Lua are compared with their annotations by a script.
func TestAPIAnnotationsMatchLuaTables(t *testing.T) {
	w, api := newWorld(t), annotations(t)
	names := func(class string) string {
		return `{ "` + strings.Join(slices.Sorted(maps.Keys(api.Members(class))), `", "`) + `" }`
	}
	w.ok("test", w.write("names_test.lua", `
test("names", function()
  local helpers = {}
  for name in pairs(test) do helpers[#helpers + 1] = name end
  table.sort(helpers)
  test.equal(helpers, `+names("test")+`)
  local session = bridge.session()
  for _, name in ipairs(`+names("bridge.Session")+`) do assert(session[name]) end
end)`))
}
