package luamod

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/engine/luacats"
	"tmux-bridge/scripts"
)

// A parameterNames names what a function takes. An optional parameter ends in "?", the
// one that takes the rest is "...", and self is left out.
type parameterNames struct{ Parameters, Options []string }

// loadAPI loads the whole API. It returns the members of each table ("bridge", "bridge.json") and
// type ("pane"), and the signatures of those that declare one, under names such as "pane.read".
func loadAPI(library *engine.Library) (names map[string][]string, signatures map[string]parameterNames, err error) {
	e := engine.New(engine.Options{Library: library, Stdout: io.Discard, Stderr: io.Discard})
	m := open(e, Options{})
	names, signatures = map[string][]string{}, map[string]parameterNames{}
	return names, signatures, e.Run(context.Background(), func(L *lua.LState) {
		for _, n := range namespaces {
			names[n.name] = m.names(L, n)
			for _, name := range names[n.name] {
				owner := n
				if n == bridgeAPI && slices.Contains(m.names(L, serverAPI), name) {
					owner = serverAPI
				}
				if fn, ok := m.member(L, owner, name).(*lua.LFunction); ok && fn.IsG && len(fn.Upvalues) == 1 {
					signatures[n.name+"."+name] = parseSignature(fn.Upvalues[0].Value().String()).names()
				}
			}
		}
	})
}

func (s signature) names() (names parameterNames) {
	names.Parameters = s.parameterNames()
	for _, p := range s.options {
		names.Options = append(names.Options, p.name)
	}
	return names
}

func TestAPIAnnotationsMatchWhatIsRegistered(t *testing.T) {
	api, err := luacats.Load(scripts.Files, "types")
	if err != nil {
		t.Fatal(err)
	}
	registered, signatures, err := loadAPI(&engine.Library{Bundled: scripts.Files})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(signatures["pane.type"], signatures["bridge.panes"]); got != "{[text] [enter]} {[selector?] [lenient]}" {
		t.Fatal(got)
	}
	for namespace, names := range registered {
		members := api.Members(ClassOf(namespace))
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

func annotated(api *luacats.API, f *luacats.Member, hasOptions bool) (s parameterNames) {
	for _, p := range f.Params {
		name := p.Name
		if p.Optional && name != "..." {
			name += "?"
		}
		if s.Parameters = append(s.Parameters, name); hasOptions {
			s.Options = slices.Sorted(maps.Keys(api.Members(p.Type)))
		}
	}
	return s
}
