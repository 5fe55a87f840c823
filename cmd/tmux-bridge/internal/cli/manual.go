package cli

import (
	"context"
	"strings"

	"github.com/spf13/pflag"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
)

var manPageBuiltin = &Builtin{Run: runManPage, Command: engine.Command{
	Name: "man-page", Summary: "Print tmux-bridge(1), for packages", Hidden: true,
}}

func runManPage(ctx context.Context, a *App, _ map[string]any) error {
	a.Library.Config = "" // Leave out the personal commands of whoever builds the package.
	return a.printText(ctx, func(e *engine.Engine, L *lua.LState) string { return manPage(a.Version, a.commands(e, L)) })
}

// roff escapes text so that man shows it literally.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "\n", "\n.br\n\\&").Replace(text) + "\n"
}

func manItem(term, text string) string { return ".TP\n.B\n" + roff(term) + roff(text) }

func manPage(version string, commands []entry) string {
	page := `.TH TMUX\-BRIDGE 1 "" "tmux\-bridge ` + version + `"
.nh
.ad l
.SH NAME
tmux\-bridge \- let agents and shells in tmux panes work together
.SH SYNOPSIS
.B tmux\-bridge
.RI [ flags "] " command " [" arguments ]
.SH DESCRIPTION
` + roff(targetHelp+"A duration is 30, 30s or 2m.") + ".SH OPTIONS\n"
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
		eachParam(c.Command, func(term, help string) { page += manItem(term, help) })
	}
	return page + ".SH ENVIRONMENT\n" +
		manItem("TMUX_BRIDGE_SOCKET", "The tmux server to use, in place of the calling pane's.") +
		manItem("TMUX_BRIDGE_PANE", "The calling pane, for when it cannot be detected.") +
		".SH FILES\n" +
		manItem("~/.config/tmux-bridge/", "Your own commands/, agents/ and lib/. XDG_CONFIG_HOME moves it.") +
		manItem("~/.local/state/tmux-bridge/", "The log, held messages and runs. XDG_STATE_HOME moves it.") +
		".SH EXIT STATUS\n0 done, 1 failed or refused, 124 timed out, 130 interrupted. exec exits as its command did.\n" +
		".SH SEE ALSO\n.BR tmux (1)\n"
}
