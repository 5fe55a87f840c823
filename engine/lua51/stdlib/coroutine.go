package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func openCoroutine(L *lua.LState) {
	register(L, "coroutine", functions{
		"create":  func(L *lua.LState) int { return lua51.Push(L, lua51.NewCoroutine(L, checkFunction(L, 1))) },
		"resume":  resume,
		"running": lua51.Running,
		"status":  func(L *lua.LState) int { return lua51.Push(L, lua.LString(checkCoroutine(L).Status)) },
		"wrap":    wrap,
		"yield":   lua51.Yield,
	})
}

func checkCoroutine(L *lua.LState) *lua51.Coroutine {
	co := lua51.CoroutineOf(L.Get(1))
	if co == nil {
		argError(L, 1, "coroutine expected")
	}
	return co
}

func resume(L *lua.LState) int {
	checkCoroutine(L)
	values, err := lua51.Resume(L, L.ToThread(1), lua51.ValuesFrom(L, 2))
	if err != nil {
		return lua51.Push(L, lua.LFalse, err.Value)
	}
	return lua51.Push(L, lua.LTrue) + lua51.Push(L, values...)
}

func wrap(L *lua.LState) int {
	handle := lua51.NewCoroutine(L, checkFunction(L, 1))
	return lua51.Push(L, L.NewFunction(func(L *lua.LState) int {
		values, err := lua51.Resume(L, handle, lua51.ValuesFrom(L, 1))
		if err != nil {
			if text, ok := lua51.AsString(err.Value); ok {
				err = &lua51.Error{Value: lua.LString(lua51.Where(L, 1) + text), Stack: err.Stack}
			}
			lua51.Rethrow(L, err)
		}
		return lua51.Push(L, values...)
	}))
}
