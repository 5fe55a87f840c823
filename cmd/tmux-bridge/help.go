package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
)

func init() {
	builtins = append(builtins, &builtin{
		engine.Command{
			Name: "help", Summary: "List the commands, or show how one is used",
			Args: []engine.Param{{Name: "command", Optional: true}},
		}, runHelp,
	})
}

func runHelp(ctx context.Context, a *app, values map[string]any) error {
	return a.execute(ctx, luamod.Options{}, func(e *engine.Engine, L *lua.LState) {
		var text string
		if name, ok := values["command"].(string); ok {
			text = commandHelp(a.loadCommand(e, L, name))
		} else {
			text = overview(a.commands(e, L))
		}
		if _, err := io.WriteString(a.stdout, engine.Printable(text)); err != nil {
			engine.Raise(L, err)
		}
	})
}

// An entry is a command under one of its names.
type entry struct {
	*engine.Command
	name   string
	broken error
}

// commands loads every command, by name. One that fails has an empty declaration.
func (a *app) commands(e *engine.Engine, L *lua.LState) []entry {
	var entries []entry
	for _, name := range slices.Compact(slices.Sorted(slices.Values(a.commandNames()))) {
		found := entry{Command: &engine.Command{Name: name}, name: name}
		_, err := engine.Protect(L, L.NewFunction(func(L *lua.LState) int {
			found.Command = a.loadCommand(e, L, name)
			return 0
		}))
		if err != nil {
			found.broken = e.Describe(err)
		}
		entries = append(entries, found)
	}
	return entries
}

var groups = []struct{ title, names string }{
	{"Panes", "list read type message keys name resolve id"},
	{"Any program", "wait exec"},
	{"Agents", "status send ask broadcast held approve"},
	{"Teams", "spawn up down log"},
	{"Scripts", "run eval repl check test show"},
	{"Set-up", "doctor mcp skill setup completion version help"},
}

func overview(entries []entry) string {
	var text strings.Builder
	text.WriteString("tmux-bridge lets agents and shells in tmux panes work together.\n\n" +
		"Usage: tmux-bridge [flags] <command> [arguments]\n")
	section := func(title string, keep func(entry) int) {
		shown := slices.DeleteFunc(slices.Clone(entries), func(c entry) bool { return c.Hidden || c.name != c.Name || keep(c) < 0 })
		slices.SortStableFunc(shown, func(a, b entry) int { return keep(a) - keep(b) })
		if len(shown) > 0 {
			text.WriteString("\n" + title + ":\n")
		}
		for _, c := range shown {
			name, summary := c.name, c.Summary
			for _, alias := range entries {
				if alias.Name == c.Name && alias.name != c.name {
					name += ", " + alias.name
				}
			}
			if c.broken != nil {
				summary, _, _ = strings.Cut("(broken: "+c.broken.Error()+")", "\n")
			}
			fmt.Fprintf(&text, "  %-13s %s\n", name, summary)
		}
	}
	var grouped []string
	for _, group := range groups {
		names := strings.Fields(group.names)
		section(group.title, func(c entry) int { return slices.Index(names, c.name) })
		grouped = append(grouped, names...)
	}
	section("Your own", func(c entry) int {
		if slices.Contains(grouped, c.name) {
			return -1
		}
		return 0
	})
	text.WriteString("\nFlags:\n")
	new(globals).flags().VisitAll(func(f *pflag.Flag) {
		value, help := pflag.UnquoteUsage(f)
		short := "   "
		if f.Shorthand != "" {
			short = "-" + f.Shorthand + ","
		}
		fmt.Fprintf(&text, "  %s --%-17s %s\n", short, f.Name+" "+value, help)
	})
	text.WriteString("\nA target is a label, a pane id (%3), session:window[.pane] or a window index.\n" +
		"A selector is a comma list of targets and label globs (claude,worker-*).\n")
	return text.String()
}

func usage(c *engine.Command) string {
	words := []string{"tmux-bridge", c.Name}
	if len(c.Flags) > 0 {
		words = append(words, "[flags]")
	}
	for _, p := range c.Args {
		word := "<" + p.Flag() + ">"
		if p.Optional {
			word = "[" + p.Flag() + "]"
		}
		if p.Variadic {
			word += "..."
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// flagUsage returns a flag as it is typed, such as "--timeout DURATION".
func flagUsage(p engine.Param) string {
	if p.Type == "boolean" {
		return "--" + p.Flag()
	}
	return "--" + p.Flag() + " " + strings.ToUpper(cmp.Or(p.Type, "string"))
}

// paramHelp returns a parameter's help with its choices and default.
func paramHelp(p engine.Param) string {
	help := p.Help
	if p.Choices != nil {
		help += " (" + strings.Join(p.Choices, ", ") + ")"
	}
	if p.Default != nil {
		help += fmt.Sprintf(" (default %v)", p.Default)
	}
	return strings.TrimSpace(help)
}

func commandHelp(c *engine.Command) string {
	var text strings.Builder
	text.WriteString("Usage: " + usage(c) + "\n\n" + c.Summary + "\n")
	if c.Description != "" {
		text.WriteString("\n" + c.Description + "\n")
	}
	var rows string
	for _, p := range c.Args {
		if help := paramHelp(p); help != "" {
			rows += "  " + p.Flag() + "\t" + help + "\n"
		}
	}
	for _, p := range c.Flags {
		rows += "  " + flagUsage(p) + "\t" + paramHelp(p) + "\n"
	}
	if rows != "" {
		table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
		_, _ = io.WriteString(table, "\n"+rows)
		_ = table.Flush()
	}
	return text.String()
}
