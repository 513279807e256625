//go:build unix

package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/internal/tdtest"
)

// bookshop is a project in which the examples have something to find. Each issue
// is known by the first word of its title.
func bookshop(t *testing.T) tdtest.Shell {
	repo := tdtest.NewRepo(t)
	me, reviewer := repo.With("TD_SESSION_ID=me"), repo.With("TD_SESSION_ID=reviewer")
	accounts := repo.Create("Accounts", "-t", "epic")
	login := repo.Create("Login with 2FA", "-p", "P1", "--parent", accounts, "--due", "+3d")
	repo.Create("Logout", "-t", "bug", "-p", "P3", "-l", "security", "-d", "Leaves the session cookie",
		"--parent", accounts, "--depends-on", login, "--due", "tomorrow", "--points", "2")
	rounding := repo.Create("Rounding", "-t", "bug", "-l", "ci")
	runbook := repo.Create("Runbook", "-t", "chore", "-p", "P4", "-l", "docs")
	repo.TD("close", repo.Create("Toolchain", "-t", "chore", "-p", "P0"))
	repo.TD("block", runbook)
	repo.TD("comment", runbook, "Ask at the café")
	me.TD("start", login, rounding)
	me.TD("log", rounding, "--decision", "Hold money as cents")
	me.TD("handoff", login, "--remaining", "Write the migration")
	me.TD("review", rounding)
	reviewer.TD("reject", rounding, "--reason", "Tax is still off")
	return me
}

func TestTheExamplesOfTDQRunAsWritten(t *testing.T) {
	t.Parallel()
	finds := map[string]string{
		"status = in_progress AND priority <= P1":               "Login",
		"type = bug AND labels ~ security":                      "Logout",
		"assignee = @me AND created >= -7d":                     "Login Rounding",
		"rework()":                                              "Rounding",
		"stale(14)":                                             "",
		"type = bug OR type = chore AND priority = P0":          "Toolchain Rounding Logout",
		"(type = bug OR type = chore) -is(closed)":              "Rounding Logout Runbook",
		"status IN (open, blocked) AND type NOT IN (epic, bug)": "Runbook",
		`2fa OR "session cookie"`:                               "Login Logout",
		"due <= +7d sort:due":                                   "Logout Login",
		"closed >= this_week":                                   "Toolchain",
		"points = EMPTY AND type = bug":                         "Rounding",
		"epic.title ~ accounts AND labels != security":          "Login",
		"log.type = decision AND log.timestamp >= -24h":         "Rounding",
		"handoff.remaining ~ migration OR comment.text ~ cafe":  "Login Runbook",
		"is(open) AND has_open_deps()":                          "Logout",
		"any(labels, docs, ci) sort:-priority":                  "Runbook Rounding",
	}
	page, shop := tdqPage(t), bookshop(t)
	var examples []string
	for _, match := range regexp.MustCompile(`(?m)^td query '(.*)'$`).FindAllStringSubmatch(page, -1) {
		examples = append(examples, match[1])
	}
	if len(examples) != len(finds) {
		t.Errorf("the page has %d examples, and this test %d", len(examples), len(finds))
	}
	for _, example := range shop.TD("query", "--examples", "--json").Get("#.name").Array() {
		if !slices.Contains(examples, example.String()) {
			t.Errorf("the page lacks the example %s", example)
		}
	}
	for _, example := range examples {
		var found []string
		for _, title := range shop.TD("query", example, "--json").Get("#.title").Array() {
			found = append(found, strings.Fields(title.String())[0])
		}
		if want, known := finds[example]; !known || strings.Join(found, " ") != want {
			t.Errorf("%s finds %v, want %q", example, found, want)
		}
	}

	mistake := regexp.MustCompile("(?s)\\$ td query '(.*?)'\n(.*?)```").FindStringSubmatch(page)
	if got := shop.Try("query", mistake[1]).Stderr; !strings.HasPrefix(got, mistake[2]) {
		t.Errorf("the page shows\n%sbut td says\n%s", mistake[2], got)
	}
}

func TestTheTDQPageNamesEveryFieldAndFunction(t *testing.T) {
	page := tdqPage(t)
	for _, term := range append(tdq.Fields(), tdq.Functions()...) {
		if !strings.Contains(page, "`"+term.Name+"`") {
			t.Errorf("the page lacks %s", term.Name)
		}
	}
}

func tdqPage(t *testing.T) string {
	page, err := os.ReadFile("../docs/tdq.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}
