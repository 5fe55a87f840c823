package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestChangedListsNewFilesBehindALink(t *testing.T) {
	root, hourAgo := t.TempDir(), time.Now().Add(-time.Hour)
	noError(t, os.MkdirAll(root+"/real/deep", 0o700))
	noError(t, os.Symlink("real", root+"/link"))
	noError(t, os.WriteFile(root+"/real/deep/new", []byte("abc"), 0o600))
	noError(t, os.WriteFile(root+"/real/old", nil, 0o600))
	noError(t, os.Chtimes(root+"/real/old", hourAgo, hourAgo))
	for folder, want := range map[string][]File{"link": {{root + "/link/deep/new", 3}}, "missing": nil, "real/old": nil, "real/deep/new": {{root + "/real/deep/new", 3}}} {
		got, err := Local{}.Changed(t.Context(), filepath.Join(root, folder), hourAgo.Add(time.Minute))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v; want %v", folder, got, err, want)
		}
	}
}

func TestReadFromAnOffset(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if got, err := (Local{}).Read(t.Context(), path, 0, 9); got != nil || err != nil {
		t.Errorf("missing file: got %q, %v", got, err)
	}
	noError(t, os.WriteFile(path, []byte("abcdef"), 0o600))
	for offset, want := range map[int64]string{0: "abc", 4: "ef", 6: "", 99: ""} {
		if got, err := (Local{}).Read(t.Context(), path, offset, 3); string(got) != want || err != nil {
			t.Errorf("from %d: got %q, %v; want %q", offset, got, err, want)
		}
	}
}

func TestLaunchIsThatOfTheOtherProcess(t *testing.T) {
	cat := exec.Command("cat")
	cat.Env = []string{"HOME=/else=where", "LONG=" + strings.Repeat("x", 9000), "LAST=1"}
	in, err := cat.StdinPipe()
	noError(t, err)
	out, err := cat.StdoutPipe()
	noError(t, err)
	before := time.Now()
	noError(t, cat.Start())
	_, _ = in.Write([]byte("\n"))
	_, _ = out.Read(make([]byte, 1)) // the echo shows that it has started
	got, err := Local{}.Launch(t.Context(), cat.Process.Pid)
	noError(t, err)
	if got.Env["HOME"] != "/else=where" || got.Env["LAST"] != "1" {
		t.Errorf("HOME=%q LAST=%q", got.Env["HOME"], got.Env["LAST"])
	}
	if got.Time.Before(before.Add(-time.Second)) || got.Time.After(time.Now()) {
		t.Errorf("started at %v, not at %v", got.Time, before)
	}
	noError(t, in.Close())
	noError(t, cat.Wait())
	if gone, _ := (Local{}).Launch(t.Context(), cat.Process.Pid); len(gone.Env) > 0 {
		t.Errorf("a process that is gone has %v", gone.Env)
	}
}

func TestQueryReadsTheLogBesideAWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a?b.db")
	if rows, err := (Local{}).Query(t.Context(), path, "select 1"); rows != nil || err != nil {
		t.Errorf("missing database: got %v, %v", rows, err)
	}
	writer, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	noError(t, err)
	defer func() { noError(t, writer.Close()) }()
	noError(t, writer.Exec(`pragma journal_mode=wal; create table t(n integer, s, z);
		insert into t values (1, 'old', null), (2, 'logged', null);
		begin immediate; insert into t values (3, 'uncommitted', null)`))

	rows, err := Local{}.Query(t.Context(), path, "select * from t where n >= ?", "2")
	if want := []map[string]any{{"n": 2.0, "s": "logged"}}; err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("got %v, %v; want %v", rows, err, want)
	}
	noError(t, writer.Exec("commit"))
	for _, statement := range []string{"delete from t", "vacuum into '" + path + "2'", "select nothing from t", ""} {
		if _, err := (Local{}).Query(t.Context(), path, statement); err == nil {
			t.Errorf("%q was accepted", statement)
		}
	}
}

func TestOpenFiles(t *testing.T) { checkOpenFiles(t, Local{}) }

func checkOpenFiles(t *testing.T, machine Files) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	noError(t, err)
	file, err := os.Create(folder + "/a -> b.jsonl")
	noError(t, err)
	defer func() { _ = file.Close() }()
	if got, err := machine.OpenFiles(t.Context(), os.Getpid()); err != nil || !slices.Contains(got, file.Name()) {
		t.Errorf("got %q, %v; want %s among them", got, err, file.Name())
	}
	if got, err := machine.OpenFiles(t.Context(), 1<<22+1); err != nil || got != nil {
		t.Errorf("a process that is gone: %q, %v", got, err)
	}
}
