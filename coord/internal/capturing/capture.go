package capturing

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Backend is what the user switched on for an agent here. It is empty if auto-capture is off.
func Backend(p *engine.Project, agent session.Kind) api.CaptureBackend {
	return p.AgentSettings().Capture(agent)
}

// Hear queues the messages that it has not heard before, for the caller's issue,
// and reports whether the queue has work. It asks no model.
func Hear(ctx context.Context, p *engine.Project, heard api.Heard) (work bool, err error) {
	chunk, err := engine.Write(ctx, p, "capture", func(t *engine.Txn) (capture.Chunk, error) {
		issue, err := capturedIssue(t, heard)
		if err != nil || issue == "" {
			return capture.Chunk{}, err
		}
		if heard.Compacting {
			markOnce(t, journal.Entry{Issue: issue, Type: journal.Boundary, Text: "The conversation was compacted."})
		} else if slices.ContainsFunc(heard.Messages, capture.Message.Rewinds) {
			markOnce(t, journal.Entry{
				Issue: issue, Type: journal.Correction, Suggested: true, Confidence: 1,
				Text: "The user rewound the conversation, so the entries just before this one may no longer hold.",
			})
		}
		return capture.Chunk{
			Issue: issue, Session: t.Me.ID, Agent: t.Me.Actor.Kind, Conversation: conversation(t),
			Backend: heard.Backend, QueuedAt: t.Now,
		}, nil
	})
	if err != nil || chunk.Issue == "" {
		return false, err
	}
	queue := CaptureQueue(p)
	seen := queue.Queued(chunk.Conversation)
	fresh := seen.Filter(slices.DeleteFunc(slices.Clone(heard.Messages), capture.Message.Rewinds))
	if chunks := chunk.Sift(fresh); len(chunks) > 0 {
		if err := queue.Push(ctx, chunks); err != nil {
			return false, err
		}
	}
	return worker(p).HasWork(heard.Backend), seen.Mark(fresh)
}

func conversation(t *engine.Txn) string {
	return cmp.Or(t.Project.Options.Agent.Conversation, string(t.Me.ID))
}

// capturedIssue is the issue that the caller works on. With none, a prompt opens one.
func capturedIssue(t *engine.Txn, heard api.Heard) (todo.ID, error) {
	if issue, ok := t.Focus(); ok {
		return issue.ID, nil
	}
	for _, issue := range t.InProgressHere() {
		if t.Holds(&issue) {
			return issue.ID, nil
		}
	}
	switch strings.ToLower(model.Env(t.Project.Getenv).Setting("AUTO_OPEN_TASKS")) {
	case "0", "false", "no", "off":
		return "", nil
	}
	if heard.Compacting || len(heard.Messages) != 1 {
		return "", nil
	}
	title, goal := heard.Messages[0].Task()
	if title == "" {
		return "", nil
	}
	id, err := openFor(t, conversation(t), todo.Issue{Title: title, Goal: goal, Status: todo.Open, CreatedAt: t.Now, UpdatedAt: t.Now}, journal.FromHook)
	t.SetFocus(id)
	return id, err
}

// openFor stores the issue that stands for a conversation.
func openFor(t *engine.Txn, conversation string, issue todo.Issue, source journal.Source) (todo.ID, error) {
	issue.ID, issue.Type, issue.Priority = todo.NewID(t.Issues().Has), todo.Task, todo.P2
	issue.Creator, issue.AutoOpened = t.Me.ID, true
	if err := issue.Validate(); err != nil {
		return "", err
	}
	t.Issues().Put(issue)
	t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Opened, At: issue.CreatedAt, Source: source, Origin: capture.Origin(conversation, "")})
	return issue.ID, nil
}

// echoWindow is how soon the same event again is taken for a hook that fired twice.
const echoWindow = time.Minute

func markOnce(t *engine.Txn, marker journal.Entry) {
	marker.Origin = capture.Origin(conversation(t), marker.Text)
	if !slices.ContainsFunc(t.Entries().From(marker.Origin), func(id journal.EntryID) bool {
		earlier, _ := t.Entries().Get(id)
		return t.Now.Sub(earlier.At).Abs() < echoWindow
	}) {
		t.RecordEntry(marker)
	}
}

// Drain turns what is due in the queue into entries, unless another process is doing so.
func Drain(ctx context.Context, p *engine.Project, backend api.CaptureBackend) error {
	return worker(p).Drain(ctx, backend)
}

// Retry tries all that is queued, with the back end given or else the one it was queued for.
func Retry(ctx context.Context, p *engine.Project, backend api.CaptureBackend) (api.CaptureTally, error) {
	return worker(p).Retry(ctx, backend)
}

// Pending lists what is queued, oldest first.
func Pending(p *engine.Project) ([]api.QueuedMessage, error) { return CaptureQueue(p).List() }

// Prune drops what was queued more than some days ago, and counts it.
func Prune(ctx context.Context, p *engine.Project, days int) (int, error) {
	if days < 0 {
		return 0, fault.New(fault.InvalidInput, "the number of days cannot be negative")
	}
	return CaptureQueue(p).Collect(ctx, p.Options.Now().AddDate(0, 0, -days))
}

func CaptureQueue(p *engine.Project) capture.Queue {
	return capture.Queue{Dir: p.Store.RunPath("capture")}
}

func worker(p *engine.Project) capture.Worker {
	return capture.Worker{Queue: CaptureQueue(p), Env: p.Getenv, Now: p.Options.Now, Record: func(ctx context.Context, chunk capture.Chunk) (int, error) { return record(ctx, p, chunk) }}
}

// record writes as the session that was overheard. The worker is nobody, and has none.
func record(ctx context.Context, p *engine.Project, chunk capture.Chunk) (added int, err error) {
	entries := capture.Suggestions(chunk.Conversation, chunk.Statements, journal.Entry{
		Session: chunk.Session, Agent: chunk.Agent, At: chunk.QueuedAt, Source: journal.FromHook,
	})
	err = p.Store.Update(ctx, func(tx *store.Tx) error {
		tx.At, tx.Session, tx.Command, added = p.Options.Now(), chunk.Session, "capture", 0
		if issue, ok := tx.Issues().Get(chunk.Issue); ok && !issue.Deleted() {
			added = suggest(tx, issue.ID, unrecorded(tx, entries))
		}
		return nil
	})
	return added, err
}

// unrecorded drops the entries that some route has taken in already.
func unrecorded(tx *store.Tx, entries []journal.Entry) []journal.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e journal.Entry) bool { return len(tx.Entries().From(e.Origin)) > 0 })
}

// suggest adds entries, but not those that only repeat the issue's timeline, as
// an agent does when it reports what it logged or was briefed on.
func suggest(tx *store.Tx, issue todo.ID, entries []journal.Entry) (added int) {
	gist := func(e journal.Entry) string { return strings.ToLower(strings.TrimRight(e.Text, ". ")) }
	said := map[string]bool{}
	for _, entry := range tx.Entries().Of(issue) {
		said[gist(entry)] = true
	}
	for _, entry := range entries {
		if entry.Issue = issue; !said[gist(entry)] {
			said[gist(entry)] = true
			tx.Entries().Append(entry)
			added++
		}
	}
	return added
}
