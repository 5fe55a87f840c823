package javascript

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
)

// In these tables ´ stands for a backquote.
func script(text string) string { return strings.ReplaceAll(text, "´", "`") }

var proved = []struct{ source, calls string }{
	{``, ``},
	{`text(ALL_TOOLS.filter(t => /git/.test(t.name)))`, ``},
	{`await tools.a()`, `a[]`},
	{"// @exec: {\"yield_time_ms\": 1}\r\nawait tools.a({cmd: 'x'}) /* tools.b() */", `a[{"cmd":"x"}]`},
	{`tools["a"]({"x-y": [1, -2.5, 1e3, 1_000, 0x10, null,], 'b': true, c: {}, d: undefined,}, false,)`,
		`a[{"b":true,"c":{},"x-y":[1,-2.5,1000,1000,16,null]},false]`},
	{`tools.a({get: 1, async: 2, "c\x6dd": 3, constructor: 4})`, `a[{"async":2,"cmd":3,"constructor":4,"get":1}]`},
	{`const cmd = "x", n = 5, same = cmd; tools.a({cmd, n}, same)`, `a[{"cmd":"x","n":5},"x"]`},
	{`const c = "out"; { const c = "in"; tools.a(c) } tools.b(c)`, `a["in"] b["out"]`},
	{`const [a, {output = ""}] = await Promise.all([tools.a(1), tools.b(2)]); text(a.output + output)`, `a[1] b[2]`},
	{`try { tools.a() } catch (e) { tools.b(); text(String(e?.message ?? e)) } finally { tools.c() }`, `a[] b[] c[]`},
	{`do tools.a(); while (tools.b()); if (tools.c()) tools.d(); else tools.e()`, `a[] b[] c[] d[] e[]`},
	{`for (tools.a(); tools.b(); tools.c()) tools.d(); for (const x in tools.e()) tools.f()`, `a[] b[] c[] d[] e[] f[]`},
	{`switch (tools.a()) { case tools.b(): tools.c(); break; default: throw tools.d() }`, `a[] b[] c[] d[]`},
	{`function f(x = tools.a(), ...[y = tools.b()]) { return tools.c() }`, `a[] b[] c[]`},
	{`(({x = tools.a(), y: z = tools.b()}) => ´${tools.c()}´)({...tools.d()})`, `a[] b[] c[] d[]`},
	{`text(1 / tools.a() / 2, /tools.b()/)`, `a[]`},
	{"// x\u2028tools.a()", `a[]`},
	{`var r = await tools.a(); store("r", r); notify(load("r")["output"]); exit()`, `a[]`},
	{`tools.a("<!-- x -->")`, `a["\u003c!-- x --\u003e"]`},
}

func TestProvedCalls(t *testing.T) {
	for _, test := range proved {
		calls, err := Calls(script(test.source), "tools")
		var got []string
		for _, call := range calls {
			arguments, _ := json.Marshal(call.Arguments)
			got = append(got, call.Name+string(arguments))
		}
		if err != nil || strings.Join(got, " ") != test.calls {
			t.Errorf("%s: got %v, %v, want %s", test.source, got, err, test.calls)
		}
	}
}

func TestHandlingOfResults(t *testing.T) {
	for _, source := range []string{
		`for (const r of results) text(JSON.stringify(r, null, 2))`,
		`for (let i = 0; i < results.length; i++) text(´--- ${i + 1}\n${results[i].output}´)`,
		`for (let i = results.length - 1; i >= 0; i -= 1) text(results[i])`,
		`for (const [i, r] of results.entries()) text(names[i] + r.value?.output)`,
		`results.forEach((r, i) => text(names[i] + (r.status === "fulfilled" ? r.value : r.reason)))`,
		`text(results.map(r => r.value).filter(Boolean).map(function (r, i) { return {name: names[i], ...r} }))`,
		`text(names.map((name, i) => results[i]).join("\n"), results[0], results[results.length - 1])`,
		`for (const [k, v] of Object.entries(results[0])) { if (typeof v !== "string") continue; text(k + v) }`,
		`let all = ""; const out = []; for (const {output: text} of results) { all += text; out.push(text) }`,
		`await new Promise(resolve => setTimeout(resolve, 100)); setTimeout(() => text(1), 5)`,
		`text(results[0].output.replace(/\s+$/g, "").split("\n").slice(0, Math.min(5, 6)))`,
	} {
		source = `const names = ["a"], results = await Promise.allSettled([tools.a()]);` + script(source)
		if calls, err := Calls(source, "tools"); len(calls) != 1 {
			t.Errorf("%s: got %v, %v", source, calls, err)
		}
	}
}

