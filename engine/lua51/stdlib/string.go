package stdlib

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func openString(L *lua.LState) {
	patterns := patternCache{}
	methods := register(L, "string", functions{
		"byte":    stringByte,
		"char":    stringChar,
		"find":    patterns.find,
		"format":  format,
		"gmatch":  patterns.gmatch,
		"gsub":    patterns.gsub,
		"len":     func(L *lua.LState) int { return lua51.Push(L, lua.LNumber(len(checkString(L, 1)))) },
		"lower":   func(L *lua.LState) int { return changeCase(L, 'A', 'Z') },
		"match":   patterns.match,
		"rep":     stringRep,
		"reverse": stringReverse,
		"sub":     stringSub,
		"upper":   func(L *lua.LState) int { return changeCase(L, 'a', 'z') },
	})
	L.GetMetatable(lua.LString("")).(*lua.LTable).RawSetString("__index", methods)
}

// position turns an index that may count from the end into one that counts from 1.
func position(i int, text string) int {
	if i < 0 {
		return max(0, i+len(text)+1)
	}
	return i
}

func substring(text string, first, last int) string {
	first, last = max(1, position(first, text)), min(len(text), position(last, text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func stringSub(L *lua.LState) int {
	return lua51.Push(L, lua.LString(substring(checkString(L, 1), checkInt(L, 2), optInt(L, 3, -1))))
}

func stringByte(L *lua.LState) int {
	text, first := checkString(L, 1), optInt(L, 2, 1)
	text = substring(text, first, optInt(L, 3, first))
	if len(text) > lua51.MaxValues {
		L.RaiseError("string slice too long")
	}
	lua51.Reserve(L, len(text))
	for i := range len(text) {
		L.Push(lua.LNumber(text[i]))
	}
	return len(text)
}

func stringChar(L *lua.LState) int {
	text := make([]byte, L.GetTop())
	for i := range text {
		c := checkInt(L, i+1)
		if c < 0 || c > 255 {
			argError(L, i+1, "invalid value")
		}
		text[i] = byte(c)
	}
	return lua51.Push(L, lua.LString(text))
}

// changeCase changes ASCII letters only, so that other bytes and the length stay as they are.
func changeCase(L *lua.LState, first, last byte) int {
	text := []byte(checkString(L, 1))
	for i, c := range text {
		if first <= c && c <= last {
			text[i] ^= 0x20
		}
	}
	return lua51.Push(L, lua.LString(text))
}

func stringRep(L *lua.LState) int {
	text, n := checkString(L, 1), max(0, checkInt(L, 2))
	if text != "" && n > lua51.MaxString/len(text) {
		lua51.CheckSize(L, lua51.MaxString+1)
	}
	return lua51.Push(L, lua.LString(strings.Repeat(text, n)))
}

func stringReverse(L *lua.LState) int {
	text := []byte(checkString(L, 1))
	slices.Reverse(text)
	return lua51.Push(L, lua.LString(text))
}
