package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tmux-bridge/cmd/tmux-bridge/internal/cli"
	"tmux-bridge/engine"
	"tmux-bridge/engine/luacats"
	"tmux-bridge/luamod"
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

func TestAPIAnnotationsMatchWhatIsRegistered(t *testing.T) {
	api, library := annotations(t), &engine.Library{Bundled: scripts.Files}
	registered, signatures, err := luamod.Members(library)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(signatures["pane.type"], signatures["bridge.panes"]), "{[text] [enter]} {[selector?] [lenient]}")
	for namespace, names := range registered {
		members := api.Members(cli.ClassOf(namespace))
		for _, name := range names {
			member := members[name]
			delete(members, name)
			if member == nil {
				t.Errorf("%s.%s has no annotation in scripts/types", namespace, name)
			} else if want, ok := signatures[namespace+"."+name]; ok {
				if want.Options != nil {
					want.Parameters = append(want.Parameters, "options?")
				}
				slices.Sort(want.Options)
				if got := annotated(api, member, want.Options != nil); fmt.Sprint(got) != fmt.Sprint(want) || !member.Callable {
					t.Errorf("%s.%s takes %v, but is annotated with %v", namespace, name, want, got)
				}
			}
		}
		for name := range members {
			t.Errorf("%s.%s is annotated, but does not exist", namespace, name)
		}
	}
}

func annotated(api *luacats.API, f *luacats.Member, hasOptions bool) (s luamod.Signature) {
	for _, p := range f.Params {
		if s.Parameters = append(s.Parameters, nameOf(p)); hasOptions {
			s.Options = slices.Sorted(maps.Keys(api.Members(p.Type)))
		}
	}
	return s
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
