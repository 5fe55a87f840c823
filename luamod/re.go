package luamod

import (
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
)

// cachedPatterns bounds the compiled patterns that are kept.
const cachedPatterns = 256

// pattern compiles a Go regular expression in which ^ and $ match at each line.
func (c *call) pattern(source string) *regexp.Regexp {
	if compiled := c.patterns[source]; compiled != nil {
		return compiled
	}
	compiled, err := regexp.Compile("(?m)" + source)
	if err != nil {
		c.fail(`patterns are Go regular expressions, such as [[\d+ passed]]; bridge.re.quote escapes text`,
			"%s", strings.Replace(err.Error(), "(?m)", "", 1))
	}
	if c.patterns == nil || len(c.patterns) >= cachedPatterns {
		c.patterns = map[string]*regexp.Regexp{}
	}
	c.patterns[source] = compiled
	return compiled
}

// captures returns a match's groups or, like string.match, the whole of it if it has
// none. A group that took no part is "".
func captures(text string, at []int) []lua.LValue {
	if len(at) > 2 {
		at = at[2:]
	}
	values := make([]lua.LValue, len(at)/2)
	for i := range values {
		values[i] = lua.LString(text[max(at[2*i], 0):max(at[2*i+1], 0)])
	}
	return values
}

func init() {
	re := bridgeAPI.nest("re")
	re.define("match(text: string, pattern: string)", func(c *call) int {
		if at := c.pattern(c.text(1)).FindStringSubmatchIndex(c.text(0)); at != nil {
			return pushAll(c.L, captures(c.text(0), at))
		}
		return c.push(nil)
	})
	re.define("gmatch(text: string, pattern: string)", func(c *call) int {
		rest := c.pattern(c.text(1)).FindAllStringSubmatchIndex(c.text(0), -1)
		return c.push(c.L.NewFunction(func(L *lua.LState) int {
			if len(rest) == 0 {
				return push(L, nil)
			}
			at := rest[0]
			rest = rest[1:]
			return pushAll(L, captures(c.text(0), at))
		}))
	})
	re.define("gsub(text: string, pattern: string, replacement: string|function)", substitute)
	re.define("split(text: string, pattern: string)", func(c *call) int {
		return c.push(c.pattern(c.text(1)).Split(c.text(0), -1))
	})
	re.define("quote(text: string)", func(c *call) int { return c.push(regexp.QuoteMeta(c.text(0))) })
}

func substitute(c *call) int {
	text, pattern := c.text(0), c.pattern(c.text(1))
	var result []byte
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(text, -1) {
		result, done = append(result, text[done:at[0]]...), at[1]
		if c.args[2].Type() == lua.LTString {
			result = pattern.ExpandString(result, c.text(2), text, at)
		} else if value := engine.First(engine.Call(c.L, c.L.Context(), c.args[2], captures(text, at)...)); lua.LVAsBool(value) {
			result = append(result, c.fit(parameter{types: "string"}, "the replacement", value).String()...)
		} else {
			result = append(result, text[at[0]:at[1]]...)
		}
	}
	return c.push(string(result) + text[done:])
}
