package luamod

import (
	"context"
	"io"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
)

// A Signature names what a function takes. An optional parameter ends in "?", the
// one that takes the rest is "...", and self is left out.
type Signature struct{ Parameters, Options []string }

// Members loads the whole API. It returns the members of each table ("bridge", "bridge.json") and
// type ("pane"), and the signatures of those that declare one, under names such as "pane.read".
func Members(library *engine.Library) (names map[string][]string, signatures map[string]Signature, err error) {
	e := engine.New(engine.Options{Library: library, Stdout: io.Discard, Stderr: io.Discard})
	m := open(e, Options{})
	names, signatures = map[string][]string{}, map[string]Signature{}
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

func (s signature) names() (names Signature) {
	for _, p := range s.parameters {
		switch {
		case p.rest:
			names.Parameters = append(names.Parameters, "...")
		case p.optional:
			names.Parameters = append(names.Parameters, p.name+"?")
		case p.name != "self":
			names.Parameters = append(names.Parameters, p.name)
		}
	}
	for _, p := range s.options {
		names.Options = append(names.Options, p.name)
	}
	return names
}
