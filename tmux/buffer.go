package tmux

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"tmux-bridge/tmux/host"
)

// tmux logs every command with its arguments, for show-messages. So text for a pane is
// never an argument: the batch loads it into a buffer from one of the client's pipes, and
// deletes the buffer afterwards.
type buffer struct{ name, text string }

// A bufferSet is the buffers of one request.
type bufferSet struct {
	all   []buffer
	names map[string]string
}

// name returns the buffer that will hold a text, which must not be empty.
func (b *bufferSet) name(text string) string {
	if b.names == nil {
		b.names = map[string]string{}
	}
	if b.names[text] == "" {
		b.names[text] = "tmux-bridge-" + host.Token()
		b.all = append(b.all, buffer{b.names[text], text})
	}
	return b.names[text]
}

func textsOf(requests []*request) (texts []string, size int) {
	for _, r := range requests {
		for _, b := range r.buffers {
			texts, size = append(texts, b.text), size+len(b.text)
		}
	}
	return texts, size
}

// maxPipes keeps a client well below the 256 descriptors that macOS allows by default.
const maxPipes = 128

// passTexts returns a path for each text, from which the client can read all of it even if
// this process is killed. A text goes in a file if it is too long for a pipe, or none is left.
func (c *client) passTexts(texts []string, overflow *textFiles) (paths []string, err error) {
	for _, text := range texts {
		path, ok := c.pipe(text)
		if !ok {
			if path, err = overflow.add(text); err != nil {
				return nil, fail(Failed, "cannot pass a long text to tmux: %v", err).hint("set TMPDIR to a folder with free space")
			}
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (c *client) pipe(text string) (path string, whole bool) {
	if len(c.texts) == 0 {
		return "", false
	}
	fd, path := c.texts[0], "/dev/fd/"+itoa(c.nextText)
	c.texts, c.nextText = c.texts[1:], c.nextText+1
	_ = syscall.SetNonblock(fd, true)
	defer syscall.Close(fd) //nolint:errcheck // The write reports how much arrived.
	n, err := syscall.Write(fd, []byte(text))
	// After EPIPE no file is needed: the client has ended, so the batch will fail too.
	return path, n == len(text) || errors.Is(err, syscall.EPIPE)
}

// textFiles is a folder that only its owner can read, and that lasts for one batch.
type textFiles struct {
	folder  string
	count   int
	cleaner *exec.Cmd // removes the folder when its input closes, even if this process is killed
	input   io.Closer
}

func (f *textFiles) add(text string) (path string, err error) {
	if f.folder == "" {
		if err := f.create(); err != nil {
			return "", err
		}
	}
	f.count++
	path = filepath.Join(f.folder, itoa(f.count))
	return path, os.WriteFile(path, []byte(text), 0o600)
}

func (f *textFiles) create() (err error) {
	folder := filepath.Join(os.TempDir(), "tmux-bridge-"+host.Token())
	f.cleaner = exec.Command("/bin/sh", "-c", `read -r _; exec rm -rf -- "$0"`, folder)
	f.cleaner.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if f.input, err = f.cleaner.StdinPipe(); err != nil {
		return err
	} else if err := f.cleaner.Start(); err != nil {
		return err
	}
	f.folder = folder
	return os.Mkdir(folder, 0o700)
}

func (f *textFiles) remove() {
	if f.folder != "" {
		_ = f.input.Close()
		_ = f.cleaner.Wait()
	}
}

// batchScript is passTexts for another host: sh code that runs the client in "$@" and gives it
// the batch and its texts. sh can name only the descriptors 3 to 9, so further texts go in files.
func batchScript(requests []*request, mark string, texts []string) string {
	var files, pipes strings.Builder
	folder, paths, redirections := "/tmp/tmux-bridge-"+host.Token(), make([]string, len(texts)), ""
	for i, text := range texts {
		if fd := 3 + i; fd <= 9 {
			paths[i], redirections = "/dev/fd/"+itoa(fd), fmt.Sprintf("; } %d<&0%s", fd, redirections)
			fmt.Fprintf(&pipes, "printf %%s %s 2>/dev/null | { ", host.Quote(text))
			continue
		} else if files.Len() == 0 {
			fmt.Fprintf(&files, "mkdir -m 700 %s || exit\ntrap 'rm -rf %[1]s' EXIT\n", folder)
		}
		paths[i] = folder + "/" + itoa(i)
		fmt.Fprintf(&files, "printf %%s %s >%s || exit\n", host.Quote(text), paths[i])
	}
	return files.String() + pipes.String() + "printf %s " + host.Quote(frame(requests, mark, paths)) + ` | "$@"` + redirections + "\n"
}
