package luamod

import "testing"

func TestArgumentsAreCheckedAgainstTheSignature(t *testing.T) {
	t.Parallel()
	prints(t, nil, `
		local f = bridge.define("f(name: string, n: count?, {timeout: seconds})", function(name, n, options)
			print(type(name), n, options.timeout)
		end)
		f(7)
		f("a", { timeout = 0 })
		f("a", 2, nil, nil)
		print(failure(f))
		print(failure(f, "a", 1.5))
		print(failure(f, "a", 1, "soon"))
		print(failure(f, "a", { timeout = -1 }))
		print(select(2, pcall(f, "a", { timeuot = 1 })).hint:match("timeout"))
		print(failure(function() f("a", 1, {}, true) end))`,
		"string\tnil\tnil",
		"string\tnil\t0",
		"string\t2\tnil",
		"argument: f: 'name' must be a string, not nil",
		"argument: f: 'n' must be a whole number above 0, not 1.5",
		"argument: f: the options must be a table, not a string",
		"argument: f: option 'timeout' must be a number of seconds, not -1",
		"timeout",
		"argument: f: true is one argument too many")
}

func TestObjectsRefuseMisuse(t *testing.T) {
	t.Parallel()
	prints(t, nil, `
		local screen = bridge.screen("a")
		print(failure(screen.spans, 1))
		print(failure(function() screen.width = 1 end))
		print(failure(function() return screen.widht end))
		print(getmetatable(screen))`,
		"argument: screen:spans: call it with a colon, on a screen",
		"argument: the fields of a screen cannot be set",
		"argument: screen has no 'widht'",
		"screen")
}
