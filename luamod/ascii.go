package luamod

import (
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/text/unicode/norm"
)

// ascii serves require("internal.ascii"). It returns the ASCII characters of a text without its
// spaces, and counts the others. Accents are split off first, since agents may compose or drop them.
func ascii(L *lua.LState) int {
	var kept []byte
	others := 0
	for _, r := range norm.NFD.String(L.CheckString(1)) {
		switch {
		case unicode.IsSpace(r):
		case r < utf8.RuneSelf:
			kept = append(kept, byte(r))
		default:
			others++
		}
	}
	return push(L, string(kept), others)
}
