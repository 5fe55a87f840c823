package stdlib

import (
	"bytes"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// read serves file:read, whose formats start at the given argument.
func (lib *Library) read(L *lua.LState, f *file, first int) int {
	if L.GetTop() < first {
		L.Push(lua.LString("*l"))
	}
	last := L.GetTop()
	for n := first; n <= last; n++ {
		value, err := lib.readFormat(L, f, n)
		if err != nil {
			return pushResult(L, err, "")
		}
		if L.Push(value); value == lua.LNil {
			break
		}
	}
	return L.GetTop() - last
}

func (lib *Library) readFormat(L *lua.LState, f *file, n int) (lua.LValue, error) {
	if L.Get(n).Type() == lua.LTNumber {
		return lib.readCount(L, f, max(0, checkInt(L, n)))
	}
	switch format := strings.TrimPrefix(checkString(L, n), "*"); {
	case strings.HasPrefix(format, "a"):
		return lib.readAll(L, f)
	case strings.HasPrefix(format, "l"):
		return lib.readLine(L, f)
	case strings.HasPrefix(format, "n"):
		return lib.readNumber(L, f)
	}
	argError(L, n, "invalid format")
	return nil, nil
}

func (lib *Library) readAll(L *lua.LState, f *file) (lua.LString, error) {
	all, err := lib.peekUntil(L, f, func([]byte, int) int { return -1 })
	return f.take(len(all)), err
}

func (lib *Library) readLine(L *lua.LState, f *file) (lua.LValue, error) {
	line, err := lib.peekUntil(L, f, func(data []byte, seen int) int {
		if i := bytes.IndexByte(data[seen:], '\n'); i >= 0 {
			return seen + i + 1
		}
		return -1
	})
	if len(line) == 0 {
		return lua.LNil, err
	}
	return lua.LString(strings.TrimSuffix(string(f.take(len(line))), "\n")), nil
}

func (lib *Library) readCount(L *lua.LState, f *file, count int) (lua.LValue, error) {
	want := max(count, 1) // a count of 0 asks whether anything is left
	piece, err := lib.peekUntil(L, f, func(data []byte, _ int) int {
		if len(data) >= want {
			return want
		}
		return -1
	})
	if len(piece) == 0 {
		return lua.LNil, err
	}
	return f.take(min(count, len(piece))), nil
}

func (lib *Library) readNumber(L *lua.LState, f *file) (lua.LValue, error) {
	const longestNumber = 200
	piece, err := lib.peekUntil(L, f, func(data []byte, _ int) int {
		if rest := bytes.TrimLeft(bytes.TrimLeft(data, lua51.WhiteSpace), "+-.0123456789abcdefABCDEFxX"); len(rest) > 0 {
			return len(data) - len(rest)
		}
		return -1
	})
	spaces := len(piece) - len(bytes.TrimLeft(piece, lua51.WhiteSpace))
	for end := min(len(piece), spaces+longestNumber); end > spaces; end-- {
		if n, ok := lua51.ParseNumber(string(piece[spaces:end])); ok {
			f.take(end)
			return lua.LNumber(n), nil
		}
	}
	f.take(spaces)
	return lua.LNil, err
}

// lines returns an iterator over the lines of f, which closes f at the end if it owns it.
func (lib *Library) lines(L *lua.LState, f *file, owned bool) int {
	return lua51.Push(L, L.NewFunction(func(L *lua.LState) int {
		if f.closed {
			L.RaiseError("file is already closed")
		}
		line, err := lib.readLine(L, f)
		if line == lua.LNil && err == nil && owned {
			err = lib.closeFile(L, f)
		}
		if err != nil {
			L.RaiseError("%s", errorText(err, ""))
		}
		return lua51.Push(L, line)
	}))
}
