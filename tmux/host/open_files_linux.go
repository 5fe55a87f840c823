package host

import (
	"os"
	"path/filepath"
	"strconv"
)

func openFiles(pid int) []string {
	var paths []string
	folder := "/proc/" + strconv.Itoa(pid) + "/fd/"
	descriptors, _ := os.ReadDir(folder)
	for _, descriptor := range descriptors {
		if path, _ := os.Readlink(folder + descriptor.Name()); filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
