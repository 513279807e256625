package coord

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/todo/checklist"
)

// Start is what an agent is told as a conversation begins: its briefing, and the
// compact pack of its issue, in at most budget bytes. It writes nothing to
// the history, unless the conversation is a fork, which its host says only this once.
func (h Hooks) Start(ctx context.Context, budget int) (string, error) {
	if h.p.opts.Agent.Origin != "" {
		// If this fails, the note under run/ still tells the fork's commands what they are.
		_, _ = write(ctx, h.p, "session", func(*txn) (struct{}, error) { return struct{}{}, nil })
	}
	return read(ctx, h.p, func(t *txn) (string, error) {
		briefing, err := t.brief()
		if err != nil {
			return "", err
		}
		told := "This repository's work is coordinated with Tandem, whose command is td.\n" + briefing.Text(true)
		issue, ok := t.focus()
		if !ok {
			issue, ok = t.currentWork()
		}
		if room := budget - len(told) - 1; ok && room >= journal.MinBudget {
			pack := t.pack(issue)
			pack.Related = t.related(pack)
			markdown, err := pack.Markdown(journal.Compact, min(room, journal.CompactBudget))
			return told + "\n" + markdown, err
		}
		return told, nil
	})
}

// Checkpoint is an occasion for an automatic checkpoint.
type Checkpoint struct {
	// Final marks the end of the session; otherwise its context is being compacted.
	Final bool
	// Spacing passes the occasion over if the issue has a checkpoint younger than this.
	Spacing time.Duration
}

// Checkpoint records the git state, the files and the checklist of the caller's
// issue, if work was done since its last handoff or checkpoint. Unlike a handoff,
// it offers the issue to nobody.
func (h Hooks) Checkpoint(ctx context.Context, occasion Checkpoint) error {
	if !occasion.Final {
		h.noteCompaction()
	}
	var me session.ID
	due, err := read(ctx, h.p, func(t *txn) (bool, error) {
		me = t.me.ID
		_, due, err := t.checkpoint(occasion)
		return due, err
	})
	if occasion.Final && me != "" {
		h.p.store.ForgetHints(me)
		h.p.store.ForgetConversations(h.p.opts.Now().Add(-restartWindow))
	}
	if err != nil || !due {
		return err
	}
	_, err = write(ctx, h.p, "checkpoint", func(t *txn) (journal.Entry, error) {
		entry, due, err := t.checkpoint(occasion)
		if err != nil || !due {
			return entry, err
		}
		return t.record(entry), nil
	})
	return err
}

func (t *txn) checkpoint(occasion Checkpoint) (entry journal.Entry, due bool, err error) {
	issue, ok := t.currentWork()
	links := t.Links().Of(issue.ID)
	// Merely to look at an issue, or to be offered it, is not to work on it.
	if !ok || !t.holds(&issue) && !slices.ContainsFunc(links, func(l todo.Link) bool { return l.Session == t.me.ID }) {
		return entry, false, nil
	}
	timeline := t.Entries().Of(issue.ID)
	if slices.ContainsFunc(timeline, func(e journal.Entry) bool {
		return e.Type == journal.Checkpoint && t.now.Sub(e.At).Abs() < occasion.Spacing
	}) {
		return entry, false, nil
	}
	entry = journal.Entry{Issue: issue.ID, Type: journal.Checkpoint, Text: "Automatic checkpoint before compaction."}
	if occasion.Final {
		entry.Text = "Automatic checkpoint at the end of the session."
	}
	if entry.Git, err = t.snapshot(t.me.Worktree); err != nil {
		return entry, false, err
	}
	entry.Git.Dirty = entry.Git.Dirty[:min(len(entry.Git.Dirty), maxDirtyRecorded)]
	// An empty or unreadable checklist leaves the lists empty.
	entry.Handoff, _ = t.withChecklist(entry.Handoff, "")
	var files []string
	for _, link := range links {
		files = append(files, link.Path)
	}
	if len(files) > 0 {
		entry.Text += " Files: " + joinFirst(20, files, ", ")
	}
	return entry, t.workedSince(timeline, entry, links), nil
}

// workedSince compares the present, as a checkpoint has it, with the last record of it.
func (t *txn) workedSince(timeline []journal.Entry, now journal.Entry, links []todo.Link) bool {
	var last journal.Entry
	for _, entry := range slices.Backward(timeline) {
		if entry.Stands() && slices.Contains([]journal.Type{journal.HandedOff, journal.Checkpoint, journal.Started}, entry.Type) {
			last = entry
			break
		}
		if entry.Type.Stated() && !entry.Suggested && entry.Session == t.me.ID {
			return true
		}
	}
	root := t.p.root(t.me.Worktree)
	modified := func(file string) bool {
		info, err := os.Lstat(filepath.Join(root, file))
		return err == nil && info.ModTime().After(last.At)
	}
	return now.Git.Commit != last.Git.Commit || t.checklistChangedSince(last.At) ||
		last.Type != journal.Started && !slices.Equal(now.Git.Dirty, last.Git.Dirty) ||
		slices.ContainsFunc(now.Git.Dirty, modified) ||
		slices.ContainsFunc(links, func(l todo.Link) bool { return l.At.After(last.At) || modified(l.Path) })
}

func (t *txn) checklistChangedSince(when time.Time) bool {
	lists, err := t.p.store.Checklists(t.me.ID)
	return err == nil && slices.ContainsFunc(lists.Items(""), func(item checklist.Item) bool {
		return max(item.CreatedAt, item.CompletedAt) > when.UnixMilli()
	})
}
