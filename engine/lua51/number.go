package lua51

import (
	"errors"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

const whiteSpace = " \t\n\v\f\r"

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

// parseNumber reads a number as C's strtod does: a leading zero is not octal, and there are no
// underscores.
func parseNumber(text string) (float64, bool) {
	text = strings.Trim(text, whiteSpace)
	if strings.Contains(text, "_") {
		return 0, false
	}
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// number respells a literal that gopher-lua would read as octal or as NaN.
func (r *repairer) number(e *ast.NumberExpr) {
	if len(e.Value) == 1 {
		return
	}
	n, ok := parseNumber(e.Value)
	if !ok {
		r.refuse(e, "malformed number near '"+strings.TrimSpace(e.Value)+"'")
	}
	e.Value = strconv.FormatFloat(n, 'g', -1, 64)
}

func asNumber(value lua.LValue) (float64, bool) {
	switch v := value.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		return parseNumber(string(v))
	}
	return 0, false
}

func asString(value lua.LValue) (string, bool) {
	switch v := value.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		return FormatNumber(float64(v)), true
	}
	return "", false
}

func toNumber(L *lua.LState) int {
	base := optInt(L, 2, 10)
	if base == 10 {
		if n, ok := asNumber(checkAny(L, 1)); ok {
			return push(L, lua.LNumber(n))
		}
		return push(L, lua.LNil)
	}
	text := strings.Trim(checkString(L, 1), whiteSpace)
	if base < 2 || base > 36 {
		argError(L, 2, "base out of range")
	}
	if base == 16 {
		text = strings.TrimPrefix(strings.ToLower(text), "0x")
	}
	if n, err := strconv.ParseUint(text, base, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return push(L, lua.LNumber(n))
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return push(L, lua.LNumber(n))
	}
	return push(L, lua.LNil)
}