func TestStrings(t *testing.T) {
	for source, want := range map[string]string{
		`"\b\f\n\r\t\v\0\'\"\\\a\/\é"`:         "\b\f\n\r\t\v\x00'\"\\a/é",
		`'\x41\xe9\u00e9\u{1F600}\u{0000041}'`: "Aéé😀A",
		`"\ud83d\ude00\u{d83d}\u{de00}\ufffd"`: "😀😀\ufffd",
		"'a\\\nb\\\r\nc\\\rd\\\u2028e\u2029'":  "abcde\u2029",
		"´a\r\nb\rc\\r\\\r\nd´":                "a\nb\nc\rd",
		`´\´ \${x} $ {\\n´`:                    "` ${x} $ {\\n",
		"String.raw´\\n\\u\\´\\${x}\r\n´":      "\\n\\u\\`\\${x}\n",
	} {
		calls, err := Calls("tools.a("+script(source)+")", "tools")
		if err != nil || calls[0].Arguments[0] != want {
			t.Errorf("%s: got %q, %v, want %q", source, calls, err, want)
		}
	}
}

// refused lists scripts by a part of the reason.
var refused = map[string][]string{
	"computes an argument": {
		`tools.a("x" + "y")`, `tools.a(´${1}´)`, `tools.a(String.raw´${1}´)`, `tools.a(load("x"))`, `tools.a(tools.b())`,
		`tools.a(..."xy")`, `tools.a([..."xy"])`, `tools.a({..."x"})`, `tools.a([,])`, `tools.a({["cmd"]: 1})`,
		`tools.a({get cmd() { return 1 }})`, `tools.a({toJSON: () => 1})`, `tools.a({"to\x4aSON": 1})`,
		`tools.a({__proto__: {cmd: 1}})`, `tools.a({"__proto__": null})`, `tools.a({1.0: 1})`,
		`tools.a(1n)`, `tools.a(0x1n)`, `tools.a(1e999)`, `tools.a(/x/)`, `tools.a(-"1")`, `tools.a(!1)`,
		`tools.a("\ud83d")`, `tools.a("\ude00\ud83d")`, `tools.a("\101")`, `tools.a("\08")`, `tools.a("\x4")`,
		`tools.a("\u{110000}")`, `tools.a("\u{}")`, `tools.a("\u{41")`, `tools.a("\u+041")`,
		`let c = "x"; tools.a(c)`, `const o = {c: []}; o.c.push(1); tools.a(o)`, `const [c] = "xy"; tools.a(c)`,
		`const c = "x"; ["y"].map(c => tools.a(c))`, `const c = "x"; for (const c of "y") tools.a(c)`,
		`const c = "x"; try {} catch (c) { tools.a(c) }`, `const c = "x"; (() => { tools.a(c); function c() {} })()`,
		`const c = "x"; { const f = () => tools.a(c); const c = "y"; f() }`, `const {c = "x"} = {c: "y"}; tools.a(c)`,
		`const c = "x"; (function c() { tools.a(c) })()`, `const c = "x"; switch (1) { case 1: let c = "y"; default: tools.a(c) }`,
	},
	"twice": {`tools.a({cmd: 1, "c\u006dd": 2})`, `tools.a({cmd: 1, cmd: undefined})`},
	"other than to call a tool": {
		`const t = tools`, `text(tools)`, `const {a} = tools`, `const f = tools.a`, `tools = 1`, `({tools})`, `tools.a = text`,
		`tools.a.call(0, 1)`, `tools["a" + "b"]()`, `const n = "a"; tools[n]()`, `new tools.a()`, `(0, tools.a)()`,
	},
	"not a tool": {`tools["\x1b"]()`, `tools.valueOf().a("x")`, `tools.constructor("x")`, `tools["__lookupGetter__"]("__proto__")`},
	"redeclares": {
		`const tools = {}`, `(tools => 1)()`, `function tools() {}`, `try {} catch ({a: tools}) {}`, `const {...tools} = {}`,
		`const String = {raw: () => "y"}`, `const Promise = {}`, `(undefined => 1)("x")`, `var a; var a`,
	},
	"cannot be checked": {
		`eval("x")`, `Function("x")`, `globalThis.x`, `this.x`, `Reflect.get`, `new Proxy({}, {})`, `Symbol.iterator`,
		`Object.getPrototypeOf({})`, `const O = Object`, `Object["assign"]({})`, `Object.keys.x(Object)`, `["x"].map(setTimeout)`,
		`import("x")`, `import x from "x"`, `import.meta`, `export const a = 1`, `with ({}) {}`, `class A {}`, `text´x´`, `tools.a´x´`,
		`({get a() {}})`, `(function () { arguments })`, `{ const eval = 1 } eval("x")`, `((a = globalThis) => { let globalThis })()`,
		`(function globalThis() {}); globalThis`, `{ function globalThis() {} } globalThis`, `for (const globalThis of []); globalThis`,
	},
	"can reach other code": {
		`text.constructor`, `text?.["constr\x75ctor"]`, `text[´constructor´]`, `const k = "constructor"; text[k]`, `String.prototype`,
		`const {constructor} = text`, `const {"constr\x75ctor": F} = text`, `(({constructor: F}) => F)(text)`,
		`({}).__proto__`, `[].__defineGetter__`, `text.caller`, `({__proto__: text})`,
	},
	"computes a property name": {
		`text["con" + "structor"]`, `text[["constructor"]]`, `text[load("k")]`, `const {[load("k")]: F} = text`, `({[load("k")]: 1})`,
		`for (const k in {}) text[k]`, `let i = 0; i = "constructor"; text[i]`, `text[{length: "constructor"}.length]`,
		`({forEach: f => f(0, "constructor")}).forEach((r, i) => text[i])`, `new Set(["constructor"]).forEach((r, i) => text[i])`,
		`for (const [i] of new Map([["constructor", 1]]).entries()) text[i]`, `["constructor"].map(i => text[i])`,
		`[1].forEach(function f(r, i) { text[i]; f(0, "constructor") })`, `[1].forEach((r, ...i) => text[i])`,
		`[1].forEach(text, (r, i) => text[i])`, `[1, 2].reduce((r, i) => text[i])`, `Promise.all([]).map((r, i) => text[i])`,
		`f(); function f() { i = "constructor" } let i = 0; text[i]`,
		`(i => { f(); var i = 0; function f() { text[i] } })("constructor")`,
	},
	"reassigns": {
		`let j = 0; while (1) { text[j]; j = "constructor" }`,
		`let i = 0; while (1) { const j = i; text[j]; i += "x" }`, `let i = 0; const f = () => text[i]; for (i of ["constructor"]) f()`,
		`let a = []; while (1) { a.map((r, i) => text[i]); a = load("a") }`,
	},
	"assigns to something": {
		`String.raw = () => "y"`, `Error.prepareStackTrace = text`, `text = 1`, `text.x++`, `[String.raw] = [text]`,
		`({a: String.raw} = {})`, `for (String.raw of [text]);`, `(String.raw) ||= text`,
	},
	"deletes":     {`delete String.raw`},
	"'var'":       {`const c = "x"; (() => { { var c = "y" } tools.a(c) })()`, `if (1) var c`, `for (var c of []);`},
	"setTimeout":  {`setTimeout("tools.a()")`, `setTimeout(load("x"), 1)`, `setTimeout()`},
	"plain ASCII": {`t\u006fols.a()`, `text.constr\u0075ctor`, `tools.valu\u0065Of()`, `tools.a({c\u006dd: 1})`, `const \u0074ools = 1`},
	"HTML":        {"let a = 1; 1 <!--a, tools.a()", "1\n--> x", "/'/; 1 <!--a, tools.a() //'"},
	"@exec":       {"// @exec: {\"a\": \"\u2028/*\"}\ntools.a() // */"},
	"UTF-8":       {"tools.a('\xff')"},
	"not parse":   {`tools.a(`, `tools.a("x`, "tools.a()\x00tools.b()", `({...{a}}) => 1`, `return`},
}

