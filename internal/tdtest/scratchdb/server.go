//go:build unix

// Package scratchdb starts a PostgreSQL server, a PgBouncer and a faulty network for tests and benchmarks. Each
// listens on loopback only, and keeps its files in a temporary directory.
package scratchdb

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// The one role of a scratch server. The password is unlike any other text, so that a test can look for leaks of it.
const (
	User     = "tandem"
	Password = "pw-never-shown-7f3a"
)

// Server is a PostgreSQL server.
type Server struct {
	Port int

	dir       *workDir
	options   []string
	running   *daemon
	databases atomic.Int64
}

// Start makes a new cluster and starts it. Options are settings such as "fsync=off".
func Start(options ...string) (*Server, error) {
	dir, err := newWorkDir()
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, options: options}
	if err := s.create(); err != nil {
		dir.remove()
		return nil, err
	}
	return s, nil
}

func (s *Server) create() (err error) {
	passwordFile, err := s.dir.write("password", Password)
	if err != nil {
		return err
	}
	initdb, err := s.dir.command("initdb", "--pgdata=data", "--username="+User, "--pwfile="+passwordFile,
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync")
	if err != nil {
		return err
	}
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, output)
	}
	s.Port, err = freePort()
	if err != nil {
		return err
	}
	return s.Resume()
}

// Resume starts the server again after Crash, on the same port and with the same data.
func (s *Server) Resume() (err error) {
	args := []string{"-D", "data", "-p", fmt.Sprint(s.Port), "-h", "127.0.0.1", "-k", ""}
	for _, option := range s.options {
		args = append(args, "-c", option)
	}
	s.running, err = s.dir.start("postgres", args, func() error { return s.Exec("postgres", "SELECT") })
	return err
}

// Crash ends the server at once, with no checkpoint, so that it has to recover when it starts again.
func (s *Server) Crash() { s.running.end(syscall.SIGQUIT) }

// Close ends the server and removes its files.
func (s *Server) Close() {
	s.Crash()
	s.dir.remove()
}

// NewDatabase makes an empty database and returns its name.
func (s *Server) NewDatabase() (string, error) {
	name := fmt.Sprint("team", s.databases.Add(1))
	return name, s.Exec("postgres", "CREATE DATABASE "+name)
}

// URL is a database's address through the server, a pooler or a network that listens on a port. Its time limit is
// long enough for a very busy machine.
func URL(port int, database string) string {
	return fmt.Sprintf("postgres://%s:%s@127.0.0.1:%d/%s?connect_timeout=60", User, Password, port, database)
}

// Exec runs statements in a database.
func (s *Server) Exec(database, sql string) error {
	_, err := query(URL(s.Port, database), sql)
	return err
}

// Query runs statements in a database, and returns the fields of each row that they give.
func (s *Server) Query(database, sql string) ([][][]byte, error) {
	return query(URL(s.Port, database), sql)
}

func query(url, sql string) (rows [][][]byte, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	results, err := conn.PgConn().Exec(ctx, sql).ReadAll()
	for _, result := range results {
		rows = append(rows, result.Rows...)
	}
	return rows, errors.Join(err, conn.Close(ctx))
}

// Pooler is a PgBouncer in transaction mode.
type Pooler struct {
	Port int

	running *daemon
}

// StartPooler starts a pooler in front of all the server's databases. It has few connections to share out, so that
// each client's transactions meet different ones.
func (s *Server) StartPooler() (*Pooler, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	users, err := s.dir.write("users.txt", fmt.Sprintf("%q %q\n", User, Password))
	if err != nil {
		return nil, err
	}
	settings, err := s.dir.write(fmt.Sprintf("pgbouncer-%d.ini", port), fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%d
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = scram-sha-256
auth_file = %s
pool_mode = transaction
default_pool_size = 4
max_client_conn = 500
server_round_robin = 1
server_login_retry = 1
`, s.Port, port, users))
	if err != nil {
		return nil, err
	}
	running, err := s.dir.start("pgbouncer", []string{settings}, func() error {
		_, err := query(URL(port, "postgres"), "SELECT")
		return err
	})
	return &Pooler{Port: port, running: running}, err
}

// Close ends the pooler.
func (p *Pooler) Close() { p.running.end(syscall.SIGKILL) }
