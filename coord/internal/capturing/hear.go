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
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Backend returns the back end that the user switched on for an agent here, or "" if auto-capture is off.
func Backend(p *engine.Project, agent session.Kind) api.CaptureBackend {
	return p.AgentSettings().Capture(agent)
}

// Hear queues the messages that are new, for the caller's issue, and reports whether the queue has work for a worker.
// It asks no model, so that a hook can afford it.
func Hear(ctx context.Context, p *engine.Project, heard api.Heard) (work bool, err error) {
	// The template has what the messages' chunks have in common: the issue, the session and the back end.
	template, err := engine.Write(ctx, p, "capture", func(t *engine.Txn) (capture.Chunk, error) {
		issue, err := issueFor(t, heard)
		if err != nil || issue == "" {
			return capture.Chunk{}, err
		}
		markBreaks(t, issue, heard)
		return capture.Chunk{
			Issue:        issue,
			Session:      t.Me.ID,
			Agent:        t.Me.Actor.Kind,
			Conversation: conversationOf(t),
			Backend:      heard.Backend,
			QueuedAt:     t.Now,
		}, nil
	})
	if err != nil || template.Issue == "" {
		return false, err
	}

	queue := Queue(p)
	queued := queue.Queued(template.Conversation)
	messages := slices.DeleteFunc(slices.Clone(heard.Messages), capture.Message.Rewinds)
	fresh := queued.Unseen(messages)
	if chunks := capture.ChunksOf(fresh, template); len(chunks) > 0 {
		if err := queue.Push(ctx, chunks); err != nil {
			return false, err
		}
	}
	err = queued.Mark(fresh)
	return worker(p).HasWork(heard.Backend), err
}

// conversationOf names the caller's conversation. The session's id stands in for an agent that gives no name.
func conversationOf(t *engine.Txn) string {
	return cmp.Or(t.Project.Options.Agent.Conversation, string(t.Me.ID))
}

// issueFor returns the issue that the messages belong to: the one that the caller works on, or else a new one. It
// returns "" if there is none, and the messages are then not captured.
func issueFor(t *engine.Txn, heard api.Heard) (todo.ID, error) {
	if issue, ok := t.Focus(); ok {
		return issue.ID, nil
	}
	for _, issue := range t.InProgressHere() {
		if t.Holds(&issue) {
			return issue.ID, nil
		}
	}
	return openFromPrompt(t, heard)
}

// openFromPrompt opens an issue and puts it in focus, if what was heard is a single prompt that describes a task.
func openFromPrompt(t *engine.Txn, heard api.Heard) (todo.ID, error) {
	if !autoOpens(t.Project) || heard.Compacting || len(heard.Messages) != 1 {
		return "", nil
	}
	title, goal := heard.Messages[0].Task()
	if title == "" {
		return "", nil
	}
	issue := todo.Issue{Title: title, Goal: goal, Status: todo.Open, CreatedAt: t.Now, UpdatedAt: t.Now}
	id, err := openIssueFor(t, conversationOf(t), issue, journal.FromHook)
	if err != nil {
		return "", err
	}
	t.SetFocus(id)
	return id, nil
}

// autoOpens reports whether a prompt may open an issue, which TD_AUTO_OPEN_TASKS can switch off.
func autoOpens(p *engine.Project) bool {
	setting := strings.ToLower(model.Env(p.Getenv).Setting("AUTO_OPEN_TASKS"))
	return !slices.Contains([]string{"0", "false", "no", "off"}, setting)
}

// markBreaks notes in the timeline that the conversation was compacted or rewound, if it was.
func markBreaks(t *engine.Txn, issue todo.ID, heard api.Heard) {
	switch {
	case heard.Compacting:
		recordOnce(t, journal.Entry{Issue: issue, Type: journal.Boundary, Text: "The conversation was compacted."})
	case slices.ContainsFunc(heard.Messages, capture.Message.Rewinds):
		recordOnce(t, journal.Entry{
			Issue: issue, Type: journal.Correction, Suggested: true, Confidence: 1,
			Text: "The user rewound the conversation, so the entries just before this one may no longer hold.",
		})
	}
}

// recordOnce records an entry, unless this conversation recorded the same one within the last minute. A hook that is
// installed in two settings files fires twice for one event.
func recordOnce(t *engine.Txn, entry journal.Entry) {
	entry.Origin = capture.Origin(conversationOf(t), entry.Text)
	for _, id := range t.Entries().From(entry.Origin) {
		earlier, _ := t.Entries().Get(id)
		if t.Now.Sub(earlier.At).Abs() < time.Minute {
			return
		}
	}
	t.RecordEntry(entry)
}
