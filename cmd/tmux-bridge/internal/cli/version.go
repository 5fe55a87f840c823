package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"tmux-bridge/engine"
)

var versionBuiltin = &Builtin{Run: runVersion, Command: engine.Command{Name: "version", Summary: "Print the version"}}

func runVersion(_ context.Context, a *App, _ map[string]any) error {
	format := "tmux-bridge %s (%s, %s/%s)\n"
	if a.JSON {
		format = `{"version":%q,"go":%q,"os":%q,"arch":%q}` + "\n"
	}
	_, err := fmt.Fprintf(a.Stdout, format, a.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}

// version returns the release if there is one, or else the version that Go recorded in the binary.
func version(release string) string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "devel"
}
