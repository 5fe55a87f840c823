package luamod

import (
	"embed"
	"encoding/hex"
	"hash/fnv"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/engine/lua51"
	"tmux-bridge/tmux"
)

// shellWord quotes text for sh, bash, zsh and fish, which differ only on a
// backslash between single quotes.
func shellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:%@+,"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
}

func init() {
	text := bridgeAPI.nest("text")
	for name, convert := range map[string]func(string) string{
		"shell": shellWord, "tmux": tmux.EscapeFormat, "printable": engine.Printable,
	} {
		text.define(name+"(text: string)", func(c *call) int { return c.push(convert(c.text(0))) })
	}
	text.define("clean(text: string)", func(c *call) int {
		clean, err := tmux.CleanText(c.text(0))
		check(c.L, err)
		return c.push(clean)
	})
	text.define("label(text: string)", func(c *call) int {
		check(c.L, tmux.CheckLabel(c.text(0)))
		return c.push(c.args[0])
	})
	text.define("glob(pattern: string, text: string)", func(c *call) int { return c.push(tmux.Glob(c.text(0), c.text(1))) })
	text.define("suggest(word: string, known: strings)", func(c *call) int {
		return c.push(orNil(engine.Suggest(c.text(0), texts(engine.Items(c.args[1])))))
	})
	text.define("id()", func(c *call) int { return c.push(strconv.FormatUint(rand.Uint64()|1<<63, 32)[3:]) })
	text.define("hash(text: string)", func(c *call) int {
		hash := fnv.New128a()
		hash.Write([]byte(c.text(0)))
		return c.push(hex.EncodeToString(hash.Sum(nil)))
	})
	text.define("table(rows: table)", tabulate)
	defineShell(text)

	bridgeAPI.field("version", func(m *module, _ *lua.LState, _ any) any { return m.Version })
	bridgeAPI.define("fail(kind: string, message: string, {hint: string, detail: string})", func(c *call) int {
		engine.Raise(c.L, &engine.Error{
			Kind: c.text(0), Message: c.text(1),
			Hint: lua.LVAsString(c.option("hint")), Detail: lua.LVAsString(c.option("detail")),
		})
		return 0
	})
	bridgeAPI.define("is(err: any?, ...kinds: string)", func(c *call) int {
		failure, ok := c.args[0].(*lua.LTable)
		return c.push(ok && slices.Contains(c.args[1:], failure.RawGetString("kind")))
	})
	bridgeAPI.define("scripts(folder: string)", func(c *call) int {
		own := map[string]any{}
		for _, name := range (&engine.Library{Bundled: embed.FS{}, Config: c.engine.Library.Config}).Names(c.text(0)) {
			own[name] = true
		}
		return c.push(c.engine.Library.Names(c.text(0)), own)
	})
	bridgeAPI.define("bundled(path: string)", func(c *call) int {
		source, _ := fs.ReadFile(c.engine.Library.Bundled, c.text(0))
		return c.push(orNil(string(source)))
	})
}

// tabulate lines up rows of cells. Whatever a cell contains, a row stays one line.
func tabulate(c *call) int {
	var rows [][]string
	var widths []int
	oneLine := strings.NewReplacer("\n", `\n`, "\t", `\t`)
	for _, row := range engine.Items(c.args[0]) {
		var cells []string
		for i, cell := range engine.Items(c.fit(parameter{types: "table"}, "each of 'rows'", row)) {
			cells = append(cells, engine.Printable(oneLine.Replace(lua51.ToString(c.L, cell))))
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], tmux.Width(cells[i]))
		}
		rows = append(rows, cells)
	}
	lines := make([]string, len(rows))
	for r, cells := range rows {
		for i, cell := range cells {
			cells[i] += strings.Repeat(" ", widths[i]-tmux.Width(cell))
		}
		lines[r] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return c.push(strings.Join(lines, "\n"))
}
