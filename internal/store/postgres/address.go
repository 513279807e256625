package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	neturl "net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tandem/tandem/internal/fault"
)

const urlHint = "give it as postgres://USER@HOST/DATABASE, with the password in PGPASSWORD or ~/.pgpass"

// parseURL reads a database's URL as libpq would, with its variables and files, but for one thing: a server on another
// machine must prove who it is, unless the URL has an sslmode of its own.
func parseURL(url string) (*pgx.ConnConfig, error) {
	if err := checkShape(url); err != nil {
		return nil, err
	}
	config, err := pgx.ParseConfig(url)
	if err == nil && !isOnThisMachine(config) {
		config, err = pgx.ParseConfig(withDefault(url, "sslmode=verify-full"))
	}
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "the database's URL cannot be used: %s", causeOf(err)).WithHint(urlHint)
	}
	tryPlainFirst(config)
	// If the URL or the role had another, the server would convert each line, and break its checksum for other clones.
	config.RuntimeParams["client_encoding"] = "UTF8"
	// A pooler in transaction mode hands each transaction to any server, which would not know a prepared statement.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	config.StatementCacheCapacity = 0
	config.DescriptionCacheCapacity = 0
	return config, nil
}

// tryPlainFirst is for a server on this machine that may be reached with or without TLS, as is libpq's default. TLS
// guards nothing there. A server that has none would be connected to twice, and start two processes, for each command.
func tryPlainFirst(config *pgx.ConnConfig) {
	eitherWay := len(config.Fallbacks) == 1 && config.Fallbacks[0].TLSConfig == nil
	if eitherWay && config.Fallbacks[0].Host == config.Host && isOnThisMachine(config) {
		config.Fallbacks[0].TLSConfig = config.TLSConfig
		config.TLSConfig = nil
	}
}

// checkShape refuses a URL in which part of a password would be taken for something else, and so be shown.
func checkShape(url string) error {
	scheme, rest, _ := strings.Cut(url, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return fault.New(fault.InvalidInput, "that is not the URL of a PostgreSQL database").WithHint(urlHint)
	}
	user, _, hasUser := strings.Cut(rest, "@")
	if hasUser && (strings.ContainsAny(user, "/?") || strings.Count(rest, "@") > 1) {
		return fault.New(fault.InvalidInput, "it is not clear where the password ends in the database's URL").
			WithHint("in a name or a password, write @ as %%40, / as %%2F and ? as %%3F")
	}
	server, query, _ := strings.Cut(rest, "?")
	hostAndDatabase := server[strings.LastIndex(server, "@")+1:]
	lacksValue := func(parameter string) bool { return parameter != "" && !strings.Contains(parameter, "=") }
	if strings.Contains(hostAndDatabase, "=") || slices.ContainsFunc(strings.Split(query, "&"), lacksValue) {
		return fault.New(fault.InvalidInput, "the parameters in the database's URL cannot be told apart").
			WithHint("give them as ?NAME=VALUE&NAME=VALUE, and in a value write & as %%26")
	}
	return nil
}

// withDefault puts a parameter before the URL's own. Of two with one name, the later counts.
func withDefault(url, parameter string) string {
	path, parameters, _ := strings.Cut(url, "?")
	return strings.TrimSuffix(path+"?"+parameter+"&"+parameters, "&")
}

// WithFilesUnder makes the relative paths in a URL, as in sslrootcert=ca.crt, absolute. The URL is kept for commands
// that run in other directories.
func WithFilesUnder(dir, url string) string {
	server, query, hasQuery := strings.Cut(url, "?")
	if !hasQuery {
		return url
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		name, escaped, _ := strings.Cut(parameter, "=")
		path, err := neturl.PathUnescape(escaped)
		if err == nil && namesFile(name, path) && !filepath.IsAbs(path) {
			// libpq does not read + as a space.
			absolute := strings.ReplaceAll(neturl.QueryEscape(filepath.Join(dir, path)), "+", "%20")
			parameters[i] = name + "=" + absolute
		}
	}
	return server + "?" + strings.Join(parameters, "&")
}

func namesFile(parameter, value string) bool {
	switch parameter {
	case "sslrootcert":
		return value != "" && value != "system"
	case "sslcert", "sslkey", "passfile", "servicefile":
		return value != ""
	default:
		return false
	}
}

// causeOf says why a URL could not be parsed. The parser's own message quotes the URL, password and all.
func causeOf(err error) string {
	parsing, ok := errors.AsType[*pgconn.ParseConfigError](err)
	if !ok {
		return err.Error()
	}
	unquoted := *parsing
	unquoted.ConnString = ""
	return strings.TrimPrefix(unquoted.Error(), "cannot parse ``: ")
}

// isOnThisMachine reports whether every host that a configuration may try is a socket or a loopback address.
func isOnThisMachine(config *pgx.ConnConfig) bool {
	hosts := []string{config.Host}
	for _, fallback := range config.Fallbacks {
		hosts = append(hosts, fallback.Host)
	}
	for _, host := range hosts {
		network, _ := pgconn.NetworkAddress(host, config.Port)
		local := network == "unix" || host == "localhost" || net.ParseIP(host).IsLoopback()
		if !local {
			return false
		}
	}
	return true
}

// Address names the database for the user, with no password. One that the URL does not name is called as its user is.
func (d *Database) Address() string {
	server := net.JoinHostPort(d.config.Host, strconv.Itoa(int(d.config.Port)))
	return fmt.Sprintf("%s/%s", server, cmp.Or(d.config.Database, d.config.User))
}
