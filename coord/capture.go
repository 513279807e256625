package coord

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Capture suggests journal entries from what is said in agents' conversations.
// It serves td's own front ends; [Journal.Confirm] and [Journal.Dismiss] judge the result.
type Capture struct{ p *Project }

// Capture returns the handle.
func (p *Project) Capture() Capture { return Capture{p} }

// CaptureBackend says which model is asked: "heuristic" for none, "agent-sdk", "api" or "hybrid".
type CaptureBackend = model.Backend

// Message is one turn of a conversation. Its Kind is "prompt", "reply" or "tool_result".
type Message = capture.Message

// QueuedMessage is a message that waits to become entries. All its text is masked.
type QueuedMessage = capture.Chunk

// CaptureTally is what came of working through the queue.
type CaptureTally = capture.Tally

// Backend is what the user switched on for an agent here. It is empty if auto-capture is off.
func (c Capture) Backend(agent session.Kind) CaptureBackend {
	return c.p.agentSettings().Capture(agent)
}

// Heard is what a hook was told.
type Heard struct {
	Backend  CaptureBackend
	Messages []Message
	// Compacting says that the agent's context is about to be summarised.
	Compacting bool
}

// Hear queues the messages that it has not heard before, for the caller's issue,
// and reports whether the queue has work. It asks no model.
func (c Capture) Hear(ctx context.Context, heard Heard) (work bool, err error) {
	chunk, err := write(ctx, c.p, "capture", func(t *txn) (capture.Chunk, error) {
		issue, err := t.capturedIssue(heard)
		if err != nil || issue == "" {
			return capture.Chunk{}, err
		}
		if heard.Compacting {
			t.markOnce(journal.Entry{Issue: issue, Type: journal.Boundary, Text: "The conversation was compacted."})
		} else if slices.ContainsFunc(heard.Messages, capture.Message.Rewinds) {
			t.markOnce(journal.Entry{
				Issue: issue, Type: journal.Correction, Suggested: true, Confidence: 1,
				Text: "The user rewound the conversation, so the entries just before this one may no longer hold.",
			})
		}
		return capture.Chunk{
			Issue: issue, Session: t.me.ID, Agent: t.me.Actor.Kind, Conversation: t.conversation(),
			Backend: heard.Backend, QueuedAt: t.now,
		}, nil
	})
	if err != nil || chunk.Issue == "" {
		return false, err
	}
	queue := c.p.captureQueue()
	seen := queue.Queued(chunk.Conversation)
	fresh := seen.Filter(slices.DeleteFunc(slices.Clone(heard.Messages), capture.Message.Rewinds))
	if chunks := chunk.Sift(fresh); len(chunks) > 0 {
		if err := queue.Push(ctx, chunks); err != nil {
			return false, err
		}
	}
	return c.worker().HasWork(heard.Backend), seen.Mark(fresh)
}

func (t *txn) conversation() string { return cmp.Or(t.p.opts.Agent.Conversation, string(t.me.ID)) }

// capturedIssue is the issue that the caller works on. With none, a prompt opens one.
func (t *txn) capturedIssue(heard Heard) (todo.ID, error) {
	if issue, ok := t.focus(); ok {
		return issue.ID, nil
	}
	for _, issue := range t.inProgressHere() {
		if t.holds(&issue) {
			return issue.ID, nil
		}
	}
	switch strings.ToLower(model.Env(t.p.getenv).Setting("AUTO_OPEN_TASKS")) {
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
	id, err := t.openFor(t.conversation(), todo.Issue{Title: title, Goal: goal, Status: todo.Open, CreatedAt: t.now, UpdatedAt: t.now}, journal.FromHook)
	t.setFocus(id)
	return id, err
}

// openFor stores the issue that stands for a conversation.
func (t *txn) openFor(conversation string, issue todo.Issue, source journal.Source) (todo.ID, error) {
	issue.ID, issue.Type, issue.Priority = todo.NewID(t.Issues().Has), todo.Task, todo.P2
	issue.Creator, issue.AutoOpened = t.me.ID, true
	if err := issue.Validate(); err != nil {
		return "", err
	}
	t.Issues().Put(issue)
	t.record(journal.Entry{Issue: issue.ID, Type: journal.Opened, At: issue.CreatedAt, Source: source, Origin: capture.Origin(conversation, "")})
	return issue.ID, nil
}

// echoWindow is how soon the same event again is taken for a hook that fired twice.
const echoWindow = time.Minute

func (t *txn) markOnce(marker journal.Entry) {
	marker.Origin = capture.Origin(t.conversation(), marker.Text)
	if !slices.ContainsFunc(t.Entries().From(marker.Origin), func(id journal.EntryID) bool {
		earlier, _ := t.Entries().Get(id)
		return t.now.Sub(earlier.At).Abs() < echoWindow
	}) {
		t.record(marker)
	}
}

// Drain turns what is due in the queue into entries, unless another process is doing so.
func (c Capture) Drain(ctx context.Context, backend CaptureBackend) error {
	return c.worker().Drain(ctx, backend)
}

// Retry tries all that is queued, with the back end given or else the one it was queued for.
func (c Capture) Retry(ctx context.Context, backend CaptureBackend) (CaptureTally, error) {
	return c.worker().Retry(ctx, backend)
}

// Pending lists what is queued, oldest first.
func (c Capture) Pending() ([]QueuedMessage, error) { return c.p.captureQueue().List() }

// Prune drops what was queued more than some days ago, and counts it.
func (c Capture) Prune(ctx context.Context, days int) (int, error) {
	if days < 0 {
		return 0, fault.New(fault.InvalidInput, "the number of days cannot be negative")
	}
	return c.p.captureQueue().Collect(ctx, c.p.opts.Now().AddDate(0, 0, -days))
}

func (p *Project) captureQueue() capture.Queue { return capture.Queue{Dir: p.store.RunPath("capture")} }

func (c Capture) worker() capture.Worker {
	return capture.Worker{Queue: c.p.captureQueue(), Env: c.p.getenv, Now: c.p.opts.Now, Record: c.record}
}

// record writes as the session that was overheard. The worker is nobody, and has none.
func (c Capture) record(ctx context.Context, chunk capture.Chunk) (added int, err error) {
	entries := capture.Suggestions(chunk.Conversation, chunk.Statements, journal.Entry{
		Session: chunk.Session, Agent: chunk.Agent, At: chunk.QueuedAt, Source: journal.FromHook,
	})
	err = c.p.store.Update(ctx, func(tx *store.Tx) error {
		tx.At, tx.Session, tx.Command, added = c.p.opts.Now(), chunk.Session, "capture", 0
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
