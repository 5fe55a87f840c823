package lua51

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func openDebug(L *lua.LState) {
	lua.OpenDebug(L)
	table := library(L, "debug", functions{"getinfo": getInfo, "traceback": traceback})
	// gopher-lua records the wrong scopes for locals, so these would name the wrong variable.
	table.RawSetString("getlocal", lua.LNil)
	table.RawSetString("setlocal", lua.LNil)
}

func getInfo(L *lua.LState) int {
	a := activation{debug: &lua.Debug{CurrentLine: -1}}
	if a.fn = L.ToFunction(1); a.fn == nil {
		var found bool
		if a, found = activationAt(L, checkInt(L, 1)); !found {
			return push(L, lua.LNil)
		}
	}
	what, source, line, first, last := "C", "=[C]", -1, -1, -1
	if a.fn == nil {
		what, source = "tail", "=(tail call)"
	} else if proto := a.fn.Proto; proto != nil {
		what, source = "Lua", "@"+proto.SourceName
		line, first, last = a.debug.CurrentLine, proto.LineDefined, proto.LastLineDefined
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
	if a.fn != nil {
		info.RawSetString("func", a.fn)
		info.RawSetString("nups", lua.LNumber(len(a.fn.Upvalues)))
	}
	return push(L, info)
}

func traceback(L *lua.LState) int {
	const maxLines = 22
	var stack []Frame
	if handle := L.ToThread(1); handle != nil {
		L.Remove(1)
		if co := coroutineOf(handle); co != nil && co.thread != nil {
			stack = Stack(co.thread)
		}
	} else {
		stack = Stack(L)
		stack = stack[min(max(0, optInt(L, 2, 1)-1), len(stack)):]
	}
	var out strings.Builder
	if message, ok := asString(L.Get(1)); ok {
		out.WriteString(message + "\n")
	} else if L.GetTop() > 0 {
		return push(L, L.Get(1))
	}
	out.WriteString("stack traceback:")
	for _, frame := range stack[:min(len(stack), maxLines)] {
		out.WriteString("\n\t" + frame.Source + ":" + strconv.Itoa(frame.Line))
	}
	if len(stack) > maxLines {
		out.WriteString("\n\t...")
	}
	return push(L, lua.LString(out.String()))
}
