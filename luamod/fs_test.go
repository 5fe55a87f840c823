package luamod

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestFilesArePrivateAndAppendsKeepLinesWhole(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "new")
	prints(t, nil, `
		local fs, folder = bridge.fs, `+strconv.Quote(folder)+`
		local log = folder .. "/log"
		local function show(path) print((fs.read(path):gsub("\n", "|"))) end
		print(fs.read(log), fs.stat(log), #fs.list(folder))
		fs.write(log, "partial")
		fs.append(log, "one")
		show(log)
		fs.append(log, "two", { rotate = 5 })
		show(log .. ".1")
		show(log)
		print(table.concat(fs.list(folder), " "))
		print(fs.lock(log, function() return fs.lock(log, error) end))`,
		"nil\tnil\t0", "partial|one|", "partial|one|", "two|", "log log.1", "true\tfalse")
	for _, name := range []string{"", "log", "log.1"} {
		if info, err := os.Stat(filepath.Join(folder, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%q is not private: %v, %v", name, info, err)
		}
	}
}
