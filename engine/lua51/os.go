package lua51

import (
	"errors"
	"os"
	"strings"
	"syscall"

	lua "github.com/yuin/gopher-lua"
)

func (in *interpreter) openOS(L *lua.LState) {
	library(L, "os", functions{
		"clock":     osClock,
		"date":      osDate,
		"difftime":  func(L *lua.LState) int { return push(L, lua.LNumber(checkInt(L, 1)-optInt(L, 2, 0))) },
		"execute":   in.execute,
		"exit":      in.exit,
		"getenv":    osGetenv,
		"remove":    func(L *lua.LState) int { return outcome(L, os.Remove(checkString(L, 1)), checkString(L, 1)) },
		"rename":    osRename,
		"setlocale": osSetlocale,
		"time":      osTime,
		"tmpname":   in.tmpname,
	})
}

// outcome returns true, or nil, a message and the error number. path may be empty.
func outcome(L *lua.LState, err error, path string) int {
	if err == nil {
		return push(L, lua.LTrue)
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	return push(L, lua.LNil, lua.LString(explain(err, path)), lua.LNumber(errno))
}

// explain words an error as C does: "path: No such file or directory".
func explain(err error, path string) string {
	text := err.Error()
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		text = strings.ToUpper(errno.Error()[:1]) + errno.Error()[1:]
	}
	if path == "" {
		return text
	}
	return path + ": " + text
}

func osClock(L *lua.LState) int {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	return push(L, lua.LNumber(usage.Utime.Nano()+usage.Stime.Nano())/1e9)
}

func (in *interpreter) exit(L *lua.LState) int {
	code := 0
	if success, ok := L.Get(1).(lua.LBool); !ok {
		code = optInt(L, 1, 0)
	} else if !success {
		code = 1
	}
	in.Exit(L, code)
	return 0
}

func osGetenv(L *lua.LState) int {
	if value, ok := os.LookupEnv(checkString(L, 1)); ok {
		return push(L, lua.LString(value))
	}
	return push(L, lua.LNil)
}

func osRename(L *lua.LState) int {
	from := checkString(L, 1)
	return outcome(L, os.Rename(from, checkString(L, 2)), from)
}

func osSetlocale(L *lua.LState) int {
	if name := optString(L, 1, "C"); name == "C" || name == "POSIX" || name == "" {
		return push(L, lua.LString("C"))
	}
	return push(L, lua.LNil)
}

func (in *interpreter) tmpname(L *lua.LState) int {
	file, err := os.CreateTemp("", "lua_")
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		in.Raise(L, err)
	}
	return push(L, lua.LString(file.Name()))
}
