package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestLua runs every *_test.lua of the project with `tmux-bridge test`.
func TestLua(t *testing.T) {
	root, _ := filepath.Abs(repository)
	for _, folder := range []string{"scripts", "luamod", "examples"} {
		err := fs.WalkDir(os.DirFS(root), folder, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, "_test.lua") {
				t.Run(filepath.Base(path), func(t *testing.T) {
					contains(t, newWorld(t).ok("test", filepath.Join(root, path)), " passed, 0 failed")
				})
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
