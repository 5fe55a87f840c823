package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/pflag"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
)

func init() {
	builtins = append(builtins, &builtin{
		engine.Command{Name: "man-page", Summary: "Print tmux-bridge(1), for packages", Hidden: true},
		func(ctx context.Context, a *app, _ map[string]any) error {
			a.library.Config = "" // The builder's own commands are not the package's.
			return a.execute(ctx, luamod.Options{}, func(e *engine.Engine, L *lua.LState) {
				if _, err := io.WriteString(a.stdout, manPage(a.commands(e, L))); err != nil {
					engine.Raise(L, err)
				}
			})
		},
	})
}

// roff returns text as lines in which nothing is a request or an escape.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n", "\n.br\n\\&").Replace(text) + "\n"
}

func manItem(term, text string) string { return ".TP\n.B\n" + roff(term) + roff(text) }

func manPage(commands []entry) string {
	page := `.TH TMUX\-BRIDGE 1 "" "tmux\-bridge ` + version() + `"
.nh
.ad l
.SH NAME
tmux\-bridge \- let agents and shells in tmux panes work together
.SH SYNOPSIS
.B tmux\-bridge
.RI [ flags "] " command " [" arguments ]
.SH DESCRIPTION
A target is a label, a pane id (%3), session:window[.pane] or a window index.
A selector is a comma list of targets and label globs (claude,worker\-*).
A duration is 30, 30s or 2m.
.SH OPTIONS
`
	new(globals).flags().VisitAll(func(f *pflag.Flag) {
		value, help := pflag.UnquoteUsage(f)
		term := "--" + f.Name + " " + value
		if f.Shorthand != "" {
			term = "-" + f.Shorthand + ", " + term
		}
		page += manItem(term, help)
	})
	page += ".SH COMMANDS\n"
	for _, c := range commands {
		if c.Hidden {
			continue
		} else if c.name != c.Name {
			page += ".SS\n" + roff("tmux-bridge "+c.name) + roff("The same as "+c.Name+".")
			continue
		}
		page += ".SS\n" + roff(usage(c.Command)) + roff(strings.TrimSpace(c.Summary+".\n"+c.Description))
		for _, p := range c.Args {
			if help := paramHelp(p); help != "" {
				page += manItem(p.Flag(), help)
			}
		}
		for _, p := range c.Flags {
			page += manItem(flagUsage(p), paramHelp(p))
		}
	}
	return page + ".SH ENVIRONMENT\n" +
		manItem("TMUX_BRIDGE_SOCKET", "The tmux server to use, in place of the calling pane's.") +
		manItem("TMUX_BRIDGE_PANE", "The calling pane, where it cannot be found out.") +
		".SH FILES\n" +
		manItem("~/.config/tmux-bridge/", "Your own commands/, agents/ and lib/. XDG_CONFIG_HOME moves it.") +
		manItem("~/.local/state/tmux-bridge/", "The log, held messages and runs. XDG_STATE_HOME moves it.") +
		".SH EXIT STATUS\n0 done, 1 failed or refused, 124 timed out, 130 interrupted. exec exits as its command did.\n" +
		".SH SEE ALSO\n.BR tmux (1)\n"
}
