package capturing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Backfill reads past conversations, and gives each that has some reasoning in it a closed issue with suggested
// entries. It writes as it goes, so after a failure it can simply be run again.
func Backfill(ctx context.Context, p *engine.Project, req api.Backfill) (api.Backfilled, error) {
	b := backfiller{p: p, req: req, done: api.Backfilled{DryRun: req.DryRun}}
	if req.Limit < 0 {
		return b.done, fault.New(fault.InvalidInput, "the limit cannot be negative")
	}
	if err := b.readAll(ctx); err != nil {
		if b.done.Entries > 0 && !req.DryRun {
			err = fmt.Errorf("%w (entries added before that, and kept: %d)", err, b.done.Entries)
		}
		return b.done, err
	}
	// One unusable answer is bad luck. If no answer at all was usable, the model is probably the wrong one.
	if b.garbled != nil && b.done.Unanswered == b.done.ModelCalls {
		return b.done, fault.New(fault.Failed, "no model answered: %w", b.garbled).
			WithHint("name another model in TD_DREAM_MODEL; td backfill needs no model")
	}
	return b.done, nil
}

// backfiller is the state of one run of Backfill.
type backfiller struct {
	p    *engine.Project
	req  api.Backfill
	done api.Backfilled
	// garbled is the error for the last answer that was not JSON, if there was one.
	garbled error
}

// readAll goes through the transcripts that the request names, or else those that Claude Code keeps of this project.
func (b *backfiller) readAll(ctx context.Context) error {
	roots, err := b.p.Roots()
	if err != nil {
		return err
	}
	paths := b.req.Transcripts
	named := len(paths) > 0
	if !named {
		paths = capture.FindTranscripts(b.p.AgentSettings().ClaudeDir(), roots)
	}
	for i, path := range paths {
		if b.req.Limit > 0 && b.done.Transcripts == b.req.Limit {
			break
		}
		if b.req.Progress != nil {
			b.req.Progress(i+1, len(paths), path)
		}
		transcript, err := capture.ReadTranscript(path)
		if err != nil && named {
			return err
		}
		if err != nil {
			b.p.Notify("skipped: " + err.Error())
			continue
		}
		if named || transcript.BelongsTo(path, roots) {
			if err := b.readOne(ctx, transcript); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// readOne finds the statements in one transcript, with a model if the request names one and else by the heuristic.
func (b *backfiller) readOne(ctx context.Context, transcript *capture.Transcript) error {
	b.done.Transcripts++
	if b.req.Backend != "" && b.req.Backend != model.Heuristic {
		return b.dream(ctx, transcript)
	}
	var entries []journal.Entry
	for _, m := range transcript.Messages {
		found := capture.Suggestions(transcript.Conversation, m.Read().Statements, journal.Entry{At: m.At})
		entries = append(entries, found...)
	}
	return b.store(ctx, transcript, journal.FromBackfill, entries)
}

// dream does the work of td dream: it shows a model each window of a conversation that it has not been shown before.
func (b *backfiller) dream(ctx context.Context, transcript *capture.Transcript) error {
	shown := Queue(b.p).Dreamt(transcript.Conversation)
	for _, window := range capture.Windows(shown.Unseen(transcript.Messages)) {
		answered, err := b.askAbout(ctx, transcript, window)
		if err != nil {
			return err
		}
		if !answered {
			continue
		}
		if err := shown.Mark(window.Messages); err != nil {
			return err
		}
	}
	return nil
}

// askAbout asks the model about one window, and stores what it finds. If the model gives no usable answer, that is
// not an error, since the same window would then keep every later run from getting past it.
func (b *backfiller) askAbout(
	ctx context.Context, transcript *capture.Transcript, window capture.Window,
) (answered bool, err error) {
	// A model words its answer differently each time, so the words cannot show that a window was read before. Its
	// entries share one origin instead, which comes from the window's first message.
	conversation, first := transcript.Conversation, window.Messages[0]
	template := journal.Entry{At: first.At, Origin: capture.Origin(conversation, first.ID(conversation))}
	recorded, err := engine.Read(ctx, b.p, func(t *engine.Txn) (bool, error) {
		return len(t.Entries().From(template.Origin)) > 0, nil
	})
	if err != nil || recorded {
		return false, err
	}
	b.done.ModelCalls++
	if b.req.DryRun {
		return false, nil
	}

	answer, err := model.Client{Backend: b.req.Backend, Env: b.p.Getenv}.Dream(ctx, window.Text)
	if errors.Is(err, model.ErrGarbled) {
		b.garbled = err
	}
	switch {
	case errors.Is(err, model.ErrRefused), errors.Is(err, model.ErrCutOff), errors.Is(err, model.ErrGarbled):
		b.done.Unanswered++
		b.p.Notify("passed over a stretch of this transcript: " + err.Error())
		return false, nil
	case err != nil:
		return false, fault.New(fault.Failed, "no model answered: %w", err).
			WithHint("run td dream again to go on; td backfill needs no model")
	case answer.CutOff:
		b.p.Notify("the model reached its limit of tokens on a stretch of this transcript; its whole entries are kept")
	}
	entries := capture.Suggestions(conversation, answer.Statements, template)
	return true, b.store(ctx, transcript, journal.FromDream, entries)
}

// store adds the entries that are new to the conversation's issue, in one transaction, and counts them.
func (b *backfiller) store(
	ctx context.Context, transcript *capture.Transcript, source journal.Source, entries []journal.Entry,
) error {
	command := string(source) // "backfill" or "dream"
	added, err := engine.WriteUnless(ctx, b.p, b.req.DryRun, command, func(t *engine.Txn) (api.Backfilled, error) {
		return addToConversation(t, transcript, source, unrecorded(t, entries))
	})
	b.done.Issues += added.Issues
	b.done.Entries += added.Entries
	return err
}

// addToConversation adds entries to the issue that stands for a conversation, and opens one if there is none.
func addToConversation(
	t *engine.Txn, transcript *capture.Transcript, source journal.Source, entries []journal.Entry,
) (added api.Backfilled, err error) {
	if len(entries) == 0 {
		return added, nil
	}
	for n := range entries {
		entry := &entries[n]
		entry.Session = t.Me.ID
		entry.Agent = session.ClaudeCode
		entry.Source = source
		entry.At = cmp.Or(entry.At, t.Now)
	}
	var issue todo.ID
	if openings := t.Entries().From(openingOrigin(transcript.Conversation)); len(openings) > 0 {
		issue, _ = openings[0].Split()
	} else {
		issue, err = openIssueFor(t, transcript.Conversation, pastIssue(t, transcript), source)
		if err != nil {
			return added, err
		}
		added.Issues++
	}
	added.Entries = addSuggestions(t, issue, entries)
	return added, nil
}

// pastIssue drafts the issue for a past conversation. It is closed, so that nobody is handed it as work, and has no
// outcome, since a transcript does not say whether the work got done.
func pastIssue(t *engine.Txn, transcript *capture.Transcript) todo.Issue {
	dated := slices.DeleteFunc(slices.Clone(transcript.Messages), func(m capture.Message) bool { return m.At.IsZero() })
	began, ended := t.Now, t.Now
	if len(dated) > 0 {
		began, ended = dated[0].At.UTC(), dated[len(dated)-1].At.UTC()
	}
	title, goal := transcript.Task()
	return todo.Issue{
		Title:     title,
		Goal:      goal,
		Status:    todo.Closed,
		Labels:    []string{"backfill"},
		CreatedAt: began,
		UpdatedAt: ended,
		ClosedAt:  ended,
	}
}
