package importer

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite" // Registers the "sqlite" driver.

	"github.com/tandem/tandem/internal/fault"
)

func isDatabase(r *bufio.Reader) bool {
	const magic = "SQLite format 3\x00"
	head, _ := r.Peek(len(magic)) // a shorter or unreadable file is no database
	return string(head) == magic
}

// database is one consistent view of a SQLite file, opened read-only. Like a
// bufio.Scanner it keeps its first error, and does nothing after it.
type database struct {
	tx     *sql.Tx
	tables []string
	err    error
}

// withDatabase opens a SQLite file read-only, and calls read with one consistent view of it.
func withDatabase(ctx context.Context, path string, read func(*database)) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"),
		RawQuery: "mode=ro&_pragma=busy_timeout(5000)",
	}
	conn, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := readInTransaction(ctx, conn, read); err != nil {
		return fault.New(fault.InvalidInput, "cannot read the database: %w", err).
			WithHint("check that its own tool can still open it")
	}
	return nil
}

func readInTransaction(ctx context.Context, conn *sql.DB, read func(*database)) error {
	tx, err := conn.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	db := &database{tx: tx, tables: []string{"sqlite_master"}}
	db.each(ctx, "sqlite_master", func(r record) {
		if r.word("type") == "table" {
			db.tables = append(db.tables, r.word("name"))
		}
	})
	read(db)
	return db.err
}

func (db *database) has(table string) bool { return slices.Contains(db.tables, table) }

// each visits a table's rows, with whatever columns this version of the schema has. A missing table has no rows.
func (db *database) each(ctx context.Context, table string, visit func(record)) {
	if db.err == nil && db.has(table) {
		db.err = db.scan(ctx, table, visit)
	}
}

func (db *database) scan(ctx context.Context, table string, visit func(record)) error {
	rows, err := db.tx.QueryContext(ctx, `SELECT * FROM "`+strings.ReplaceAll(table, `"`, `""`)+`"`)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return err
	}
	// Each field is a sql.Scanner, so every row is scanned straight into this one record.
	row := make(record, len(columns))
	cells := make([]any, len(columns))
	for n, column := range columns {
		row[n].key = column
		cells[n] = &row[n]
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		visit(row)
	}
	return rows.Err()
}

// Scan takes a cell of any type as text.
func (f *field) Scan(cell any) error {
	var written string
	switch cell := cell.(type) {
	case nil:
		written = ""
	case time.Time:
		written = cell.Format(time.RFC3339Nano)
	case []byte:
		written = string(cell)
	default:
		written = fmt.Sprint(cell)
	}
	f.value = gjson.Result{Type: gjson.String, Str: strings.ToValidUTF8(written, "\uFFFD")}
	return nil
}

// readDatabase reads marcus/td's database. For another tool's, it says which file to import in its place.
func readDatabase(ctx context.Context, path string) (*Source, error) {
	var source *Source
	var isTaskJournal bool
	err := withDatabase(ctx, path, func(db *database) {
		isTaskJournal = db.has("tasks")
		if db.has("issues") && db.has("handoffs") {
			source = readTDDatabase(ctx, db)
		}
	})
	switch {
	case err != nil || source != nil:
		return source, err
	case isTaskJournal:
		return nil, fault.New(fault.InvalidInput,
			"this is Task Journal's database, which is read along with its event log").
			WithHint("td import %s", taskJournalSibling(path, "events", ".jsonl"))
	default:
		return nil, fault.New(fault.InvalidInput, "the database is not marcus/td's").
			WithHint("from beads, import what `bd export` writes")
	}
}
