package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/ncruces/go-sqlite3"
)

// Query implements Files. It holds the database open only while it runs, and as
// a reader of the write-ahead log it never makes the owner wait.
func (Local) Query(ctx context.Context, path, statement string, args ...string) ([]map[string]any, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	rows, err := query(ctx, path, 0, statement, args)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return rows, nil
}

func query(ctx context.Context, path string, flags sqlite3.OpenFlag, statement string, args []string) ([]map[string]any, error) {
	db, err := sqlite3.OpenFlags(path, sqlite3.OPEN_READONLY|flags)
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	db.SetInterrupt(ctx)
	if err := db.BusyTimeout(5 * time.Second); err != nil {
		return nil, err
	}
	stmt, _, err := db.Prepare(statement)
	if err != nil {
		return nil, err
	} else if stmt == nil {
		return nil, errors.New("the SQL statement is empty")
	}
	defer func() { _ = stmt.Close() }()
	if !stmt.ReadOnly() {
		return nil, errors.New("the statement would write")
	}
	for i, arg := range args {
		if err := stmt.BindText(i+1, arg); err != nil {
			return nil, err
		}
	}
	var rows []map[string]any
	for stmt.Step() {
		row := make(map[string]any, stmt.ColumnCount())
		for i := range stmt.ColumnCount() {
			switch name := stmt.ColumnName(i); stmt.ColumnType(i) {
			case sqlite3.NULL:
			case sqlite3.INTEGER, sqlite3.FLOAT:
				row[name] = stmt.ColumnFloat(i)
			default:
				row[name] = stmt.ColumnText(i)
			}
		}
		rows = append(rows, row)
	}
	return rows, stmt.Err()
}
