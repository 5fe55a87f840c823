package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"tmux-bridge/engine"
	"tmux-bridge/engine/lint"
	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/compiler"
	"tmux-bridge/engine/luacats"
	"tmux-bridge/luamod"
)

var checkBuiltin = &Builtin{Run: runCheck, Command: engine.Command{
	Name: "check", Summary: "Find syntax errors, misspelt names and wrong arguments in Lua files, without running them",
	Description: "Prints file:line: message for each problem, and exits 1 if there is one.",
	Args:        []engine.Param{{Name: "files", Type: "path", Variadic: true, Help: "scripts, or - for stdin"}},
}}

type problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func (p problem) String() string {
	place := p.File
	if p.Line > 0 {
		place += fmt.Sprintf(":%d", p.Line)
	}
	return engine.Printable(strings.TrimSuffix(place+": "+p.Message+"; "+p.Hint, "; "))
}

// IsTestFile reports whether a file is named as a file of Lua tests.
func IsTestFile(name string) bool { return strings.HasSuffix(strings.ToLower(name), "_test.lua") }

func runCheck(ctx context.Context, a *App, values map[string]any) (err error) {
	e, problems := a.newEngine(luamod.Options{}), []problem{}
	workflows, tests := a.API(e, "arg"), a.API(e, "arg", "test")
	for _, file := range values["files"].([]any) {
		api := workflows
		if IsTestFile(file.(string)) {
			api = tests
		}
		if problems = append(problems, a.check(ctx, file.(string), api)...); ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	if a.JSON {
		err = json.NewEncoder(a.Stdout).Encode(problems)
	}
	for i := 0; i < len(problems) && !a.JSON && err == nil; i++ {
		_, err = fmt.Fprintln(a.Stdout, problems[i])
	}
	return cmp.Or(err, error(engine.Exit(min(len(problems), 1))))
}

func (a *App) check(ctx context.Context, file string, api *luacats.API) (problems []problem) {
	source, file, err := a.readScript(ctx, file)
	if err == nil {
		_, err = compiler.Compile(source, file)
	}
	if syntax, ok := errors.AsType[*lua51.Error](err); ok {
		line := syntax.Stack[0].Line
		return []problem{{file, line, strings.TrimPrefix(err.Error(), fmt.Sprintf("%s:%d: ", file, line)), ""}}
	} else if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return []problem{{file, 0, unreadable.Err.Error(), ""}}
	} else if err != nil {
		return []problem{{file, 0, err.Error(), ""}}
	}
	chunk, _ := compiler.Parse(source, file) // It has just compiled, so it parses.
	for _, p := range lint.Check(chunk, api) {
		problems = append(problems, problem{file, p.Line, p.Message, cmp.Or(p.Hint, engine.Suggest(p.Name, p.Known))})
	}
	return problems
}

// API returns the names that a script can use: the engine's API, the given globals, and the
// functions in the user's lib/, whose parameters are unknown.
func (a *App) API(e *engine.Engine, globals ...string) *luacats.API {
	api := e.API()
	for _, name := range globals {
		api.Add(lint.Globals, &luacats.Member{Name: name, Type: name})
	}
	for namespace, names := range luamod.UserMembers(a.Library) {
		for _, name := range names {
			if api.Add(luamod.ClassOf(namespace), &luacats.Member{Name: name}); namespace == "server" {
				api.Add("bridge", &luacats.Member{Name: name})
			}
		}
	}
	return api
}
