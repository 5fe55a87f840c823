package host

import (
	"context"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// operand keeps a relative path from being read as an option.
func operand(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return "./" + name
}

// changedScript filters by minutes, which every find can do, and gets the exact times from
// stat. The GNU and the BSD stat have no flag in common.
const changedScript = `minutes=$((($(date +%s) - $2) / 60 + 2))
[ "$minutes" -gt 0 ] || minutes=1
if stat -c %s / >/dev/null; then flag=-c format='%Y %s %n'; else flag=-f format='%m %z %N'; fi
command -v find >/dev/null || { echo "find is not installed" >&2; exit 127; }
[ -f "$1" ] || set -- "$1/"
find -H "$1" -type f -mmin "-$minutes" -exec stat "$flag" "$mark$format" {} +
exit 0`

// Changed implements Files, in whole seconds of the host's clock.
func (s *SSH) Changed(ctx context.Context, folder string, since time.Time) ([]File, error) {
	parts, err := s.script(ctx, changedScript, operand(folder), strconv.FormatInt(max(since.Unix(), 0), 10))
	var files []File
	for _, part := range parts {
		fields := strings.SplitN(strings.TrimSuffix(part, "\n"), " ", 3)
		if len(fields) == 3 && int64(number(fields[0])) >= since.Unix() {
			files = append(files, File{path.Clean(fields[2]), int64(number(fields[1]))})
		}
	}
	return files, err
}

// blocks defines `blocks FILE FIRST COUNT`. Unlike tail, dd seeks on every system.
const (
	blockSize = 1024
	blocks    = `blocks() { if [ -e "$1" ]; then dd bs=1024 skip="$2" count="$3" <"$1" || exit; fi; }` + "\n"
)

// span returns the arguments of blocks that cover these bytes.
func span(file string, offset int64, limit int) []string {
	count := (offset%blockSize + int64(limit) + blockSize - 1) / blockSize
	return []string{operand(file), strconv.FormatInt(offset/blockSize, 10), strconv.FormatInt(max(count, 1), 10)}
}

// within returns just those bytes from what blocks printed.
func within(printed string, offset int64, limit int) []byte {
	printed = printed[min(int(offset%blockSize), len(printed)):]
	return append([]byte(nil), printed[:min(limit, len(printed))]...)
}

// Read implements Files.
func (s *SSH) Read(ctx context.Context, path string, offset int64, limit int) ([]byte, error) {
	parts, err := s.script(ctx, blocks+`blocks "$@"`, span(path, offset, limit)...)
	if err != nil {
		return nil, err
	}
	return within(parts[0], offset, limit), nil
}

const openFilesScript = `printf %s "$system$mark"
if [ "$system" = Linux ]; then QUOTING_STYLE=literal ls -ln "/proc/$1/fd/"; else PATH=$PATH:/usr/sbin lsof -nP -Fn -p "$1"; fi
exit 0`

// OpenFiles implements Files.
func (s *SSH) OpenFiles(ctx context.Context, pid int) ([]string, error) {
	parts, err := s.script(ctx, openFilesScript, strconv.Itoa(pid))
	if len(parts) < 2 {
		return nil, err
	}
	line := `(?m)^n(/.*)$`
	if parts[0] == "Linux" {
		line = `(?m)^.*? -> (/.*)$`
	}
	var paths []string
	for _, match := range regexp.MustCompile(line).FindAllStringSubmatch(parts[1], -1) {
		paths = append(paths, match[1])
	}
	return paths, nil
}
