package luamod

import (
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/text/unicode/norm"
)

// asciiOf returns the ASCII characters of a text without its spaces, and counts the others.
// Accents are split off first, since agents may compose or drop them.
func asciiOf(text string) (ascii []byte, others int) {
	for _, r := range norm.NFD.String(text) {
		switch {
		case unicode.IsSpace(r):
		case r < utf8.RuneSelf:
			ascii = append(ascii, byte(r))
		default:
			others++
		}
	}
	return ascii, others
}

// loadASCII serves require("internal.ascii"), which is that function.
func loadASCII(L *lua.LState) int {
	return push(L, L.NewFunction(func(L *lua.LState) int {
		ascii, others := asciiOf(L.CheckString(1))
		return pushAll(L, []lua.LValue{lua.LString(ascii), lua.LNumber(others)})
	}))
}