func TestRefusals(t *testing.T) {
	for reason, sources := range refused {
		for _, source := range sources {
			if calls, err := Calls(script(source), "tools"); calls != nil || err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("%s: got %v, %v, want %q", source, calls, err, reason)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	large := `"` + strings.Repeat("[(/", 1<<20) + `"`
	if calls, err := Calls("tools.a("+large+")", "tools"); len(calls) != 1 {
		t.Errorf("a string of 3 MiB: %v", err)
	}
	sources := []string{large + ";" + large, "const s = " + large + "; tools.a([s, s])"}
	for _, open := range []string{"[", "{a:", "(", "(async", "!", "a=>", "a.b+", "`${", "if(1)"} {
		for _, prefix := range []string{"", "const ", "/'/; const "} {
			for _, depth := range []int{maxTokens / 5, maxTokens - 20, maxBytes / 6} {
				sources = append(sources, prefix+strings.Repeat(open, depth))
			}
		}
	}
	for _, source := range sources {
		start := time.Now()
		if _, err := Calls(source, "tools"); err == nil || time.Since(start) > 10*time.Second {
			t.Errorf("%.30s (%d bytes): got %v after %v", source, len(source), err, time.Since(start))
		}
	}
}

// FuzzCalls checks that the calls, written out as JSON, are read back the same.
func FuzzCalls(f *testing.F) {
	for _, test := range proved {
		f.Add(script(test.source))
	}
	for _, sources := range refused {
		f.Add(script(sources[0]))
	}
	f.Fuzz(func(t *testing.T, source string) {
		calls, err := Calls(source, "tools")
		if err != nil && calls != nil {
			t.Fatalf("both %v and %v", calls, err)
		}
		for _, call := range calls {
			name, _ := json.Marshal(call.Name)
			arguments, err := json.Marshal(call.Arguments)
			if err != nil {
				t.Fatal(err)
			}
			again, err := Calls(fmt.Sprintf("tools[%s](%s)", name, arguments[1:len(arguments)-1]), "tools")
			if !reflect.DeepEqual(again, []Call{call}) {
				t.Fatalf("%v is read back as %v, %v", call, again, err)
			}
		}
	})
}
