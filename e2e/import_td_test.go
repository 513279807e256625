//go:build unix

package e2e

import (
	"database/sql"
	"os"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestSwitchingFromTD(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	script, err := os.ReadFile("../internal/importer/testdata/td.sql")
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", repo.Path(".todos/issues.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(string(script)); err != nil {
		t.Fatal(err)
	}
	repo.TD("import", repo.TD("import", "--json").Get("0.path").String())

	for query, want := range map[string]string{
		"rework()":                 `["td-00000c"]`,
		`comment.text ~ "潮汐"`:      `["td-00000a"]`,
		"linked_to(tide/parse.go)": `["td-00000b"]`,
		"handoff.done ~ lexer":     `["td-00000b"]`,
		"blocked_by(td-00000b)":    `["td-00000c"]`,
		"title ~ mistake":          `[]`,
	} {
		if got := repo.TD("query", query, "--json").Get("#.id").Raw; got != want {
			t.Errorf("%s = %s, want %s", query, got, want)
		}
	}
	if code := repo.With("TD_SESSION_ID=ann").Try("approve", "td-00000d", "--json").ErrorCode(); code != "cannot_self_approve" {
		t.Errorf("its implementer's approval ended with %q", code)
	}
	repo.With("TD_SESSION_ID=bo").TD("approve", "td-00000d")

	exported, other := repo.TD("export").Stdout, tdtest.NewRepo(t)
	other.Stdin(exported).TD("import", "-")
	if again := other.TD("export").Stdout; again != exported {
		t.Errorf("the first export was\n%s\nand the second\n%s", exported, again)
	}
	repo.TD("doctor")
}
