package stdlib

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

// directive is one "%-5.2f" of string.format, which follows C.
type directive struct {
	flags     string
	width     int
	precision int // -1 if there is none
	verb      byte
}

func format(L *lua.LState) int {
	template := checkString(L, 1)
	var out strings.Builder
	for arg := 1; ; {
		before, after, found := strings.Cut(template, "%")
		out.WriteString(before)
		if !found {
			return lua51.Push(L, lua.LString(out.String()))
		}
		if rest, ok := strings.CutPrefix(after, "%"); ok {
			out.WriteByte('%')
			template = rest
			continue
		}
		if arg++; arg > L.GetTop() {
			argError(L, arg, "no value")
		}
		var d directive
		d, template = parseDirective(L, after)
		out.WriteString(d.apply(L, arg))
		lua51.CheckSize(L, out.Len())
	}
}

func parseDirective(L *lua.LState, text string) (d directive, rest string) {
	rest = strings.TrimLeft(text, "-+ #0")
	d.flags, d.precision = text[:len(text)-len(rest)], -1
	number := func() int {
		after := strings.TrimLeft(rest, "0123456789")
		digits := rest[:len(rest)-len(after)]
		if len(digits) > 2 {
			L.RaiseError("invalid format (width or precision too long)")
		}
		rest = after
		n, _ := strconv.Atoi(digits) // no digits mean 0
		return n
	}
	d.width = number()
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = number()
	}
	if rest == "" {
		L.RaiseError("invalid option '%s' to 'format'", "%")
	}
	d.verb = rest[0]
	return d, rest[1:]
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

func (d directive) apply(L *lua.LState, arg int) string {
	switch d.verb {
	case 'c':
		return d.pad("", string([]byte{byte(checkInt(L, arg))}), false)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		n := checkNumber(L, arg)
		limit := 0x1p64
		if d.verb == 'd' || d.verb == 'i' {
			limit = 0x1p63
		}
		if !(-0x1p63 <= n && n < limit) {
			argError(L, arg, "number has no integer representation")
		}
		return d.integer(math.Trunc(n))
	case 'e', 'E', 'f', 'g', 'G':
		return d.float(checkNumber(L, arg))
	case 'q':
		return quote(checkString(L, arg))
	case 's':
		text := lua51.ToString(L, L.Get(arg))
		if d.precision >= 0 {
			text = text[:min(len(text), d.precision)]
		}
		return d.pad("", text, false)
	}
	L.RaiseError("invalid option '%%%c' to 'format'", d.verb)
	return ""
}

func (d directive) integer(n float64) string {
	magnitude, prefix, base := uint64(math.Abs(n)), "", 10
	switch d.verb {
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; d.has("#") && n != 0 {
			prefix = "0x"
		}
	}
	if d.verb == 'd' || d.verb == 'i' {
		prefix = d.sign(n < 0)
	} else if n < 0 {
		magnitude = -magnitude
	}
	digits := strconv.FormatUint(magnitude, base)
	if d.precision >= 0 {
		digits = strings.TrimPrefix(digits, "0")
		digits = strings.Repeat("0", max(0, d.precision-len(digits))) + digits
	}
	if d.verb == 'o' && d.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return d.inVerbCase(d.pad(prefix, digits, d.precision < 0))
}

func (d directive) float(n float64) string {
	sign, n := d.sign(math.Signbit(n) && !math.IsNaN(n)), math.Abs(n)
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return d.inVerbCase(d.pad(sign, lua51.FormatNumber(n), false))
	}
	if d.precision < 0 {
		d.precision = 6
	}
	layout := "%.*"
	if d.has("#") {
		layout = "%#.*"
	}
	return d.pad(sign, fmt.Sprintf(layout+string(d.verb), d.precision, n), true)
}

func (d directive) inVerbCase(text string) string {
	if d.verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	}
	return ""
}

// pad counts bytes, where Go's fmt counts characters.
func (d directive) pad(prefix, text string, zeros bool) string {
	missing := max(0, d.width-len(prefix)-len(text))
	switch {
	case d.has("-"):
		return prefix + text + strings.Repeat(" ", missing)
	case zeros && d.has("0"):
		return prefix + strings.Repeat("0", missing) + text
	}
	return strings.Repeat(" ", missing) + prefix + text
}

func quote(text string) string {
	escapes := strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)
	return `"` + escapes.Replace(text) + `"`
}
