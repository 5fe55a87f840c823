package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tmux-bridge/cmd/tmux-bridge/internal/cli"
	"tmux-bridge/engine"
)

// toolParams leaves out --raw whatever a declaration says, since a user may have a copy of an
// older send. An agent runs a raw "!command" with no dialog, outside the caller's sandbox.
func toolParams(c *engine.Command) []engine.Param {
	flags := slices.DeleteFunc(slices.Clone(c.Flags), func(p engine.Param) bool { return p.Name == "raw" })
	return slices.DeleteFunc(slices.Concat(c.Args, flags), func(p engine.Param) bool { return !p.Tool })
}

func describeTool(c *engine.Command) *sdk.Tool {
	properties, required := map[string]any{}, []string{}
	for _, p := range toolParams(c) {
		if properties[p.Name] = paramSchema(p); !p.Optional {
			required = append(required, p.Name)
		}
	}
	return &sdk.Tool{
		Name: c.Name, Description: strings.TrimSpace(c.Summary + "\n\n" + c.Description),
		InputSchema: map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false},
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: c.Effect == "read", DestructiveHint: new(c.Effect == "destructive")},
	}
}

func paramSchema(p engine.Param) map[string]any {
	schema, meaning := map[string]any{"type": "string"}, ""
	switch p.Type {
	case "boolean", "integer", "number":
		schema["type"] = p.Type
	case "duration":
		schema["type"], meaning = "number", "in seconds"
	case "target":
		meaning = "a label, a pane id such as %3, or session:window.pane"
	case "selector":
		meaning = "a comma-separated list of labels, pane ids and label globs"
	}
	if p.Choices != nil && schema["type"] == "string" {
		schema["enum"] = p.Choices
	}
	if p.Variadic {
		schema = map[string]any{"type": "array", "items": schema}
	}
	help := strings.TrimSuffix(p.Help, "or - for stdin")
	if text := strings.Trim(meaning+"; "+help, ";, "); text != "" {
		schema["description"] = text
	}
	if p.Default != nil {
		schema["default"] = p.Default
	}
	return schema
}

// toolValues checks a call's arguments by the same rules as a command line.
func toolValues(c *engine.Command, arguments json.RawMessage) (map[string]any, error) {
	var given map[string]any
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	if decoder.UseNumber(); len(arguments) > 0 && decoder.Decode(&given) != nil {
		return nil, engine.Fail("usage", "the arguments must be a JSON object")
	}
	values, names := map[string]any{}, []string{}
	params := toolParams(c)
	for _, p := range params {
		names = append(names, p.Name)
	}
	takes := c.Name + " takes " + cmp.Or(strings.Join(names, ", "), "no arguments")
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, engine.Fail("usage", "unknown argument '%.80s'", name).WithHint(takes).WithHint(engine.Suggest(name, names))
		}
		words, err := toolWords(params[i], given[name])
		if len(words) > 0 {
			values[name], err = cli.ParseWords(params[i], words)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, p := range params {
		replacement := values[strings.ReplaceAll(p.Unless, "-", "_")]
		if replaced := replacement != nil && replacement != false; replaced && values[p.Name] != nil {
			return nil, engine.Fail("usage", "give %s or %s, not both", p.Name, p.Unless)
		} else if !p.Optional && values[p.Name] == nil {
			return nil, engine.Fail("usage", "%s needs '%s'", c.Name, p.Name).WithHint(takes)
		}
	}
	return values, nil
}

// toolWords returns a JSON value as it would be typed. Null is no value.
func toolWords(p engine.Param, value any) (words []string, err error) {
	items, isList := value.([]any)
	if value == nil {
		return nil, nil
	} else if !isList || !p.Variadic {
		items = []any{value}
	}
	for _, item := range items {
		switch item.(type) {
		case string, bool, json.Number:
			words = append(words, fmt.Sprint(item))
		default:
			return nil, engine.Fail("usage", "%s takes text, a number, true or false, not a list, an object or null", p.Name)
		}
		if len(words[len(words)-1]) > engine.MaxInput {
			return nil, engine.Fail("invalid", "%s is over the limit of %d MiB", p.Name, engine.MaxInput>>20)
		}
	}
	return words, nil
}
