package journaling

import (
	"context"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/checklists"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// maxDirtyRecorded is the most uncommitted files that a handoff or a checkpoint names. A longer list usually means
// that a build directory is not ignored, and would only bloat the log.
const maxDirtyRecorded = 200

// Handoff records where the work on one issue stands. See [RecordHandoff].
func Handoff(ctx context.Context, p *engine.Project, req api.Handoff) (journal.Entry, error) {
	return engine.Write(ctx, p, "handoff", func(t *engine.Txn) (journal.Entry, error) {
		issue, err := t.FindIssueOrFocus(req.Issue)
		if err != nil {
			return journal.Entry{}, err
		}
		return RecordHandoff(t, &issue, req, "")
	})
}

// RecordHandoff records a handoff, as part of a work session if one is given. If the caller holds the issue, the next
// new session in this worktree is offered it.
func RecordHandoff(
	t *engine.Txn, issue *todo.Issue, req api.Handoff, work todo.WorkSessionID,
) (journal.Entry, error) {
	entry, err := handoffEntry(t, req)
	if err != nil {
		return entry, err
	}
	entry.Issue, entry.WorkSession = issue.ID, work
	if err := t.NoteWorkOn(issue); err != nil {
		return entry, err
	}
	t.AddImplementer(issue)

	mine := t.Holds(issue)
	if mine && issue.Status == todo.InProgress && issue.Claim.Phase != todo.Moved {
		issue.Claim.Phase = todo.HandedOff
		issue.Claim.Worktree = t.Me.Worktree
	}
	if mine {
		if err := shareCommitted(t, issue, entry.Git); err != nil {
			return entry, err
		}
	}
	if !mine && issue.Claim.Held() {
		t.Warn("%s is held by %s, not by you", issue.ID, t.DescribeSession(issue.Claim.Session))
	}
	t.Save(issue)
	entry = t.RecordEntry(entry)
	if req.Release {
		_, err = issues.UnstartOne(t, issue, api.Move{})
	}
	return entry, err
}

// shareCommitted pushes the holder's commits, so that another machine can carry on. If that fails, the handoff's words
// are still worth having.
func shareCommitted(t *engine.Txn, issue *todo.Issue, at journal.Snapshot) error {
	if !t.InTeam() || issue.Claim.Worktree != t.Me.Worktree {
		return nil
	}
	if len(at.Dirty) > 0 {
		t.Warn("other clones get only what is committed, and not: %s", lists.JoinFirst(5, at.Dirty, ", "))
	}
	// In the main worktree, commits from before the issue was started are somebody's own, and not to be pushed.
	nothingYet := t.Me.Worktree.IsMain() && at.Commit == issue.Claim.Commit
	hasCommits, err := t.BaseLacks(t.Me.Worktree, at.Commit)
	if err != nil || !hasCommits || nothingYet {
		return err
	}
	failure, err := t.ShareWork(issue.ID, t.Me.Worktree, at)
	if failure != nil {
		t.Warn("the commits of %s are not pushed, so no other clone can carry them on: %s", issue.ID, failure)
	}
	if failure != nil || err != nil {
		return err
	}
	return submissions.RecordPushedCommits(t, issue, t.Me.Worktree, at.Commit)
}

// handoffEntry puts together what the caller says and what git says of the caller's worktree.
func handoffEntry(t *engine.Txn, req api.Handoff) (journal.Entry, error) {
	var err error
	if req.FromChecklist {
		req.Handoff, err = checklists.WithChecklist(t, req.Handoff, req.Agent)
		if err != nil {
			return journal.Entry{}, err
		}
	}
	entry := journal.Entry{Type: journal.HandedOff, Text: req.Note, Handoff: req.Tidy()}
	if strings.TrimSpace(entry.Words()) == "" {
		return entry, fault.New(fault.InvalidInput, "the handoff is empty").
			WithHint("give --done, --remaining, --decision or --uncertain, or YAML with those keys on stdin")
	}
	err = AddGitState(t, &entry)
	return entry, err
}

// AddGitState notes in an entry the branch, the commit and the uncommitted files of the caller's worktree.
func AddGitState(t *engine.Txn, entry *journal.Entry) error {
	state, err := t.Snapshot(t.Me.Worktree)
	if err != nil {
		return err
	}
	state.Dirty = state.Dirty[:min(len(state.Dirty), maxDirtyRecorded)]
	entry.Git = state
	return nil
}

// CheckHandoff reports which of the caller's issues need a handoff.
func CheckHandoff(ctx context.Context, p *engine.Project) (api.HandoffCheck, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.HandoffCheck, error) {
		work, _ := t.WorkSessions().Active(t.Me.Line)
		check := api.HandoffCheck{
			Session:     t.Me.ID,
			Focus:       t.SessionInfo(t.Me).Focus,
			WorkSession: work.ID,
			InProgress:  []todo.ID{},
			Due:         []api.Brief{},
		}
		for _, issue := range t.LoadIssues(t.Issues().HeldBy(t.Me.ID)) {
			if issue.Status != todo.InProgress {
				continue
			}
			check.InProgress = append(check.InProgress, issue.ID)
			if needsHandoff(t, &issue) {
				check.Due = append(check.Due, finding.BriefOf(&issue))
			}
		}
		check.InProgressCount = len(check.InProgress)
		check.Needed = len(check.Due) > 0
		return check, nil
	})
}

// needsHandoff reports whether an issue in progress has work that no handoff describes.
func needsHandoff(t *engine.Txn, issue *todo.Issue) bool {
	switch issue.Claim.Phase {
	case todo.Moved:
		return false
	case todo.HandedOff:
		// The claim can be on offer while the timeline has no handoff that stands, as when it was corrected.
		_, found := journal.LastHandoff(t.Entries().Of(issue.ID))
		return !found
	default:
		return true
	}
}
