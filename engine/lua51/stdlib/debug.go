package stdlib

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func openDebug(L *lua.LState) {
	lua.OpenDebug(L)
	table := register(L, "debug", functions{
		"getinfo": getInfo, "traceback": traceback,
		// gopher-lua has no hooks. Libraries such as Penlight save and restore them, so both calls must exist.
		"gethook": func(L *lua.LState) int { return lua51.Push(L, lua.LNil, lua.LString(""), lua.LNumber(0)) },
		"sethook": func(*lua.LState) int { return 0 },
	})
	// gopher-lua records the wrong scopes for locals, so these would name the wrong variable.
	table.RawSetString("getlocal", lua.LNil)
	table.RawSetString("setlocal", lua.LNil)
}

func getInfo(L *lua.LState) int {
	fn, line := L.ToFunction(1), -1
	if fn == nil {
		var found bool
		if fn, line, found = lua51.Level(L, checkInt(L, 1)); !found {
			return lua51.Push(L, lua.LNil)
		}
	}
	what, source, first, last := "C", "=[C]", -1, -1
	if fn == nil {
		what, source = "tail", "=(tail call)"
	} else if proto := fn.Proto; proto != nil {
		what, source = "Lua", "@"+proto.SourceName
		first, last = proto.LineDefined, proto.LastLineDefined
		if first == 0 {
			what, last = "main", 0
		}
	}
	info := L.CreateTable(0, 8)
	info.RawSetString("what", lua.LString(what))
	info.RawSetString("source", lua.LString(source))
	info.RawSetString("short_src", lua.LString(source[1:]))
	info.RawSetString("currentline", lua.LNumber(line))
	info.RawSetString("linedefined", lua.LNumber(first))
	info.RawSetString("lastlinedefined", lua.LNumber(last))
	if fn != nil {
		info.RawSetString("func", fn)
		info.RawSetString("nups", lua.LNumber(len(fn.Upvalues)))
	}
	return lua51.Push(L, info)
}

func traceback(L *lua.LState) int {
	const maxLines = 22
	var stack []lua51.Frame
	if co := lua51.CoroutineOf(L.Get(1)); co != nil {
		L.Remove(1)
		if co.Thread != nil {
			stack = lua51.Stack(co.Thread)
		}
	} else {
		stack = lua51.Stack(L)
		stack = stack[min(max(0, optInt(L, 2, 1)-1), len(stack)):]
	}
	var out strings.Builder
	if message, ok := lua51.AsString(L.Get(1)); ok {
		out.WriteString(message + "\n")
	} else if L.GetTop() > 0 {
		return lua51.Push(L, L.Get(1))
	}
	out.WriteString("stack traceback:")
	for _, frame := range stack[:min(len(stack), maxLines)] {
		out.WriteString("\n\t" + frame.Source + ":" + strconv.Itoa(frame.Line))
	}
	if len(stack) > maxLines {
		out.WriteString("\n\t...")
	}
	return lua51.Push(L, lua.LString(out.String()))
}
