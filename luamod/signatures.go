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

// Signatures loads every function that declares one, and returns them under names
// such as "pane.read" and "bridge.json.encode".
func Signatures(library *engine.Library) (map[string]Signature, error) {
	e := engine.New(engine.Options{Library: library, Stdout: io.Discard, Stderr: io.Discard})
	m, all := open(e, Options{}), map[string]Signature{}
	return all, e.Run(context.Background(), func(L *lua.LState) {
		for _, n := range namespaces {
			for _, name := range n.names(library) {
				owner := n
				if n == bridgeAPI && slices.Contains(serverAPI.names(library), name) {
					owner = serverAPI
				}
				if fn, ok := m.member(L, owner, name).(*lua.LFunction); ok && fn.IsG && len(fn.Upvalues) == 1 {
					all[n.name+"."+name] = parseSignature(fn.Upvalues[0].Value().String()).names()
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
