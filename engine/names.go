package engine

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lint"
	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/compiler"
	"tmux-bridge/engine/luacats"
)

// API returns the bundled annotations, with the globals as they are now and the
// tables of the standard library.
func (e *Engine) API() *luacats.API {
	api, _ := luacats.Load(e.Library.Bundled, "types") // Embedded files can always be read.
	for _, scope := range []*lua.LTable{e.L.G.Global, e.Globals} {
		scope.ForEach(func(key, value lua.LValue) {
			global := &luacats.Member{Name: key.String()}
			standard := slices.Contains([]string{"string", "table", "math", "os", "io", "coroutine", "debug"}, global.Name)
			if table, ok := value.(*lua.LTable); ok && standard {
				global.Type = lint.Library + global.Name
				table.ForEach(func(name, _ lua.LValue) { api.Add(global.Type, &luacats.Member{Name: name.String()}) })
			} else if api.Classes[global.Name] != nil || global.Name == lint.Globals {
				global.Type = global.Name
			}
			api.Add(lint.Globals, global)
		})
	}
	api.Classes["string"] = &luacats.Class{Alias: lint.Library + "string"}
	return api
}

// misspelling returns a hint for an error about a nil value, if the name in it is
// unknown and is close to a known one.
func (e *Engine) misspelling(message string, at lua51.Frame) string {
	if !strings.HasSuffix(message, "' (a nil value)") {
		return ""
	}
	source := e.Library.source(at.Source)
	chunk, err := compiler.Parse(source, at.Source)
	if err != nil { // It was an expression.
		chunk, _ = compiler.Parse(append([]byte("return "), source...), at.Source)
	}
	for _, problem := range lint.Check(chunk, e.API()) {
		if problem.Line == at.Line && strings.HasSuffix(message, fmt.Sprintf("'%s' (a nil value)", problem.Name)) {
			return Suggest(problem.Name, problem.Known)
		}
	}
	return ""
}
