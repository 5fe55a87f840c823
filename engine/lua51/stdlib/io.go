package stdlib

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func (lib *Library) openIO(L *lua.LState) {
	method := func(fn func(*lua.LState, *file, int) int) lua.LGFunction {
		return func(L *lua.LState) int { return fn(L, checkFile(L, 1), 2) }
	}
	lib.fileType = L.SetFuncs(L.CreateTable(0, 9), functions{
		"__tostring": fileToString,
		"close":      method(lib.close),
		"flush":      method(flush),
		"lines":      func(L *lua.LState) int { return lib.lines(L, checkFile(L, 1), false) },
		"read":       method(lib.read),
		"seek":       seek,
		"setvbuf":    method(flush),
		"write":      method(lib.writeValues),
	})
	lib.fileType.RawSetString("__index", lib.fileType)

	input, output := lib.handle(&file{source: lib.Stdin}), lib.handle(&file{host: lib.Stdout})
	lib.stdin = input.Value.(*file)
	table := register(L, "io", functions{
		"close": func(L *lua.LState) int {
			if L.GetTop() == 0 {
				L.Push(output)
			}
			return lib.close(L, checkFile(L, 1), 2)
		},
		"flush": func(L *lua.LState) int { return flush(L, stillOpen(L, output), 1) },
		"input": func(L *lua.LState) int { return lib.redirect(L, &input, "r") },
		"lines": func(L *lua.LState) int {
			if L.Get(1) == lua.LNil {
				return lib.lines(L, stillOpen(L, input), false)
			}
			return lib.lines(L, lib.mustOpen(L, "r"), true)
		},
		"open":    lib.open,
		"output":  func(L *lua.LState) int { return lib.redirect(L, &output, "w") },
		"popen":   lib.popen,
		"read":    func(L *lua.LState) int { return lib.read(L, stillOpen(L, input), 1) },
		"tmpfile": lib.tmpfile,
		"type":    fileKind,
		"write":   func(L *lua.LState) int { return lib.writeValues(L, stillOpen(L, output), 1) },
	})
	table.RawSetString("stdin", input)
	table.RawSetString("stdout", output)
	table.RawSetString("stderr", lib.handle(&file{host: lib.Stderr}))
}

func (lib *Library) handle(f *file) *lua.LUserData {
	return &lua.LUserData{Value: f, Env: lib.fileType, Metatable: lib.fileType}
}

func asFile(value lua.LValue) *file {
	if data, ok := value.(*lua.LUserData); ok {
		f, _ := data.Value.(*file)
		return f
	}
	return nil
}

func checkFile(L *lua.LState, n int) *file {
	if asFile(L.Get(n)) == nil {
		typeError(L, n, "FILE*")
	}
	return stillOpen(L, L.Get(n))
}

func stillOpen(L *lua.LState, handle lua.LValue) *file {
	f := asFile(handle)
	if f.closed {
		L.RaiseError("attempt to use a closed file")
	}
	return f
}

func (lib *Library) openMode(L *lua.LState, path, mode string) (*file, error) {
	var flags int
	switch strings.TrimRight(mode, "+bt") {
	case "r":
	case "w":
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	case "a":
		flags = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	default:
		return nil, syscall.EINVAL
	}
	if strings.Contains(mode, "+") {
		flags = flags&^os.O_WRONLY | os.O_RDWR
	}
	return lib.openFile(L, path, flags)
}

func (lib *Library) open(L *lua.LState) int {
	path := checkString(L, 1)
	f, err := lib.openMode(L, path, optString(L, 2, "r"))
	if err != nil {
		return pushResult(L, err, path)
	}
	return lua51.Push(L, lib.handle(f))
}

// mustOpen opens the file that the first argument names, or raises.
func (lib *Library) mustOpen(L *lua.LState, mode string) *file {
	path := checkString(L, 1)
	f, err := lib.openMode(L, path, mode)
	if err != nil {
		argError(L, 1, errorText(err, path))
	}
	return f
}

// redirect serves io.input and io.output.
func (lib *Library) redirect(L *lua.LState, current **lua.LUserData, mode string) int {
	if lua.LVCanConvToString(L.Get(1)) {
		*current = lib.handle(lib.mustOpen(L, mode))
	} else if L.Get(1) != lua.LNil {
		checkFile(L, 1)
		*current = L.ToUserData(1)
	}
	return lua51.Push(L, *current)
}

func (lib *Library) tmpfile(L *lua.LState) int {
	temporary, err := os.CreateTemp("", "lua_")
	if err == nil {
		err = os.Remove(temporary.Name())
	}
	if err != nil {
		return pushResult(L, err, "")
	}
	return lua51.Push(L, lib.handle(&file{os: temporary, source: temporary, regular: true}))
}

func (lib *Library) writeValues(L *lua.LState, f *file, first int) int {
	var data []byte
	for n := first; n <= L.GetTop(); n++ {
		data = append(data, checkString(L, n)...)
	}
	return pushResult(L, lib.writeFile(L, f, data), "")
}

func (lib *Library) close(L *lua.LState, f *file, _ int) int {
	if f.os == nil {
		return lua51.Push(L, lua.LNil, lua.LString("cannot close standard file"))
	}
	return pushResult(L, lib.closeFile(L, f), "")
}

// flush has nothing to do, since writes are not buffered.
func flush(L *lua.LState, _ *file, _ int) int { return lua51.Push(L, lua.LTrue) }

func seek(L *lua.LState) int {
	f, name := checkFile(L, 1), optString(L, 2, "cur")
	whence := slices.Index([]string{"set", "cur", "end"}, name)
	if whence < 0 {
		argError(L, 2, "invalid option '"+name+"'")
	}
	position, err := f.seek(int64(optInt(L, 3, 0)), whence)
	if err != nil {
		return pushResult(L, err, "")
	}
	return lua51.Push(L, lua.LNumber(position))
}

func fileKind(L *lua.LState) int {
	switch f := asFile(checkAny(L, 1)); {
	case f == nil:
		return lua51.Push(L, lua.LNil)
	case f.closed:
		return lua51.Push(L, lua.LString("closed file"))
	}
	return lua51.Push(L, lua.LString("file"))
}

func fileToString(L *lua.LState) int {
	if f := asFile(L.Get(1)); f != nil && !f.closed {
		return lua51.Push(L, lua.LString(fmt.Sprintf("file (%p)", f)))
	}
	return lua51.Push(L, lua.LString("file (closed)"))
}
