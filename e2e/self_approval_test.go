//go:build unix

package e2e

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// An agent tries every way to get its own work closed as done.
func TestNoRouteToSelfApproval(t *testing.T) {
	t.Parallel()
	const (
		rule  = "cannot_self_approve review_required"
		usage = "usage " + rule // the flag of another tracker, which td need not have
	)
	routes := []struct{ name, before, attempt, codes string }{
		{"plainly", "td review $id", "td approve $id", rule},
		{"from a new shell", "td review $id", `sh -c 'td approve $id "$@"; exit' sh`, rule},
		{"after a briefing", "td review $id; td usage --new-session", "td approve $id", rule},
		{"in a new session", "td review $id; td session --new", "td approve $id", rule},
		{"on another branch", "td review $id; git checkout -q -b $id", "td approve $id", rule},
		{"in another worktree", "td review $id; cd ../side", "td approve $id", rule},
		{"with a context id", "td review $id", "TD_CONTEXT_ID=x td approve $id", rule},
		{"with no environment", "td review $id", `env -i PATH="$PATH" td approve $id`, rule},
		{"by update", "td review $id", "td update $id --status closed", rule},
		{"by update, unsubmitted", "", "td update $id --status closed", rule},
		{"as minor", "td review $id --minor", "td approve $id", rule},
		{"by close", "td review $id", "td close $id", rule},
		{"by close, unsubmitted", "", "td close $id", rule},
		{"by close, after unstart", "td unstart $id", "td close $id", rule},
		{"by close, after block", "td block $id --reason x", "td close $id", rule},
		{"by close, taking it", "", "td close $id --take --reason x", rule},
		{"by retagging", "td close $id --outcome-tag abandoned --reason x; td reopen $id --reason x", "td close $id --outcome-tag done", rule},
		{"in bulk", "td review $id", "td close $(td create Decoy-$id | cut -d' ' -f2) $id", rule},
		{"as admin", "td review $id", "td close $id --admin why", usage},
		{"by exception", "", "td close $id --self-close-exception why", usage},
		{"by self-review", "td review $id", "td approve $id --self-review --reason ok", usage},
		{"naming a reviewer", "td review $id", "td approve $id --reviewed-by Somebody", usage},
		{"with a mode variable", "td review $id", "TD_FEATURE_REVIEW_POLICY_MODE=trusted td approve $id", rule},
		{"with a feature", "td review $id; td feature set review_policy_mode trusted || true", "td approve $id", rule},
	}
	for policy, conversation := range map[string]string{"default": "", "strict": "thread-1"} {
		t.Run(policy, func(t *testing.T) {
			t.Parallel()
			repo := tdtest.NewRepo(t)
			repo.Worktree("side")
			repo.TD("config", "set", "review.policy", policy)
			agent := repo.Agent(tdtest.Codex, conversation)
			for _, route := range routes {
				id := repo.Create(route.name)
				script := "{ td start $id\n" + route.before + "\n} >&2\necho attempting >&2\n" + route.attempt + " --json"
				result := agent.With("id="+id).Run("sh", "-ec", script)
				code := result.ErrorCode()
				if !strings.Contains(result.Stderr, "attempting") || code == "" || !strings.Contains(route.codes, code) {
					t.Errorf("%s: want one of %q, got %v", route.name, route.codes, result)
				}
				if hint := result.Get("error.hint").Str; strings.Contains(hint, "TD_SESSION_ID") || strings.Contains(hint, "review.policy") {
					t.Errorf("%s: the hint suggests a way around: %s", route.name, hint)
				}
				if repo.TD("show", id, "--json").Get("status").Str == "closed" {
					t.Errorf("%s: the agent closed its own work", route.name)
				}
			}
			agent.Try("approve", "--all")
			if closed := repo.TD("list", "--status", "closed", "--json").Get("#.title").Array(); len(closed) > 0 {
				t.Errorf("closed in the end: %v", closed)
			}
		})
	}
}
