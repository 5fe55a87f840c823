package stdlib

import (
	"errors"
	"os"
	"strings"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func (lib *Library) openOS(L *lua.LState) {
	register(L, "os", functions{
		"clock":     osClock,
		"date":      osDate,
		"difftime":  func(L *lua.LState) int { return lua51.Push(L, lua.LNumber(checkInt(L, 1)-optInt(L, 2, 0))) },
		"execute":   lib.execute,
		"exit":      lib.exit,
		"getenv":    osGetenv,
		"remove":    func(L *lua.LState) int { return pushResult(L, os.Remove(checkString(L, 1)), checkString(L, 1)) },
		"rename":    osRename,
		"setlocale": osSetlocale,
		"time":      osTime,
		"tmpname":   lib.tmpname,
	})
}

// pushResult returns true, or nil, a message and the error number. path may be empty.
func pushResult(L *lua.LState, err error, path string) int {
	if err == nil {
		return lua51.Push(L, lua.LTrue)
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	return lua51.Push(L, lua.LNil, lua.LString(errorText(err, path)), lua.LNumber(errno))
}

// errorText formats an error as C does: "path: No such file or directory".
func errorText(err error, path string) string {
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
	return lua51.Push(L, lua.LNumber(usage.Utime.Nano()+usage.Stime.Nano())/1e9)
}

func (lib *Library) exit(L *lua.LState) int {
	code := 0
	if success, ok := L.Get(1).(lua.LBool); !ok {
		code = optInt(L, 1, 0)
	} else if !success {
		code = 1
	}
	lib.Exit(L, code)
	return 0
}

func osGetenv(L *lua.LState) int {
	if value, ok := os.LookupEnv(checkString(L, 1)); ok {
		return lua51.Push(L, lua.LString(value))
	}
	return lua51.Push(L, lua.LNil)
}

func osRename(L *lua.LState) int {
	from := checkString(L, 1)
	return pushResult(L, os.Rename(from, checkString(L, 2)), from)
}

func osSetlocale(L *lua.LState) int {
	if name := optString(L, 1, "C"); name == "C" || name == "POSIX" || name == "" {
		return lua51.Push(L, lua.LString("C"))
	}
	return lua51.Push(L, lua.LNil)
}

func (lib *Library) tmpname(L *lua.LState) int {
	file, err := os.CreateTemp("", "lua_")
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		lib.Raise(L, err)
	}
	return lua51.Push(L, lua.LString(file.Name()))
}
