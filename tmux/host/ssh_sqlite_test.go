//go:build peers

package host

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
)

func openWriter(t *testing.T, path, setUp string) *sqlite3.Conn {
	t.Helper()
	writer, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READWRITE|sqlite3.OPEN_CREATE)
	noError(t, err)
	t.Cleanup(func() { _ = writer.Close() })
	noError(t, writer.Exec("pragma synchronous=off;"+setUp))
	return writer
}

func fill(rows, bytes int) string {
	return fmt.Sprintf(`with recursive c(i) as (select 1 union all select i+1 from c where i < %d)
		insert into t(s) select hex(randomblob(%d)) from c;`, rows, bytes/2)
}

func TestPeerQueryAgreesWithALocalOne(t *testing.T) {
	box, s := newBox(t)
	for _, setUp := range []string{"pragma journal_mode=wal", "pragma page_size=65536; pragma journal_mode=wal", "pragma page_size=512"} {
		path := box.Folder + "/a?b " + Token()
		if rows, err := s.Query(t.Context(), path, "select 1"); rows != nil || err != nil {
			t.Errorf("missing database: got %v, %v", rows, err)
		}
		writer := openWriter(t, path, setUp+"; create table t(n integer primary key, s)")
		steps := []string{
			fill(1, 10), fill(40, 3000), "update t set s = s || 'x' where n % 5 = 0", "delete from t where n % 3 = 0", "vacuum",
			"pragma wal_checkpoint(passive)", "pragma wal_checkpoint(truncate)", "reopen",
			"pragma cache_size=1; begin;" + fill(40, 3000) + "rollback",
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 40 {
			for range 1 + random.IntN(3) {
				if step := steps[random.IntN(len(steps))]; step == "reopen" {
					noError(t, writer.Close())
					writer = openWriter(t, path, "")
				} else {
					noError(t, writer.Exec(step))
				}
			}
			got, err := s.Query(t.Context(), path, "select * from t where n > ?", "1")
			noError(t, err)
			want, err := Local{}.Query(t.Context(), path, "select * from t where n > ?", "1")
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %d rows, want %d, %v", setUp, len(got), len(want), err)
			}
		}
		for _, statement := range []string{"delete from t", "select nothing from t", ""} {
			if _, err := s.Query(t.Context(), path, statement); err == nil || !strings.Contains(err.Error(), "on box") {
				t.Errorf("%q: got %v", statement, err)
			}
		}
	}
}

func TestPeerQueryCopiesLittleOfALargeDatabase(t *testing.T) {
	box, s := newBox(t)
	path := box.Folder + "/large.db"
	writer := openWriter(t, path, "create table t(n integer primary key, s);"+fill(20_000, 1000)+"pragma journal_mode=wal;"+fill(1, 10))
	poll := func(want float64, most int64) {
		t.Helper()
		before := box.Bytes.Load()
		rows, err := s.Query(t.Context(), path, "select max(n) as n from t")
		if copied := box.Bytes.Load() - before; err != nil || rows[0]["n"] != want || copied > most {
			t.Errorf("got %v, %v in %d bytes; want %v in %d", rows, err, copied, want, most)
		}
	}
	poll(20_001, 300<<10)
	poll(20_001, 2<<10)
	noError(t, writer.Exec(fill(1, 10)))
	poll(20_002, 16<<10)
	noError(t, writer.Exec("begin;"+fill(1, 10)))
	poll(20_002, 2<<10)
}

func TestPeerQuerySeesWholeTransactionsOfABusyWriter(t *testing.T) {
	box, s := newBox(t)
	path := box.Folder + "/busy.db"
	writer := openWriter(t, path, "pragma journal_mode=wal; pragma wal_autocheckpoint=200; create table t(n integer primary key, s, v default 0);"+fill(300, 1000))
	stop, stopped := make(chan struct{}), make(chan error)
	go func() {
		for i := 0; ; i++ {
			err := writer.Exec(fmt.Sprintf("begin; update t set v = v + 1 where n = %d; update t set v = v - 1 where n = %d; commit", 1+i*7%300, 300-i*13%300))
			select {
			case <-stop:
			case <-time.After(5 * time.Millisecond):
				if err == nil {
					continue
				}
				<-stop
			}
			stopped <- err
			return
		}
	}()
	for range 100 {
		rows, err := s.Query(t.Context(), path, "select sum(v) as sum, count(*) as count from t")
		if err != nil || rows[0]["sum"] != 0.0 || rows[0]["count"] != 300.0 {
			t.Errorf("got %v, %v", rows, err)
			break
		}
	}
	close(stop)
	noError(t, <-stopped)
}
