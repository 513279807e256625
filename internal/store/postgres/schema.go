package postgres

import "context"

// CreateTables makes the schema "tandem" and its tables, where they are missing. If all are there, it needs no right
// to create anything.
func (d *Database) CreateTables(ctx context.Context) error {
	var hasSchema, hasTables bool
	err := d.once(ctx, func(e *exchange) {
		found := e.Queue(`
			SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'tandem'),
				EXISTS (SELECT FROM pg_tables WHERE schemaname = 'tandem' AND tablename = 'log')`)
		e.forEachRow(found, []any{&hasSchema, &hasTables}, func() error { return nil })
	})
	if err != nil || hasTables {
		return err
	}
	return d.once(ctx, func(e *exchange) {
		// Two projects that are set up at the same moment would otherwise both try to make the tables.
		e.Queue(`SELECT pg_advisory_xact_lock($1)`, lockKey(""))
		if !hasSchema {
			e.Queue(`CREATE SCHEMA IF NOT EXISTS tandem`)
		}
		// The line is text and not jsonb, which would reorder it and so break its checksum.
		e.Queue(`
			CREATE TABLE IF NOT EXISTS tandem.log (
				project text,
				seq bigint,
				id text NOT NULL,
				line text NOT NULL,
				PRIMARY KEY (project, seq))`)
		e.Queue(`
			CREATE TABLE IF NOT EXISTS tandem.leases (
				project text,
				session text,
				clone text NOT NULL,
				renewed_at timestamptz NOT NULL,
				ends_at timestamptz NOT NULL,
				PRIMARY KEY (project, session))`)
		e.Queue(`
			CREATE TABLE IF NOT EXISTS tandem.clones (
				project text,
				clone text,
				host text NOT NULL,
				seen_at timestamptz NOT NULL,
				PRIMARY KEY (project, clone))`)
	})
}
