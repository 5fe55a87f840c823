package stdlib

import (
	"math"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
)

func openMath(L *lua.LState) {
	source := rand.NewPCG(rand.Uint64(), rand.Uint64())
	generator := rand.New(source)
	table := register(L, "math", functions{
		"abs":    unary(math.Abs),
		"acos":   unary(math.Acos),
		"asin":   unary(math.Asin),
		"atan":   unary(math.Atan),
		"atan2":  binary(math.Atan2),
		"ceil":   unary(math.Ceil),
		"cos":    unary(math.Cos),
		"cosh":   unary(math.Cosh),
		"deg":    unary(func(x float64) float64 { return x / (math.Pi / 180) }),
		"exp":    unary(math.Exp),
		"floor":  unary(math.Floor),
		"fmod":   binary(math.Mod),
		"frexp":  frexp,
		"ldexp":  binary(func(x, e float64) float64 { return math.Ldexp(x, int(e)) }),
		"log":    unary(math.Log),
		"log10":  unary(log10),
		"max":    extreme(func(x, best float64) bool { return x > best }),
		"min":    extreme(func(x, best float64) bool { return x < best }),
		"modf":   modf,
		"pow":    binary(math.Pow),
		"rad":    unary(func(x float64) float64 { return x * (math.Pi / 180) }),
		"random": func(L *lua.LState) int { return random(L, generator) },
		"randomseed": func(L *lua.LState) int {
			source.Seed(math.Float64bits(checkNumber(L, 1)), 0)
			return 0
		},
		"sin":  unary(math.Sin),
		"sinh": unary(math.Sinh),
		"sqrt": unary(math.Sqrt),
		"tan":  unary(math.Tan),
		"tanh": unary(math.Tanh),
	})
	table.RawSetString("huge", lua.LNumber(math.Inf(1)))
	table.RawSetString("pi", lua.LNumber(math.Pi))
}

func unary(f func(float64) float64) lua.LGFunction {
	return func(L *lua.LState) int { return lua51.Push(L, lua.LNumber(f(checkNumber(L, 1)))) }
}

func binary(f func(x, y float64) float64) lua.LGFunction {
	return func(L *lua.LState) int { return lua51.Push(L, lua.LNumber(f(checkNumber(L, 1), checkNumber(L, 2)))) }
}

func extreme(beats func(x, best float64) bool) lua.LGFunction {
	return func(L *lua.LState) int {
		best := checkNumber(L, 1)
		for n := 2; n <= L.GetTop(); n++ {
			if x := checkNumber(L, n); beats(x, best) {
				best = x
			}
		}
		return lua51.Push(L, lua.LNumber(best))
	}
}

// log10 is exact for powers of ten. Go's falls just short for 1e15, so a count of digits would be wrong.
func log10(x float64) float64 {
	log := math.Log10(x)
	if whole := math.Round(log); math.Pow(10, whole) == x {
		return whole
	}
	return log
}

func frexp(L *lua.LState) int {
	fraction, exponent := math.Frexp(checkNumber(L, 1))
	return lua51.Push(L, lua.LNumber(fraction), lua.LNumber(exponent))
}

func modf(L *lua.LState) int {
	whole, fraction := math.Modf(checkNumber(L, 1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return lua51.Push(L, lua.LNumber(whole), lua.LNumber(fraction))
}

func random(L *lua.LState, generator *rand.Rand) int {
	low, high := 1, 0
	switch L.GetTop() {
	case 0:
		return lua51.Push(L, lua.LNumber(generator.Float64()))
	case 1:
		high = checkInt(L, 1)
	case 2:
		low, high = checkInt(L, 1), checkInt(L, 2)
	default:
		L.RaiseError("wrong number of arguments")
	}
	if low > high {
		argError(L, L.GetTop(), "interval is empty")
	}
	return lua51.Push(L, lua.LNumber(low+generator.IntN(high-low+1)))
}
