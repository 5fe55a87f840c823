package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"tmux-bridge/engine"
	"tmux-bridge/tmux"
	"tmux-bridge/tmux/host"
)

// globals are the flags that every command takes, before or after its name.
type globals struct {
	serverFlags
	JSON, help bool
}

type serverFlags struct{ socket, socketName, ssh string }

func (g *globals) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVarP(&g.socket, "socket", "S", g.socket, "use the tmux server at this `PATH`")
	flags.StringVarP(&g.socketName, "socket-name", "L", g.socketName, "use the tmux server with this `NAME`")
	flags.StringVar(&g.ssh, "ssh", g.ssh, "use a tmux server on this `HOST`, through ssh")
	flags.BoolVar(&g.JSON, "json", g.JSON, "print data as JSON")
	flags.BoolVarP(&g.help, "help", "h", g.help, "show how a command is used")
	return flags
}

func isServerFlag(word string) bool {
	return slices.ContainsFunc([]string{"-S", "-L", "--socket", "--ssh"}, func(flag string) bool { return strings.HasPrefix(word, flag) })
}

func (g serverFlags) address() tmux.Address {
	var remote host.Host
	if g.ssh != "" {
		remote = host.NewSSH(g.ssh)
	}
	if g.socket != "" {
		return tmux.Address{Socket: g.socket, Host: remote, Reason: "-S names it"}
	} else if g.socketName != "" {
		return tmux.Address{Name: g.socketName, Host: remote, Reason: "-L names it"}
	} else if remote != nil { // $TMUX and the like describe this machine, not that host.
		return tmux.Address{Host: remote, Reason: "it is that host's default"}
	}
	return tmux.Locate(context.Background())
}

// parseGlobals returns the command's name and what follows it.
func (g *globals) parseGlobals(args []string) (name string, rest []string, err error) {
	if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		flags := g.flags()
		flags.SetInterspersed(false)
		showVersion := flags.BoolP("version", "V", false, "")
		if err := parseFlags(flags, args); err != nil {
			return "", nil, err
		} else if *showVersion {
			return "version", nil, nil
		}
		args = flags.Args()
	}
	switch {
	case len(args) == 0:
		g.help = false
		return "help", nil, nil
	case isScriptPath(args[0]):
		return "run", args, nil // #!/usr/bin/env tmux-bridge
	}
	return args[0], args[1:], nil
}

func isScriptPath(word string) bool {
	return strings.Contains(word, "/") || strings.HasSuffix(word, ".lua")
}

func parseFlags(flags *pflag.FlagSet, args []string) error {
	err := flags.Parse(args)
	if err == nil {
		// An empty value, as from an unset variable, must not fall back to another server.
		flags.Visit(func(f *pflag.Flag) {
			if isServerFlag("--"+f.Name) && f.Value.String() == "" {
				err = engine.Fail("usage", "--%s is empty", f.Name)
			} else if f.Name == "ssh" && host.CheckName(f.Value.String()) != nil {
				err = engine.Fail("usage", "--ssh: %v", host.CheckName(f.Value.String()))
			}
		})
		return err
	}
	failure := engine.Fail("usage", "%v", err)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		failure.Hint = engine.Suggest("--"+unknown.GetSpecifiedName(), names)
	}
	return failure
}

// parse returns a command's arguments and flags by name. For --help it prints the help and returns nil.
func (a *App) parse(c *engine.Command, args []string) (map[string]any, error) {
	flags := a.flags()
	addFlags(flags, c)
	c = withoutReplacedArgs(flags, c, args)
	flagWords, words := split(flags, c, args)
	err := parseFlags(flags, flagWords)
	if stray := flags.Args(); err == nil && (len(stray) > 0 || slices.Contains(flagWords, "--")) {
		err = engine.Fail("usage", "unexpected words after the text and its flags").WithHint("quote all of the text as one argument, or put -- before it")
	}
	if err == nil && a.help {
		_, err = io.WriteString(a.Stdout, commandHelp(c))
		return nil, err
	}
	values := map[string]any{}
	for _, p := range c.Flags {
		if flag := flags.Lookup(p.Flag()); flag.Changed && err == nil {
			given := []string{flag.Value.String()}
			if list, ok := flag.Value.(pflag.SliceValue); ok {
				given = list.GetSlice()
			}
			values[p.Name], err = ParseWords(p, given)
		}
	}
	for _, p := range c.Args {
		count := min(len(words), 1)
		if p.TakesRest() {
			count = len(words)
		}
		if err == nil && count > 0 {
			values[p.Name], err = ParseWords(p, words[:count])
		} else if err == nil && !p.Optional {
			err = engine.Fail("usage", "%s needs <%s>", c.Name, p.Flag())
		}
		words = words[count:]
	}
	if err == nil && len(words) > 0 {
		err = engine.Fail("usage", "unexpected argument '%.80s'", words[0])
	}
	if failure, ok := errors.AsType[*engine.Error](err); ok && failure.Hint == "" {
		failure.Hint = "usage: " + usage(c)
	}
	if err != nil {
		return nil, err
	}
	return values, nil
}

