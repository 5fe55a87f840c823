package repl

import (
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/engine/luacats"
	"tmux-bridge/luamod"
)

// A subject is what an expression stands for: a value, or only its annotated type.
type subject struct {
	value lua.LValue
	typ   string
}

// bridgeClasses returns the annotated class of `bridge` and of each table in it, such as bridge.json.
func bridgeClasses(L *lua.LState, library *engine.Library) map[lua.LValue]string {
	bridge := L.GetGlobal("bridge")
	classes := map[lua.LValue]string{bridge: "bridge"}
	for class := range luamod.UserMembers(library) {
		if field, ok := strings.CutPrefix(class, "bridge."); ok {
			classes[L.GetField(bridge, field)] = class
		}
	}
	return classes
}

// completions is a completer for a chain such as `bridge.pane("a"):re`. It reads tables
// without their metamethods, and takes the rest from the annotations, so no code runs.
func completions(globals *lua.LTable, classes map[lua.LValue]string, api *luacats.API, before string) (word string, names []string) {
	const step = `([A-Za-z_]\w*)((?:\([^()]*\))?(?:\[\d+\])?)([.:])`
	chain := regexp.MustCompile(`(?:` + step + `)*(\w*)$`).FindStringSubmatch(before)
	word, methods := chain[4], chain[3] == ":"
	rest := strings.TrimSuffix(before, chain[0])
	if strings.HasSuffix(rest, ":") || strings.HasSuffix(rest, ".") && !strings.HasSuffix(rest, "..") {
		return word, nil
	}
	s := subject{value: globals}
	for _, part := range regexp.MustCompile(step).FindAllStringSubmatch(chain[0], -1) {
		s = s.members(classes, api, false)[part[1]].after(part[2])
	}
	identifier := regexp.MustCompile(`^[A-Za-z]\w*$`)
	for name := range s.members(classes, api, methods) {
		if strings.HasPrefix(name, word) && identifier.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return word, names
}

// after applies a call, an index or both, as written. A function's type is that of its result.
func (s subject) after(suffix string) subject {
	if table, ok := s.value.(*lua.LTable); ok && strings.HasPrefix(suffix, "[") {
		return subject{value: table.RawGetInt(int(lua.LVAsNumber(lua.LString(strings.Trim(suffix, "[]")))))}
	} else if strings.HasSuffix(suffix, "]") {
		return subject{typ: strings.TrimSuffix(s.typ, "[]")}
	} else if suffix != "" {
		return subject{typ: s.typ}
	}
	return s
}

// members returns what a subject holds by name, or only its methods.
func (s subject) members(classes map[lua.LValue]string, api *luacats.API, methods bool) map[string]subject {
	all := map[string]subject{}
	switch value := s.value.(type) {
	case lua.LString:
		s.typ = "string"
	case *lua.LUserData:
		s.typ = luamod.ClassOf(lua.LVAsString(rawField(value.Metatable, "__metatable")))
	case *lua.LTable:
		s.typ = classes[value]
		for depth := 0; value != nil && depth < 10; depth++ {
			value.ForEach(func(key, value lua.LValue) {
				if _, hidden := all[key.String()]; !hidden && (!methods || value.Type() == lua.LTFunction) {
					all[key.String()] = subject{value: value}
				}
			})
			value, _ = rawField(value.Metatable, "__index").(*lua.LTable)
		}
	}
	for name, m := range api.Members(s.typ) {
		if m.Callable {
			all[name] = subject{typ: m.Result()}
		} else if !methods || m.Type == "" {
			all[name] = subject{typ: m.Type}
		}
	}
	return all
}

func rawField(value lua.LValue, name string) lua.LValue {
	if table, ok := value.(*lua.LTable); ok {
		return table.RawGetString(name)
	}
	return lua.LNil
}
