package mcp_test

import (
	"net/url"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/internal/tdtest"
)

func atHome(somebody tdtest.Shell) tdtest.Shell {
	return somebody.In(strings.TrimSpace(somebody.Must("printenv", "HOME").Stdout))
}

// connectWithRoots connects an editor that has some folders open.
//
//nolint:staticcheck // roots are deprecated only in a later revision than this client speaks
func connectWithRoots(t *testing.T, somebody tdtest.Shell, uris ...string) client {
	t.Helper()
	editor := newClient("test")
	for _, uri := range uris {
		editor.AddRoots(&sdk.Root{URI: uri})
	}
	return connectAs(t, editor, &sdk.ClientSessionOptions{ProtocolVersion: "2025-06-18"}, somebody)
}

func fileURI(dir string) string { return (&url.URL{Scheme: "file", Path: dir}).String() }

func TestAServerInTheHomeDirectoryAsksForTheProject(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	c := connect(t, atHome(repo))

	refusal := c.try("briefing", nil).Get("error")
	hint := refusal.Get("hint").String()
	if refusal.Get("code").String() != "not_initialized" || !strings.Contains(hint, "cwd") || strings.Contains(hint, "init") {
		t.Errorf("the refusal is %s", refusal)
	}
	if added := c.call("todo_add", args{"content": "One"}); !strings.Contains(added.Get("notices.0").String(), "memory") {
		t.Errorf("nothing says where the step went: %s", added)
	}
	c.call("todo_add", args{"content": "One", "cwd": repo.Dir}, "id", "1", "notices", "")
}

func TestAServerOutsideAnyProjectUsesTheFolderThatItsClientHasOpen(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Write("my docs/a.md", "")
	elsewhere := t.TempDir()

	for _, root := range []string{fileURI(repo.Path("my docs")), repo.Dir} {
		c := connectWithRoots(t, atHome(repo), fileURI(elsewhere), root)
		repo.TD("show", c.call("task_create", args{"title": "Found"}).Get("task_id").String())
	}

	noStore := connectWithRoots(t, atHome(repo), fileURI(elsewhere)).try("briefing", nil).Get("error")
	if !strings.Contains(noStore.Get("message").String(), elsewhere) {
		t.Errorf("the refusal does not name the open folder: %s", noStore)
	}

	two := connectWithRoots(t, atHome(repo), fileURI(repo.Dir), fileURI(repo.Worktree("other").Dir))
	two.refused("usage", "todo_add", args{"content": "One"})
	two.call("todo_add", args{"content": "One", "cwd": repo.Dir})
}

func TestTheServerKnowsItsHost(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		client string
		flags  []string
		want   string
	}{
		{"some-editor", nil, "script"},
		{"some-editor", []string{"--host", "cursor"}, "cursor"},
		{"cursor-vscode", nil, "cursor"},
		{"github-copilot-developer", []string{"--host", "claude-code"}, "copilot"},
	} {
		repo := tdtest.NewRepo(t)
		connectAs(t, newClient(c.client), nil, repo, c.flags...).call("task_create", args{"title": "Whose"})
		if sessions := repo.TD("session", "list", "--json").Stdout; !strings.Contains(sessions, `"`+c.want+`"`) {
			t.Errorf("%s with %q is not a %s: %s", c.client, c.flags, c.want, sessions)
		}
	}
}
