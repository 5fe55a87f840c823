package lua51

import (
	"errors"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const WhiteSpace = " \t\n\v\f\r"

// FormatNumber writes n as Lua 5.1 does, with "%.14g". LNumber.String does not.
func FormatNumber(n float64) string {
	switch {
	case math.IsNaN(n):
		return "nan"
	case math.IsInf(n, 1):
		return "inf"
	case math.IsInf(n, -1):
		return "-inf"
	case n != 0 && math.Abs(n) < 1e14 && n == math.Trunc(n):
		return strconv.FormatInt(int64(n), 10)
	}
	return strconv.FormatFloat(n, 'g', 14, 64)
}

// ParseNumber reads a number as C's strtod does: a leading zero is not octal, and there are no
// underscores.
func ParseNumber(text string) (float64, bool) {
	text = strings.Trim(text, WhiteSpace)
	if strings.Contains(text, "_") {
		return 0, false
	}
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

func AsNumber(value lua.LValue) (float64, bool) {
	switch v := value.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		return ParseNumber(string(v))
	}
	return 0, false
}

func AsString(value lua.LValue) (string, bool) {
	switch v := value.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return FormatNumber(float64(v)), true
	}
	return "", false
}

// ToString is Lua's tostring. It raises if a __tostring metamethod does.
func ToString(L *lua.LState, value lua.LValue) string {
	if L.GetMetaField(value, "__tostring") == lua.LNil {
		if text, ok := AsString(value); ok {
			return text
		}
		return value.String()
	}
	text, ok := AsString(L.CallMeta(value, "__tostring"))
	if !ok {
		L.RaiseError("'__tostring' must return a string")
	}
	return text
}
