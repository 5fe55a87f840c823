package engine

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine/lua51"
	"tmux-bridge/engine/lua51/compiler"
)

// A Library finds scripts. One Library may serve many Engines at once.
type Library struct {
	Bundled fs.FS
	Config  string // the user's folder, whose files replace commands and profiles, and add modules
	Beside  string // the folder of the workflow's file, where require looks

	compiled sync.Map // bundled path → *lua.FunctionProto
	sources  sync.Map // a user's chunk name → source, for error reports
}

const bundledPrefix = "bundled:"

func isBundled(chunk string) bool { return strings.HasPrefix(chunk, bundledPrefix) }

// MaxInput is the most bytes that a script or a text may have.
const MaxInput = 16 << 20

// ReadLimited reads all of r, and fails beyond MaxInput. what names r in that error.
func ReadLimited(r io.Reader, what string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxInput+1))
	if len(data) > MaxInput {
		return nil, Fail("invalid", "%s is over the limit of %d MiB", what, MaxInput>>20)
	}
	return data, err
}

// ReadFile is ReadLimited for a file.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	return ReadLimited(file, path)
}

// Compile compiles a user's chunk, and keeps its source for error reports.
func (l *Library) Compile(source []byte, name string) (*lua.FunctionProto, error) {
	l.Remember(name, source)
	return compiler.Compile(source, name)
}

// Remember keeps a chunk's source for error reports.
func (l *Library) Remember(name string, source []byte) { l.sources.Store(name, source) }

func (l *Library) source(name string) []byte {
	stored, _ := l.sources.Load(name)
	source, ok := stored.([]byte)
	if info, err := os.Stat(name); !ok && err == nil && info.Mode().IsRegular() {
		source, _ = ReadFile(name)
	}
	return source
}

func (l *Library) line(frame lua51.Frame) string {
	lines := strings.Split(strings.TrimPrefix(string(l.source(frame.Source)), "\ufeff"), "\n")
	if frame.Line < 1 || frame.Line > len(lines) || strings.Contains(lines[frame.Line-1], "\x00") {
		return ""
	}
	line := []rune(strings.TrimSpace(lines[frame.Line-1]))
	return string(line[:min(len(line), 200)])
}

// inFolder compiles a user's file, or returns nil if there is none.
func (l *Library) inFolder(folder, path string) (*lua.FunctionProto, error) {
	if folder == "" {
		return nil, nil
	}
	path = filepath.Join(folder, path)
	source, err := ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return l.Compile(source, path)
}

// Script compiles the user's or else the bundled script at a path such as
// "commands/read.lua". It returns nil if there is none.
func (l *Library) Script(path string) (*lua.FunctionProto, error) {
	if !fs.ValidPath(path) {
		return nil, nil
	}
	if proto, err := l.inFolder(l.Config, path); proto != nil || err != nil {
		return proto, err
	}
	return l.bundled(path)
}

func (l *Library) bundled(path string) (*lua.FunctionProto, error) {
	if proto, ok := l.compiled.Load(path); ok {
		return proto.(*lua.FunctionProto), nil
	}
	source, err := fs.ReadFile(l.Bundled, path)
	if err != nil {
		return nil, nil
	}
	proto, err := compiler.Compile(source, bundledPrefix+path)
	if err == nil {
		l.compiled.Store(path, proto)
	}
	return proto, err
}

// module finds a public module for require. For "lib.x" the bundled file comes before the user's,
// and for "agents.x" after it. If neither exists, and for any other name, it looks in the
// workflow's folder and then in the user's lib/.
func (l *Library) module(name string) (proto *lua.FunctionProto, err error) {
	path := modulePath(name)
	if strings.HasPrefix(path, "lib/") {
		proto, err = l.bundled(path)
	}
	if proto == nil && err == nil && (strings.HasPrefix(path, "lib/") || strings.HasPrefix(path, "agents/")) {
		proto, err = l.Script(path)
	}
	if proto == nil && err == nil {
		proto, err = l.inFolder(l.Beside, path)
	}
	if proto == nil && err == nil {
		return l.inFolder(l.Config, "lib/"+path)
	}
	return proto, err
}

func modulePath(name string) string { return strings.ReplaceAll(name, ".", "/") + ".lua" }

// Names lists the scripts in a folder such as "commands", the user's included.
func (l *Library) Names(folder string) []string {
	entries, _ := fs.ReadDir(l.Bundled, folder)
	if l.Config != "" {
		own, _ := os.ReadDir(filepath.Join(l.Config, folder))
		entries = append(entries, own...)
	}
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".lua"); ok && !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, "_test") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
