package postgres

import (
	"runtime"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
)

// cleanEnvironment keeps the settings of whoever runs the tests out of them.
func cleanEnvironment(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, name := range []string{"PGHOST", "PGPORT", "PGSERVICE", "PGSSLMODE", "PGSSLROOTCERT"} {
		t.Setenv(name, "")
	}
}

// These only parse: nothing is connected to.
func TestAServerElsewhereNeedsVerifiedTLS(t *testing.T) {
	cleanEnvironment(t)
	for _, c := range []struct {
		url, variable, value string
		verified             bool
	}{
		{url: "postgres://u@db.example.com/x", verified: true},
		{url: "postgresql://u:p@192.0.2.1:6432/x?application_name=td", verified: true},
		{url: "postgres://u@localhost,db.example.com/x", verified: true},
		{url: "postgres://u@/x?host=db.example.com", verified: true},
		{url: "postgres:///x", variable: "PGHOST", value: "db.example.com", verified: true},
		{url: "postgres://u@db.example.com/x", variable: "PGSSLMODE", value: "disable", verified: true},
		{url: "postgres://u@localhost.example.com/x", verified: true},
		{url: "postgres://u@db.example.com/x?sslmode=require"},
		{url: "postgres://u@db.example.com/x?connect_timeout=9&sslmode=disable"},
		{url: "postgres://u@localhost/x"},
		{url: "postgres://u:cGFzcw==@localhost/x"},
		{url: "postgres://u@127.0.0.1/x"},
		{url: "postgres://u@[::1]/x"},
		{url: "postgres:///x?host=/var/run/postgresql"},
	} {
		t.Run(c.url, func(t *testing.T) {
			if c.variable != "" {
				t.Setenv(c.variable, c.value)
			}
			config, err := parseURL(c.url)
			if err != nil {
				t.Fatal(err)
			}
			verified := config.TLSConfig != nil && !config.TLSConfig.InsecureSkipVerify
			for _, fallback := range config.Fallbacks {
				verified = verified && fallback.TLSConfig != nil && !fallback.TLSConfig.InsecureSkipVerify
			}
			if verified != c.verified {
				t.Errorf("every way of connecting is verified: %v, want %v", verified, c.verified)
			}
		})
	}
}

func TestTLSIsTriedLastOnlyWhereItIsOptionalAndGuardsNothing(t *testing.T) {
	cleanEnvironment(t)
	for url, wantTLSFirst := range map[string]bool{
		"postgres://u@127.0.0.1/x":                     false,
		"postgres://u@127.0.0.1/x?sslmode=require":     true,
		"postgres://u@db.example.com/x?sslmode=prefer": true,
	} {
		config, err := parseURL(url)
		if err != nil {
			t.Fatal(err)
		}
		if tlsFirst := config.TLSConfig != nil; tlsFirst != wantTLSFirst {
			t.Errorf("%s: TLS is tried first: %v", url, tlsFirst)
		}
	}
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	cleanEnvironment(t)
	for _, url := range []string{
		"mysql://u:hunter2@db.example.com/x",
		"host=db.example.com password=hunter2",
		"postgres://u:12/hunter2@db.example.com/x",
		"postgres://u:p@hunter2@db.example.com/x",
		"postgres://u:p?hunter2@db.example.com/x",
		"postgres://u:hunter2%zz@db.example.com/x",
		"postgres://u:hunter2 x@db.example.com/x",
		"postgres://u:hunter2/x",
		"postgres://u:hunter2@db.example.com:port/x",
		"postgres://u:hunter2@db.example.com/x?sslmode=perhaps",
		"postgres://u@db.example.com/x?password=hunter2&sslrootcert=/no/such/file",
		"postgres://u@db.example.com/x?password=hunter2=x",
		"postgres://u@db.example.com/x?password=p&hunter2",
		"postgres://u@db.example.com/x&password=hunter2",
		"postgres://db.example.com;password=hunter2",
	} {
		_, err := parseURL(url)
		if !fault.Is(err, fault.InvalidInput) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}

func TestRelativeFilesInAURLBecomeAbsolute(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the paths are Unix's")
	}
	const server = "postgres://u:p@localhost/x"
	for given, want := range map[string]string{
		"":                                    "",
		"?sslrootcert=ca.crt&sslmode=require": "?sslrootcert=%2Fa%20%26%20b%2Fca.crt&sslmode=require",
		"?sslkey=..%2Fk&passfile=/etc/p":      "?sslkey=%2Fk&passfile=/etc/p",
		"?sslrootcert=system&sslcert=":        "?sslrootcert=system&sslcert=",
	} {
		got := WithFilesUnder("/a & b", server+given)
		if got != server+want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
		if again := WithFilesUnder("/elsewhere", got); again != got {
			t.Errorf("%s changed again, to %s", got, again)
		}
	}
}
