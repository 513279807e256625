package journal

import (
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Mode is how much a pack says.
type Mode string

// A compact pack has each entry on one line; a full one keeps line breaks and
// gives dates.
const (
	Compact Mode = "compact"
	Full    Mode = "full"
)

// The budgets of packs, in bytes. MinBudget holds the title, the newest decision
// and the newest rejection.
const (
	MinBudget     = 512
	CompactBudget = 2048
	FullBudget    = 32 << 10
)

// ParseMode reads a mode in any letter case. No word means [Compact].
func ParseMode(word string) (Mode, error) {
	switch Mode(strings.ToLower(strings.TrimSpace(word))) {
	case "", Compact:
		return Compact, nil
	case Full:
		return Full, nil
	default:
		return "", fault.New(fault.InvalidInput, "unknown mode %q", text.Clip(word, 40)).WithHint("use compact or full")
	}
}

// Pack is what is known of an issue, for someone who is to carry it on.
type Pack struct {
	Issue    todo.Issue
	Timeline []Entry
	Links    []todo.Link
	Related  []Relative
	// Code is what happened in git since the last handoff, if anyone looked.
	Code CodeChanges
	// Parents are the issues above this one, nearest first, and Dependencies those that it waits for.
	Parents, Dependencies []Pack
	// ReviewerName is what the reviewer's session is called, if it was given a name.
	ReviewerName string
}

// CodeChanges is how an issue's worktree differs from an earlier commit.
type CodeChanges struct {
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Since    string `json:"since,omitempty"`
	// Commits are a short id and a subject each, newest first.
	Commits []string `json:"commits"`
	Files   []string `json:"files"`
	Dirty   []string `json:"dirty_files"`
	// Lag is how far the worktree is behind its base.
	Lag workspace.Lag `json:"lag,omitzero"`
}

// Markdown renders the pack in at most budget bytes. A budget of 0 is the mode's own.
func (p Pack) Markdown(mode Mode, budget int) (string, error) {
	switch {
	case budget == 0 && mode == Full:
		budget = FullBudget
	case budget == 0:
		budget = CompactBudget
	case budget < MinBudget:
		return "", fault.New(fault.InvalidInput, "a pack needs a budget of at least %d bytes, not %d", MinBudget, budget)
	}
	title := fmt.Sprintf("# %s: %s [%s]\n", p.Issue.ID, text.Clip(text.Line(p.Issue.Title), budget/8), p.Issue.Status)
	return title + p.fitWithPlan(mode, budget-len(title)), nil
}

func (p Pack) sections(mode Mode) []section {
	issue, said := p.Issue, Reasoning(p.Timeline)
	list := func(heading string, types ...Type) section {
		return section{heading: heading, lines: mode.entries(ofType(said, types...))}
	}
	decisions, rejections := list("Decisions", Decision), list("Rejected", Rejection)
	decisions.vital, rejections.vital = true, true
	activity := list("Recent activity", Progress, Orchestration, Submitted, Reopened, Audit)
	activity.most = 3
	if mode == Full {
		activity.most = 20
	}
	return []section{
		mode.field("Redirected", redirection(issue, said)),
		mode.field("Goal", issue.Goal),
		mode.field("Outcome", outcome(issue, said)),
		mode.field("State", state(issue)),
		mode.field("Description", issue.Description),
		mode.field("Acceptance", issue.Acceptance),
		{heading: "Changes requested", lines: mode.entries(changesRequested(said)), vital: issue.Rework},
		{heading: "Comments", lines: mode.entries(conversation(said))},
		{heading: "Blockers", lines: mode.entries(blockers(issue, said))},
		mode.handoff("Last handoff", HandedOff, said),
		mode.handoff("Automatic checkpoint", Checkpoint, said),
		p.Code.section(),
		decisions,
		rejections,
		list("Constraints", Constraint),
		list("Findings", Finding),
		list("Evidence", Evidence, Result),
		list("Tried", Tried),
		list("Open hypotheses", Hypothesis),
		{heading: "Artifacts", lines: artifactLines(p.artifacts(said), issue.External)},
		{heading: "Related issues", lines: relativeLines(p.Related)},
		activity,
	}
}
