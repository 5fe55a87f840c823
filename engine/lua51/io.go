package lua51

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	lua "github.com/yuin/gopher-lua"
)

func (in *interpreter) openIO(L *lua.LState) {
	method := func(fn func(*lua.LState, *file, int) int) lua.LGFunction {
		return func(L *lua.LState) int { return fn(L, checkFile(L, 1), 2) }
	}
	in.fileType = L.SetFuncs(L.CreateTable(0, 9), functions{
		"__tostring": fileToString,
		"close":      method(in.close),
		"flush":      method(flush),
		"lines":      func(L *lua.LState) int { return in.lines(L, checkFile(L, 1), false) },
		"read":       method(in.read),
		"seek":       seek,
		"setvbuf":    method(flush),
		"write":      method(in.writeValues),
	})
	in.fileType.RawSetString("__index", in.fileType)

	input, output := in.handle(&file{source: in.Stdin}), in.handle(&file{host: in.Stdout})
	in.stdin = input.Value.(*file)
	table := library(L, "io", functions{
		"close": func(L *lua.LState) int {
			if L.GetTop() == 0 {
				L.Push(output)
			}
			return in.close(L, checkFile(L, 1), 2)
		},
		"flush": func(L *lua.LState) int { return flush(L, stillOpen(L, output), 1) },
		"input": func(L *lua.LState) int { return in.redirect(L, &input, "r") },
		"lines": func(L *lua.LState) int {
			if L.Get(1) == lua.LNil {
				return in.lines(L, stillOpen(L, input), false)
			}
			return in.lines(L, in.mustOpen(L, "r"), true)
		},
		"open":    in.open,
		"output":  func(L *lua.LState) int { return in.redirect(L, &output, "w") },
		"popen":   in.popen,
		"read":    func(L *lua.LState) int { return in.read(L, stillOpen(L, input), 1) },
		"tmpfile": in.tmpfile,
		"type":    fileKind,
		"write":   func(L *lua.LState) int { return in.writeValues(L, stillOpen(L, output), 1) },
	})
	table.RawSetString("stdin", input)
	table.RawSetString("stdout", output)
	table.RawSetString("stderr", in.handle(&file{host: in.Stderr}))
}

func (in *interpreter) handle(f *file) *lua.LUserData {
	return &lua.LUserData{Value: f, Env: in.fileType, Metatable: in.fileType}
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

func (in *interpreter) openMode(L *lua.LState, path, mode string) (*file, error) {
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
	return in.openFile(L, path, flags)
}

func (in *interpreter) open(L *lua.LState) int {
	path := checkString(L, 1)
	f, err := in.openMode(L, path, optString(L, 2, "r"))
	if err != nil {
		return outcome(L, err, path)
	}
	return push(L, in.handle(f))
}

// mustOpen opens the file that the first argument names, or raises.
func (in *interpreter) mustOpen(L *lua.LState, mode string) *file {
	path := checkString(L, 1)
	f, err := in.openMode(L, path, mode)
	if err != nil {
		argError(L, 1, explain(err, path))
	}
	return f
}

// redirect serves io.input and io.output.
func (in *interpreter) redirect(L *lua.LState, current **lua.LUserData, mode string) int {
	if lua.LVCanConvToString(L.Get(1)) {
		*current = in.handle(in.mustOpen(L, mode))
	} else if L.Get(1) != lua.LNil {
		checkFile(L, 1)
		*current = L.ToUserData(1)
	}
	return push(L, *current)
}

func (in *interpreter) tmpfile(L *lua.LState) int {
	temporary, err := os.CreateTemp("", "lua_")
	if err == nil {
		err = os.Remove(temporary.Name())
	}
	if err != nil {
		return outcome(L, err, "")
	}
	return push(L, in.handle(&file{os: temporary, source: temporary, regular: true}))
}

func (in *interpreter) writeValues(L *lua.LState, f *file, first int) int {
	var data []byte
	for n := first; n <= L.GetTop(); n++ {
		data = append(data, checkString(L, n)...)
	}
	return outcome(L, in.writeFile(L, f, data), "")
}

func (in *interpreter) close(L *lua.LState, f *file, _ int) int {
	if f.os == nil {
		return push(L, lua.LNil, lua.LString("cannot close standard file"))
	}
	return outcome(L, in.closeFile(L, f), "")
}

// flush has nothing to do, since writes are not buffered.
func flush(L *lua.LState, _ *file, _ int) int { return push(L, lua.LTrue) }

func seek(L *lua.LState) int {
	f, name := checkFile(L, 1), optString(L, 2, "cur")
	whence := slices.Index([]string{"set", "cur", "end"}, name)
	if whence < 0 {
		argError(L, 2, "invalid option '"+name+"'")
	}
	position, err := f.seek(int64(optInt(L, 3, 0)), whence)
	if err != nil {
		return outcome(L, err, "")
	}
	return push(L, lua.LNumber(position))
}

func fileKind(L *lua.LState) int {
	switch f := asFile(checkAny(L, 1)); {
	case f == nil:
		return push(L, lua.LNil)
	case f.closed:
		return push(L, lua.LString("closed file"))
	}
	return push(L, lua.LString("file"))
}

func fileToString(L *lua.LState) int {
	if f := asFile(L.Get(1)); f != nil && !f.closed {
		return push(L, lua.LString(fmt.Sprintf("file (%p)", f)))
	}
	return push(L, lua.LString("file (closed)"))
}
