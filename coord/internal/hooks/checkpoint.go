package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/checklists"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/todo/checklist"
)

// filesInCheckpoint is the most linked files that a checkpoint names.
const filesInCheckpoint = 20

// Checkpoint records the git state, the files and the checklist of the caller's issue, if work was done since its
// last handoff or checkpoint. Unlike a handoff, it offers the issue to nobody.
func Checkpoint(ctx context.Context, p *engine.Project, occasion api.Checkpoint) error {
	if !occasion.Final {
		noteCompaction(p)
	}
	// A read comes first, so that a session with nothing to record never waits for the store's lock.
	var me session.ID
	due, err := engine.Read(ctx, p, func(t *engine.Txn) (bool, error) {
		me = t.Me.ID
		_, due, err := draftCheckpoint(t, occasion)
		return due, err
	})
	if occasion.Final && me != "" {
		p.Store.ForgetHints(me)
		p.Store.ForgetConversations(p.Options.Now().Add(-engine.RestartWindow))
	}
	if err != nil || !due {
		return err
	}
	_, err = engine.Write(ctx, p, "checkpoint", func(t *engine.Txn) (journal.Entry, error) {
		entry, due, err := draftCheckpoint(t, occasion)
		if err != nil || !due {
			return entry, err
		}
		return t.RecordEntry(entry), nil
	})
	return err
}

// draftCheckpoint describes the caller's work as it is now, and reports whether that is worth recording.
func draftCheckpoint(t *engine.Txn, occasion api.Checkpoint) (entry journal.Entry, due bool, err error) {
	issue, ok := currentWork(t)
	if !ok {
		return entry, false, nil
	}
	// A session that has the issue in focus, but neither holds it nor has edited for it, has nothing to record.
	links := t.Links().Of(issue.ID)
	edited := slices.ContainsFunc(links, func(l todo.Link) bool { return l.Session == t.Me.ID })
	if !edited && !t.Holds(&issue) {
		return entry, false, nil
	}
	timeline := t.Entries().Of(issue.ID)
	tooSoon := slices.ContainsFunc(timeline, func(e journal.Entry) bool {
		return e.Type == journal.Checkpoint && t.Now.Sub(e.At).Abs() < occasion.Spacing
	})
	if tooSoon {
		return entry, false, nil
	}

	entry = journal.Entry{Issue: issue.ID, Type: journal.Checkpoint, Text: checkpointText(occasion, links)}
	if err := journaling.AddGitState(t, &entry); err != nil {
		return entry, false, err
	}
	// A checkpoint is still useful without the checklist, so one that is empty or unreadable is no error.
	entry.Handoff, _ = checklists.WithChecklist(t, entry.Handoff, "")
	return entry, workedSinceLastRecord(t, timeline, entry, links), nil
}

func checkpointText(occasion api.Checkpoint, links []todo.Link) string {
	words := "Automatic checkpoint before compaction."
	if occasion.Final {
		words = "Automatic checkpoint at the end of the session."
	}
	if len(links) == 0 {
		return words
	}
	files := make([]string, len(links))
	for n, link := range links {
		files[n] = link.Path
	}
	return words + " Files: " + lists.JoinFirst(filesInCheckpoint, files, ", ")
}

// workedSinceLastRecord reports whether anything has happened since the issue's last start, handoff or checkpoint.
// The draft is the checkpoint that would be recorded now.
func workedSinceLastRecord(t *engine.Txn, timeline []journal.Entry, draft journal.Entry, links []todo.Link) bool {
	recordsState := []journal.Type{journal.Started, journal.HandedOff, journal.Checkpoint}
	var last journal.Entry
	for _, entry := range slices.Backward(timeline) {
		if entry.Stands() && slices.Contains(recordsState, entry.Type) {
			last = entry
			break
		}
		loggedByMe := entry.Type.Stated() && !entry.Suggested && entry.Session == t.Me.ID
		if loggedByMe {
			return true
		}
	}
	if draft.Git.Commit != last.Git.Commit || checklistChangedSince(t, last.At) {
		return true
	}
	// A start does not record the uncommitted files, so there is no list to compare with.
	if last.Type != journal.Started && !slices.Equal(draft.Git.Dirty, last.Git.Dirty) {
		return true
	}
	return filesChangedSince(t, last.At, draft.Git.Dirty, links)
}

// filesChangedSince reports whether, after a time, a file was linked, or an uncommitted or linked file was written.
func filesChangedSince(t *engine.Txn, when time.Time, dirty []string, links []todo.Link) bool {
	root := t.Project.RootOf(t.Me.Worktree)
	written := func(file string) bool {
		info, err := os.Lstat(filepath.Join(root, file))
		return err == nil && info.ModTime().After(when)
	}
	linkedOrWritten := func(l todo.Link) bool { return l.At.After(when) || written(l.Path) }
	return slices.ContainsFunc(dirty, written) || slices.ContainsFunc(links, linkedOrWritten)
}

func checklistChangedSince(t *engine.Txn, when time.Time) bool {
	stored, err := t.Project.Store.Checklists(t.Me.ID)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(stored.Items(""), func(item checklist.Item) bool {
		return max(item.CreatedAt, item.CompletedAt) > when.UnixMilli()
	})
}
