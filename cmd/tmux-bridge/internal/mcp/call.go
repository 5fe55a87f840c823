package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/cmd/tmux-bridge/internal/cli"
	"tmux-bridge/engine"
	"tmux-bridge/luamod"
	"tmux-bridge/tmux"
)

func (s *toolServer) toolEngine(options engine.Options, reader *tmux.Reader) *engine.Engine {
	options.Library, options.Stdin, options.Stdout = s.Library, strings.NewReader(""), options.Stderr
	e := engine.New(options)
	luamod.Open(e, luamod.Options{Server: s.Server, Reader: reader, Version: s.Version})
	return e
}

// call runs one tool in an engine of its own.
func (s *toolServer) call(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	s.calls.Add(1)
	defer s.calls.Done()
	s.Server().Prepare()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.running, func() { cancel(context.Cause(s.running)) })()
	session := s.sessions.enter(request.Params)
	defer session.leave()
	progress := reportProgress(ctx, request)
	defer progress.stop()

	var o outcome
	e := s.toolEngine(engine.Options{
		Stderr: io.MultiWriter(&o.notes, progress), Readable: &o.text, OnWait: progress.begin,
	}, session.reader)
	err := e.Run(ctx, func(L *lua.LState) {
		command := s.loadTool(e, L, request.Params.Name)
		if command == nil {
			engine.Raise(L, engine.Fail("usage", "%s is no longer a tool", request.Params.Name))
		}
		values, err := toolValues(command, request.Params.Arguments)
		if err != nil {
			engine.Raise(L, err)
		}
		session.introduce(L)
		cli.BeforeCommand(L)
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

// maxResult, in bytes, is far more than a model reads, but too little to make a client disconnect.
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

// An outcome is the output of a command so far.
type outcome struct {
	results     []any
	size        int // of the results, as JSON
	text, notes boundedText
}

// result returns the outcome both as text and as structured content, since some clients
// show their model only one of them.
func (o *outcome) result(e *engine.Engine, err error) *sdk.CallToolResult {
	code := engine.ExitCode(err)
	output, notes := o.text.String(), o.notes.String()
	data, parts := map[string]any{"exit_code": code}, []string{output, notes}
	if o.size > maxResult {
		data["text"] = output
	} else if len(o.results) == 1 {
		data["result"] = o.results[0]
	} else if len(o.results) > 1 {
		data["results"] = o.results
	}
	if notes != "" {
		data["notes"] = notes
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
	text := cmp.Or(strings.Join(lines, "\n"), "(done, with no output)")
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, StructuredContent: data, IsError: code != 0}
}

// A boundedText is a buffer with a size limit, which stops a command whose output never ends.
type boundedText struct{ text strings.Builder }

func (b *boundedText) String() string { return clip(b.text.String()) }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len() > engine.MaxInput {
		return 0, engine.Fail("limit", "the command was stopped: its output is over a tool's limit of %d MiB", engine.MaxInput>>20)
	}
	return b.text.Write(p)
}
