// Package team holds the tests of several clones that share one backlog. They need PostgreSQL and PgBouncer, which
// they start on loopback, so they run only under `make test-team`.
package team
