package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"tmux-bridge/engine"
)

// release is set by the Makefile, from git.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "devel"
}

func init() {
	builtins = append(builtins, &builtin{
		engine.Command{Name: "version", Summary: "Print the version"},
		func(_ context.Context, a *app, _ map[string]any) error {
			format := "tmux-bridge %s (%s, %s/%s)\n"
			if a.json {
				format = `{"version":%q,"go":%q,"os":%q,"arch":%q}` + "\n"
			}
			_, err := fmt.Fprintf(a.stdout, format, version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	})
}
