package lua51_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes random Lua programs that end. They do not depend on the order in which
// operands are evaluated, which Lua leaves open.
type generator struct {
	*rand.Rand
	numbers, values []string // variables in scope: those that hold numbers, and those that hold anything
	inLoop, vararg  bool
	serial          int
}

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 51))} }

const programStart = `local kept, t, fuel = {}, {1, 2, 3, a = 4, f = false}, 200
G, H = 5, nil
local function id(...) return ... end
local function show(...)
  local parts = {}
  for i = 1, select("#", ...) do
    local v = select(i, ...)
    parts[i] = type(v) == "table" and "table" or v ~= v and "nan" or v == 0 and "0" or tostring(v)
  end
  print(table.concat(parts, " "))
end
local function dump(u) local n = 0 for _ in pairs(u) do n = n + 1 end show(n, u[1], u[2], u[50], u[51], u[52], u.k) end
local n1, n2, v1, v2 = 1, 2, "v", nil
`

func (g *generator) program() string {
	g.numbers, g.values = []string{"n1", "n2", "G", "t.a", "t[1]"}, []string{"v1", "v2", "H", "t.f", "t.none"}
	return programStart + g.block(3) + "for _, f in ipairs(kept) do show(f()) end show(n1, n2, v1, v2, G, H, t.a, t[1], t.f)"
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// recent favours the innermost variables.
func (g *generator) recent(names []string) string {
	return names[max(g.IntN(len(names)), g.IntN(len(names)))]
}

// fill picks a template and fills in each of its marks: N a number, V any value, L a list of
// values, n and v a variable of those kinds.
func (g *generator) fill(depth int, templates ...string) string {
	pieces := strings.Split(g.pick(templates...), "$")
	for i, piece := range pieces[1:] {
		var part string
		switch piece[0] {
		case 'N':
			part = g.number(depth - 1)
		case 'V':
			part = g.value(depth - 1)
		case 'L':
			part = g.list(depth - 1)
		case 'n':
			part = g.recent(g.numbers)
		case 'v':
			part = g.recent(g.values)
		}
		pieces[i+1] = part + piece[1:]
	}
	return strings.Join(pieces, "")
}

func (g *generator) number(depth int) string {
	if depth <= 0 || g.IntN(3) == 0 {
		return g.fill(0, "$n", "$n", "$n", "1", "7", "0.5", "010")
	}
	return g.fill(depth, "($N + $N)", "$N - $N", "$N * 3 % 7", "- $N", "(id($N))", "(id($N, $V))", "#kept",
		"($V and $N or $N)", `($N + "02")`, "(($N) % ($N > 1 and 3 or -2))")
}

func (g *generator) value(depth int) string {
	if depth <= 0 || g.IntN(4) == 0 {
		if g.vararg && g.IntN(8) == 0 {
			return "(...)"
		}
		return g.fill(0, "$v", "$v", "$v", "$n", "nil", "true", "false", `"s"`, "3")
	}
	return g.fill(depth, "$N", "$V and $V", "$V or $V", "($V and $V)", "($V or $V)", "not ($V)", "($N < $N)", "($N >= $N)",
		"(($V) == ($V))", "(($V) ~= ($V))", "(id($L))", "id($V)", `("x" .. #kept .. type(($V)))`, "({$L})[1]", `("ab"):rep(2)`)
}

func (g *generator) list(depth int) string {
	if g.vararg && g.IntN(5) == 0 {
		return g.fill(depth+1, "...", "$V, ...")
	}
	return g.fill(depth+1, "$V", "$V, $V", "$V, $V, $V", "$V, id()", "id($V, $V)")
}

func (g *generator) fresh() string {
	g.serial++
	return fmt.Sprint("x", g.serial)
}

func (g *generator) block(depth int) string {
	numbers, values := len(g.numbers), len(g.values)
	var out strings.Builder
	for range g.IntN(3 + 2*depth) {
		out.WriteString(g.statement(depth) + ";\n")
	}
	g.numbers, g.values = g.numbers[:numbers], g.values[:values]
	return out.String()
}

func (g *generator) loopBody(depth int, numbers ...string) string {
	inLoop, scope := g.inLoop, len(g.numbers)
	g.inLoop, g.numbers = true, append(g.numbers, numbers...)
	body := g.block(depth - 1)
	g.inLoop, g.numbers = inLoop, g.numbers[:scope]
	return body
}

func (g *generator) function(depth int) string {
	inLoop, vararg, number, value := g.inLoop, g.vararg, g.fresh(), g.fresh()
	g.inLoop, g.vararg = false, g.IntN(2) == 0
	g.numbers, g.values = append(g.numbers, number), append(g.values, value)
	head := "function(" + number + ", " + value + map[bool]string{true: ", ..."}[g.vararg] + ")\n"
	body := g.block(depth-1) + g.fill(3, "", "return $L", "return id($L)", `error("e")`, "error({})", "return t.none.x.y", "return $N + {}")
	g.inLoop, g.vararg = inLoop, vararg
	g.numbers, g.values = g.numbers[:len(g.numbers)-1], g.values[:len(g.values)-1]
	return head + body + " end"
}

func (g *generator) statement(depth int) string {
	if depth > 0 && g.IntN(5) < 2 {
		return g.compound(depth)
	}
	switch g.IntN(8) {
	case 0, 1:
		number, value := g.fresh(), g.fresh()
		if shadowed := g.recent(g.values); g.IntN(4) == 0 && shadowed[0] != 't' {
			value = shadowed
		}
		text := "local " + number + ", " + value + g.fill(3, " = $N", " = $N, $L", " = id($N, $L)")
		g.numbers, g.values = append(g.numbers, number), append(g.values, value)
		return text
	case 2:
		n := g.recent(g.numbers)
		return g.fill(2, "kept[#kept + 1] = function() "+n+" = "+n+" + 1 return "+n+", $v end", "if kept[1] then show(kept[#kept]()) end")
	case 3:
		if g.inLoop {
			return g.fill(3, "if $V then break end", "do break end", "if false then break end")
		}
		items := strings.Repeat("1, ", []int{0, 1, 49, 50, 51, 100}[g.IntN(6)])
		return "dump{" + items + g.fill(2, "$L", "k = $V", "k = id($L), $L", "$V, k = id($L)") + "}"
	case 4:
		return g.fill(4, "show($L)", "show($n, $v)")
	}
	return g.fill(4, "$n = $N", "$v = $V", "$v = $V", "$v = $L", "$n, $v = $N, $L", "$n, $n = $n, $n", "$v, $n, $v = $V, $N", "$v, $v = $L")
}

func (g *generator) compound(depth int) string {
	x, y := g.fresh(), g.fresh()
	const burn = " fuel = fuel - 1 if fuel < 0 then break end "
	switch g.IntN(9) {
	case 0:
		return g.fill(4, "if $V then\n") + g.block(depth-1) + "end"
	case 1:
		return g.fill(3, "if $V then\n") + g.block(depth-1) + g.fill(3, "elseif $V then\n") + g.block(depth-1) + "else\n" + g.block(depth-1) + "end"
	case 2:
		return "do\n" + g.block(depth-1) + "end"
	case 3:
		return "for " + x + g.fill(2, " = 1, 2", " = 3, 1, -2", ` = id(1), $V and "2" or 1`) + " do\n" + g.loopBody(depth, x) + "end"
	case 4:
		names := g.pick(x, x+", "+y, x+", "+y+", _, _")
		return "for " + names + " in " + g.pick("ipairs{4, 5}", "next, {6, 7}", "id(id)(pairs{8})", "next, {1, 2}, 1") + " do\n" + g.loopBody(depth, x) + "end"
	case 5:
		return g.fill(3, "while $V do\n") + g.loopBody(depth) + burn + "end"
	case 6:
		return "repeat\n" + g.loopBody(depth) + burn + "local " + x + g.fill(3, " = $V until $V or ") + x
	case 7:
		return "show(pcall(" + g.function(depth) + g.fill(2, ", $N, $L))")
	}
	return "show(coroutine.resume(coroutine.create(" + g.function(depth) + g.fill(2, "), $N, $L))")
}

func (g *generator) text(length int, pieces ...string) string {
	var out strings.Builder
	for range g.IntN(length + 1) {
		out.WriteString(g.pick(pieces...))
	}
	return out.String()
}

// patternProgram tries one pattern, often a malformed one, with each function that takes it.
func (g *generator) patternProgram() string {
	pattern := g.pick("", "", "^") + g.text(6, "a", "b", " ", ".", "%a", "%S", "%s", "%d", "%p", "%W", "%.", "[ab]", "[^a]", "[%w-_]", "[a-c]", "[]a]", "[a-]",
		"*", "*", "+", "+", "-", "-", "?", "(.-)", "(a*)", "(%w+)", "()", "(", ")", "%1", "%2", "%b()", "%baa", "%f[%w]", "%f[%z]", "$", "^", "[", "]", "%")
	subject := g.text(12, "a", "a", "b", "c", " ", " ", "1", "(", ")", ".", "-", "_", "]", "^", "\xe9")
	return fmt.Sprintf(`local s, p, i = [==[%s]==], [==[%s]==], %d
print(pcall(string.find, s, p, i)) print(pcall(string.match, s, p)) print(s:find(p, i, true))
print(pcall(string.gsub, s, p, "%s")) print(pcall(string.gsub, s, p, function(a, b) return b end, 2)) print(pcall(string.gsub, s, p, {a = 1}))
print(pcall(function() for a, b in s:gmatch(p) do print(a, b) end end)) print(s:sub(i, -i), s:byte(-i, i))`,
		subject, pattern, g.IntN(14)-4, g.pick("", "<%0>", "%1%%", "%2", "%."))
}

func (g *generator) formatProgram() string {
	number := g.pick("", "-") + g.pick("0", "1", "255", "0.5", "1e15", "123456789012345", "1e-5", "100000", "1e6", "2^53",
		fmt.Sprint(g.Float64()), fmt.Sprint(g.Float64()*1e7), fmt.Sprint(g.IntN(1e6), "/8"))
	directive := "%" + g.text(2, "-", "+", " ", "#", "0") + g.pick("", "1", "12") + g.pick("", "", ".", ".3", ".14") + g.pick(strings.Split("diuoxXeEfgGs", "")...)
	return fmt.Sprintf(`local n = %s print(("[%s]"):format(n), n, n .. "", n * 1e300 + 1, tonumber(tostring(n)))`, number, directive)
}

func (g *generator) dateProgram() string {
	return fmt.Sprintf(`local at = %d for c in ("aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyYzZ%%Q|"):gmatch(".") do print(os.date("!%%" .. c, at)) end
local d = os.date("*t", at) print(os.time(d), d.yday, d.wday, d.isdst, os.date("%%c %%z %%s", at))`, g.IntN(2e9))
}
