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
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/coord/internal/sessions"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/todo/checklist"
)

// Start is what an agent is told as a conversation begins: its briefing, and the
// compact pack of its issue, in at most budget bytes. It writes nothing to
// the history, unless the conversation is a fork, which its host says only this once.
func Start(ctx context.Context, p *engine.Project, budget int) (string, error) {
	if p.Options.Agent.Origin != "" {
		// If this fails, the note under run/ still tells the fork's commands what they are.
		_, _ = engine.Write(ctx, p, "session", func(*engine.Txn) (struct{}, error) { return struct{}{}, nil })
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (string, error) {
		briefing, err := sessions.BuildBriefing(t)
		if err != nil {
			return "", err
		}
		told := "This repository's work is coordinated with Tandem, whose command is td.\n" + briefing.Text(true)
		issue, ok := t.Focus()
		if !ok {
			issue, ok = currentWork(t)
		}
		if room := budget - len(told) - 1; ok && room >= journal.MinBudget {
			pack := t.PackOf(issue)
			pack.Related = finding.Related(t, pack)
			markdown, err := pack.Markdown(journal.Compact, min(room, journal.CompactBudget))
			return told + "\n" + markdown, err
		}
		return told, nil
	})
}

// Checkpoint records the git state, the files and the checklist of the caller's
// issue, if work was done since its last handoff or checkpoint. Unlike a handoff,
// it offers the issue to nobody.
func Checkpoint(ctx context.Context, p *engine.Project, occasion api.Checkpoint) error {
	if !occasion.Final {
		noteCompaction(p)
	}
	var me session.ID
	due, err := engine.Read(ctx, p, func(t *engine.Txn) (bool, error) {
		me = t.Me.ID
		_, due, err := checkpoint(t, occasion)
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
		entry, due, err := checkpoint(t, occasion)
		if err != nil || !due {
			return entry, err
		}
		return t.RecordEntry(entry), nil
	})
	return err
}

func checkpoint(t *engine.Txn, occasion api.Checkpoint) (entry journal.Entry, due bool, err error) {
	issue, ok := currentWork(t)
	links := t.Links().Of(issue.ID)
	// Merely to look at an issue, or to be offered it, is not to work on it.
	if !ok || !t.Holds(&issue) && !slices.ContainsFunc(links, func(l todo.Link) bool { return l.Session == t.Me.ID }) {
		return entry, false, nil
	}
	timeline := t.Entries().Of(issue.ID)
	if slices.ContainsFunc(timeline, func(e journal.Entry) bool {
		return e.Type == journal.Checkpoint && t.Now.Sub(e.At).Abs() < occasion.Spacing
	}) {
		return entry, false, nil
	}
	entry = journal.Entry{Issue: issue.ID, Type: journal.Checkpoint, Text: "Automatic checkpoint before compaction."}
	if occasion.Final {
		entry.Text = "Automatic checkpoint at the end of the session."
	}
	if entry.Git, err = t.Snapshot(t.Me.Worktree); err != nil {
		return entry, false, err
	}
	entry.Git.Dirty = entry.Git.Dirty[:min(len(entry.Git.Dirty), journaling.MaxDirtyRecorded)]
	// An empty or unreadable checklist leaves the lists empty.
	entry.Handoff, _ = checklists.WithChecklist(t, entry.Handoff, "")
	var files []string
	for _, link := range links {
		files = append(files, link.Path)
	}
	if len(files) > 0 {
		entry.Text += " Files: " + lists.JoinFirst(20, files, ", ")
	}
	return entry, workedSince(t, timeline, entry, links), nil
}

// workedSince compares the present, as a checkpoint has it, with the last record of it.
func workedSince(t *engine.Txn, timeline []journal.Entry, now journal.Entry, links []todo.Link) bool {
	var last journal.Entry
	for _, entry := range slices.Backward(timeline) {
		if entry.Stands() && slices.Contains([]journal.Type{journal.HandedOff, journal.Checkpoint, journal.Started}, entry.Type) {
			last = entry
			break
		}
		if entry.Type.Stated() && !entry.Suggested && entry.Session == t.Me.ID {
			return true
		}
	}
	root := t.Project.RootOf(t.Me.Worktree)
	modified := func(file string) bool {
		info, err := os.Lstat(filepath.Join(root, file))
		return err == nil && info.ModTime().After(last.At)
	}
	return now.Git.Commit != last.Git.Commit || checklistChangedSince(t, last.At) ||
		last.Type != journal.Started && !slices.Equal(now.Git.Dirty, last.Git.Dirty) ||
		slices.ContainsFunc(now.Git.Dirty, modified) ||
		slices.ContainsFunc(links, func(l todo.Link) bool { return l.At.After(last.At) || modified(l.Path) })
}

func checklistChangedSince(t *engine.Txn, when time.Time) bool {
	lists, err := t.Project.Store.Checklists(t.Me.ID)
	return err == nil && slices.ContainsFunc(lists.Items(""), func(item checklist.Item) bool {
		return max(item.CreatedAt, item.CompletedAt) > when.UnixMilli()
	})
}
