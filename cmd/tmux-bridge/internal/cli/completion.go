package cli

import (
	"context"
	"embed"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/pflag"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
)

//go:embed completions
var completionScripts embed.FS

var completionBuiltin = &Builtin{Run: runCompletion, Command: engine.Command{
	Name: "completion", Summary: "Print a shell's completion script", Literal: true,
	Description: "bash: eval \"$(tmux-bridge completion bash)\"\n" +
		"zsh:  source <(tmux-bridge completion zsh), after compinit\n" +
		"fish: tmux-bridge completion fish | source",
	Args: []engine.Param{
		{Name: "shell", Choices: []string{"bash", "zsh", "fish"}},
		{Name: "line", Optional: true, Variadic: true, Help: "the command line so far; the completion script passes it"},
	},
}}

// A candidate is a possible completion of the word at the cursor.
type candidate struct{ word, help string }

// runCompletion prints a shell's script. Called by that script, it prints "files" to ask for file
// names, or "words" and then one candidate a line.
func runCompletion(ctx context.Context, a *App, values map[string]any) error {
	shell, out := values["shell"].(string), a.Stdout
	typed, _ := values["line"].([]any)
	if len(typed) == 0 {
		script, err := completionScripts.ReadFile("completions/" + shell)
		if err == nil {
			_, err = out.Write(script)
		}
		return err
	}
	line := typed[0].(string)
	words, _ := shellWords(line)
	if len(words) < 2 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	a.Stdin, a.Stdout = strings.NewReader(""), io.Discard // A command's file may read or print as it loads.
	var found []candidate
	var files bool
	if err := a.execute(ctx, luamod.Options{}, func(e *engine.Engine, L *lua.LState) {
		found, files = a.complete(e, L, words[1:])
	}); engine.ExitCode(err) != 0 {
		return err
	}

	answer, current := "words\n", words[len(words)-1]
	if files {
		answer = "files\n"
	}
	for _, c := range found {
		if !strings.HasPrefix(c.word, current) || strings.ContainsFunc(c.word, unicode.IsControl) {
			continue
		}
		help := strings.Join(strings.Fields(engine.Printable(c.help)), " ")
		switch shell {
		case "bash":
			answer += bashReplacement(c.word, line, typed[len(typed)-1].(string)) + "\n"
		case "zsh":
			answer += strings.NewReplacer(`\`, `\\`, ":", `\:`).Replace(c.word)
			if help != "" {
				answer += ":" + help
			}
			answer += "\n"
		default:
			answer += c.word + "\t" + help + "\n"
		}
	}
	_, err := io.WriteString(out, answer)
	return err
}

// complete returns the candidates for the last word, or files if the shell should offer file names.
func (a *App) complete(e *engine.Engine, L *lua.LState, words []string) (found []candidate, files bool) {
	flags, current := a.flags(), words[len(words)-1]
	var command *engine.Command
	takesFlags, given := true, 0
	for len(words) > 1 {
		width, known := flagWidth(flags, words)
		switch {
		case takesFlags && words[0] == "--":
			takesFlags, width = false, 1
		case takesFlags && width == len(words):
			return a.values(L, flagParam(command, words[0]), "", current)
		case takesFlags && width > 0:
			if known || isServerFlag(words[0]) {
				_ = flags.Parse(words[:width]) // It may choose the server whose panes are offered.
			}
		case command == nil && isScriptPath(words[0]):
			return nil, true
		case command == nil:
			command, width = a.loadCommand(e, L, words[0]), 1
			addFlags(flags, command)
			command = withoutReplacedArgs(flags, command, words[1:])
		default:
			given, width, takesFlags = given+1, 1, takesFlags && !command.Literal
		}
		words = words[width:]
	}

	name, value, joined := strings.Cut(current, "=")
	switch {
	case takesFlags && strings.HasPrefix(current, "--") && joined:
		return a.values(L, flagParam(command, name), name+"=", value)
	case takesFlags && strings.HasPrefix(current, "-"):
		flags.VisitAll(func(f *pflag.Flag) {
			found = append(found, candidate{"--" + f.Name, strings.ReplaceAll(f.Usage, "`", "")})
		})
	case command == nil && strings.ContainsAny(current, "/."):
		return nil, true
	case command == nil, given == 0 && (command.Name == "help" || command.Name == "show"):
		for _, c := range a.commands(e, L) {
			if !c.Hidden {
				found = append(found, candidate{c.name, c.Summary})
			}
		}
	case command.Name == "run": // A workflow's arguments are often files too.
		return nil, true
	case given < len(command.Args):
		return a.values(L, command.Args[given], "", current)
	case given > 0 && len(command.Args) > 0 && command.Args[len(command.Args)-1].Variadic:
		return a.values(L, command.Args[len(command.Args)-1], "", current)
	}
	return found, false
}

func flagParam(c *engine.Command, flag string) engine.Param {
	if flag == "-S" || flag == "--socket" {
		return engine.Param{Type: "path"}
	} else if c != nil {
		if i := slices.IndexFunc(c.Flags, func(p engine.Param) bool { return "--"+p.Flag() == flag }); i >= 0 {
			return c.Flags[i]
		}
	}
	return engine.Param{}
}

// values returns the candidates for a parameter, each with prefix in front.
func (a *App) values(L *lua.LState, p engine.Param, prefix, typed string) (found []candidate, files bool) {
	for _, choice := range p.Choices {
		found = append(found, candidate{word: prefix + choice})
	}
	// Pressing Tab must not open a connection, which may ask for a password.
	if p.Type != "target" && p.Type != "selector" || a.ssh != "" {
		return found, p.Type == "path"
	}
	var chosen []string
	if comma := strings.LastIndexByte(typed, ','); comma >= 0 && p.Type == "selector" {
		chosen, prefix, typed = strings.Split(typed[:comma], ","), prefix+typed[:comma+1], typed[comma+1:]
	}
	panes, _ := a.Server().Panes(L.Context())
	for _, pane := range panes {
		word, other := pane.Label, pane.ID
		if word == "" || strings.HasPrefix(typed, "%") {
			word, other = other, word
		}
		if !slices.Contains(chosen, word) {
			found = append(found, candidate{prefix + word, other + " " + pane.Command})
		}
	}
	return found, false
}
