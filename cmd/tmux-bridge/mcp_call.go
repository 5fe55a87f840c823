package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/tmux"
)

func (s *toolServer) toolEngine(options engine.Options, reader *tmux.Reader) *engine.Engine {
	options.Library, options.Stdin, options.Stdout = s.library, strings.NewReader(""), options.Stderr
	e := engine.New(options)
	luamod.Open(e, luamod.Options{Server: s.server, Reader: reader, Version: version()})
	return e
}

// call runs one tool in an engine of its own.
func (s *toolServer) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	s.calls.Add(1)
	defer s.calls.Done()
	s.server().Prepare()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.life, func() { cancel(context.Cause(s.life)) })()
	session := s.sessions.enter(request.Params)
	defer session.leave()
	progress := reportProgress(ctx, request)
	defer progress.stop()

	var o outcome
	e := s.toolEngine(engine.Options{
		Stderr: io.MultiWriter(&o.notes, progress), Readable: &o.text, OnWait: progress.begin,
	}, session.reader)
	err := e.Run(ctx, func(L *lua.LState) {
		command := loadTool(e, L, request.Params.Name)
		if command == nil {
			engine.Raise(L, engine.Fail("usage", "%s is no longer a tool", request.Params.Name))
		}
		values, err := toolValues(command, request.Params.Arguments)
		if err != nil {
			engine.Raise(L, err)
		}
		session.introduce(L)
		reviveHeld(L)
		code := e.Invoke(L, command, values, func(data lua.LValue) {
			encoded, failure := engine.JSON(L, data, "")
			if o.size += len(encoded); failure != nil {
				err = failure
			} else if o.size <= maxResult {
				o.results = append(o.results, json.RawMessage(encoded))
			}
		})
		if err != nil {
			engine.Raise(L, err)
		} else if code != 0 {
			engine.Raise(L, engine.Exit(code))
		}
	})
	return o.result(e, err), nil
}

// maxResult is far more than a model takes in, and less than makes a client hang up.
const maxResult = 256 << 10

// clip keeps the end of a text that is over maxResult.
func clip(text string) string {
	if over := len(text) - maxResult; over > 0 {
		for over < len(text) && !utf8.RuneStart(text[over]) {
			over++
		}
		return fmt.Sprintf("[the first %d bytes are left out]\n%s", over, text[over:])
	}
	return text
}

// An outcome is what a command has given so far.
type outcome struct {
	results     []any
	size        int // of the results, as JSON
	text, notes boundedText
}

// result says everything twice: some clients show their model only the text, and some
// only the structured content.
func (o *outcome) result(e *engine.Engine, err error) *mcp.CallToolResult {
	code := engine.ExitCode(err)
	data, parts := map[string]any{"exit_code": code}, []string{o.text.String(), o.notes.String()}
	if o.size > maxResult {
		data["text"] = parts[0]
	} else if len(o.results) == 1 {
		data["result"] = o.results[0]
	} else if len(o.results) > 1 {
		data["results"] = o.results
	}
	if o.notes.Len() > 0 {
		data["notes"] = o.notes.String()
	}
	if explained := e.Explain(err, false); explained != "" {
		failure := e.Describe(err)
		data["error"] = struct {
			Kind    string `json:"kind,omitempty"`
			Message string `json:"message"`
			Detail  string `json:"detail,omitempty"`
			Hint    string `json:"hint,omitempty"`
		}{failure.Kind, clip(failure.Message), clip(failure.Detail), failure.Hint}
		parts = append(parts, clip(explained))
	} else if code != 0 {
		parts = append(parts, fmt.Sprintf("exit code %d", code))
	}
	var lines []string
	for _, part := range parts {
		if part != "" {
			lines = append(lines, strings.TrimSuffix(part, "\n"))
		}
	}
	if lines == nil {
		lines = []string{"(done, with no output)"}
	}
	return &mcp.CallToolResult{
		Content: []mcp.Content{&mcp.TextContent{Text: strings.Join(lines, "\n")}}, StructuredContent: data, IsError: code != 0,
	}
}

// A boundedText fails a command that never stops giving output, which no call can return.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Len() int       { return b.text.Len() }
func (b *boundedText) String() string { return clip(b.text.String()) }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.Len() > engine.MaxInput {
		return 0, engine.Fail("limit", "the command was stopped: its output is over a tool's limit of %d MiB", engine.MaxInput>>20)
	}
	return b.text.Write(p)
}