// withoutReplacedArgs drops each argument that a leading flag replaces, as --all replaces a selector.
func withoutReplacedArgs(flags *pflag.FlagSet, c *engine.Command, args []string) *engine.Command {
	fewer := *c
	for len(args) > 0 {
		width, known := flagWidth(flags, args)
		if !known {
			break
		}
		fewer.Args = slices.DeleteFunc(slices.Clone(fewer.Args), func(p engine.Param) bool { return "--"+p.Unless == args[0] })
		args = args[width:]
	}
	return &fewer
}

func addFlags(flags *pflag.FlagSet, c *engine.Command) {
	for _, p := range c.Flags {
		switch {
		case p.Type == "boolean":
			flags.Bool(p.Flag(), false, p.Help)
		case p.Variadic:
			flags.StringArray(p.Flag(), nil, p.Help)
		default:
			flags.String(p.Flag(), "", p.Help)
		}
	}
}

// ParseWords converts the words given for a parameter to its value.
func ParseWords(p engine.Param, words []string) (any, error) {
	if !p.Variadic {
		return p.Parse(strings.Join(words, " "))
	}
	list := make([]any, len(words))
	for i, word := range words {
		var err error
		if list[i], err = p.Parse(word); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// split sorts arguments into flags with their values, and the other words.
func split(flags *pflag.FlagSet, c *engine.Command, args []string) (flagWords, words []string) {
	textAt := slices.IndexFunc(c.Args, func(p engine.Param) bool { return p.Type == "text" })
	for len(args) > 0 {
		width, known := flagWidth(flags, args)
		// Where the text may start, a short flag counts as text, and so does a flag with nothing after it.
		beforeText := known && strings.HasPrefix(args[0], "--") && (width < len(args) || textAt == 0 || args[0] == "--help")
		switch {
		case c.Literal && len(words) > 0:
			return flagWords, append(words, args...)
		case args[0] == "--":
			return flagWords, append(words, args[1:]...)
		case len(words) == textAt && !beforeText:
			if endsInFlags(flags, args) {
				return append(flagWords, args[1:]...), append(words, args[0])
			}
			return flagWords, append(words, args...)
		case width > 0:
			flagWords, args = append(flagWords, args[:width]...), args[width:]
		default:
			words, args = append(words, args[0]), args[1:]
		}
	}
	return flagWords, words
}

// flagWidth returns how many arguments the flag at the front takes up, or 0 if it is none.
func flagWidth(flags *pflag.FlagSet, args []string) (width int, known bool) {
	word := args[0]
	if len(word) < 2 || word[0] != '-' || word[1] >= '0' && word[1] <= '9' {
		return 0, false
	}
	var flag *pflag.Flag
	name, _, joined := strings.Cut(word[2:], "=")
	if word[1] == '-' {
		flag = flags.Lookup(name)
	} else if len(word) == 2 {
		flag = flags.ShorthandLookup(word[1:])
	}
	if flag == nil || joined || flag.NoOptDefVal != "" {
		return 1, flag != nil
	}
	return min(2, len(args)), true
}

// endsInFlags reports whether the words after the first word of a text are flags, not more
// text. They are flags if all are long flags of this command, or if the text was quoted
// and a long flag, even a misspelt one, comes next.
func endsInFlags(flags *pflag.FlagSet, args []string) bool {
	rest := args[1:]
	if len(rest) > 0 && strings.HasPrefix(rest[0], "--") && strings.ContainsAny(args[0], " \n") {
		return true
	}
	for len(rest) > 0 {
		width, known := flagWidth(flags, rest)
		if !known || !strings.HasPrefix(rest[0], "--") || rest[0] == "--help" {
			return false
		}
		rest = rest[width:]
	}
	return true
}
