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

// Backfill gives each conversation that holds some reasoning a closed issue with
// suggested entries. It writes as it goes, and after a failure can simply be repeated.
func Backfill(ctx context.Context, p *engine.Project, req api.Backfill) (api.Backfilled, error) {
	job := backfiller{p: p, req: req, done: api.Backfilled{DryRun: req.DryRun}}
	if req.Limit < 0 {
		return job.done, fault.New(fault.InvalidInput, "the limit cannot be negative")
	}
	roots, err := p.Roots()
	if err != nil {
		return job.done, err
	}
	paths, named := req.Transcripts, len(req.Transcripts) > 0
	if !named {
		paths = capture.FindTranscripts(p.AgentSettings().ClaudeDir(), roots)
	}
	for i, path := range paths {
		if req.Limit > 0 && job.done.Transcripts == req.Limit {
			break
		}
		if req.Progress != nil {
			req.Progress(i+1, len(paths), path)
		}
		transcript, err := capture.ReadTranscript(path)
		if err != nil && !named {
			p.Notify("skipped: " + err.Error())
			continue
		}
		if err == nil && (named || transcript.BelongsTo(path, roots)) {
			err = job.take(ctx, transcript)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			if job.done.Entries > 0 && !req.DryRun {
				err = fmt.Errorf("%w (entries added before that, and kept: %d)", err, job.done.Entries)
			}
			return job.done, err
		}
	}
	// A model that never once answered in JSON is more likely broken than unlucky.
	if job.garbled != nil && job.done.Unanswered == job.done.ModelCalls {
		return job.done, fault.New(fault.Failed, "no model answered: %w", job.garbled).
			WithHint("name another model in TD_DREAM_MODEL; td backfill needs no model")
	}
	return job.done, nil
}

type backfiller struct {
	p    *engine.Project
	req  api.Backfill
	done api.Backfilled
	// garbled is why the last answer that was not JSON could not be used.
	garbled error
}

func (b *backfiller) take(ctx context.Context, transcript *capture.Transcript) error {
	b.done.Transcripts++
	if b.req.Backend != "" && b.req.Backend != model.Heuristic {
		return b.dream(ctx, transcript)
	}
	var entries []journal.Entry
	for _, m := range transcript.Messages {
		entries = append(entries, capture.Suggestions(transcript.Conversation, m.Read().Statements, journal.Entry{At: m.At})...)
	}
	return b.add(ctx, transcript, journal.FromBackfill, entries)
}

// dream shows a model each stretch of a conversation that it has not seen.
func (b *backfiller) dream(ctx context.Context, transcript *capture.Transcript) error {
	dreamt := CaptureQueue(b.p).Dreamt(transcript.Conversation)
	for _, window := range capture.Windows(dreamt.Filter(transcript.Messages)) {
		answered, err := b.dreamOf(ctx, transcript, window)
		if err == nil && answered {
			err = dreamt.Mark(window.Messages)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// dreamOf asks about one stretch. A stretch that the model will not answer for is passed over, so that it does not
// keep the later ones from ever being read.
func (b *backfiller) dreamOf(
	ctx context.Context, transcript *capture.Transcript, window capture.Window,
) (answered bool, err error) {
	// The stretch's entries share one origin, because a model words its answer differently each time.
	conversation, first := transcript.Conversation, window.Messages[0]
	like := journal.Entry{At: first.At, Origin: capture.Origin(conversation, first.ID(conversation))}
	known, err := engine.Read(ctx, b.p, func(t *engine.Txn) (bool, error) { return len(t.Entries().From(like.Origin)) > 0, nil })
	if err != nil || known {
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
	entries := capture.Suggestions(conversation, answer.Statements, like)
	return true, b.add(ctx, transcript, journal.FromDream, entries)
}

func (b *backfiller) add(ctx context.Context, transcript *capture.Transcript, source journal.Source, entries []journal.Entry) error {
	command := string(source)
	if b.req.DryRun {
		command = ""
	}
	added, err := engine.Transact(ctx, b.p, command, func(t *engine.Txn) (added api.Backfilled, err error) {
		fresh := unrecorded(t.Tx, entries)
		if len(fresh) == 0 {
			return added, nil
		}
		for i, entry := range fresh {
			fresh[i].Session, fresh[i].Agent, fresh[i].Source, fresh[i].At = t.Me.ID, session.ClaudeCode, source, cmp.Or(entry.At, t.Now)
		}
		var issue todo.ID
		if opened := t.Entries().From(capture.Origin(transcript.Conversation, "")); len(opened) > 0 {
			issue, _ = opened[0].Split()
		} else if issue, err = openFor(t, transcript.Conversation, pastIssue(t, transcript), source); err == nil {
			added.Issues++
		} else {
			return added, err
		}
		added.Entries = suggest(t.Tx, issue, fresh)
		return added, nil
	})
	b.done.Issues, b.done.Entries = b.done.Issues+added.Issues, b.done.Entries+added.Entries
	return err
}

// pastIssue is born closed, with no outcome: it is a record, and claims that nothing was done.
func pastIssue(t *engine.Txn, transcript *capture.Transcript) todo.Issue {
	dated := slices.DeleteFunc(slices.Clone(transcript.Messages), func(m capture.Message) bool { return m.At.IsZero() })
	began, ended := t.Now, t.Now
	if len(dated) > 0 {
		began, ended = dated[0].At.UTC(), dated[len(dated)-1].At.UTC()
	}
	issue := todo.Issue{Status: todo.Closed, Labels: []string{"backfill"}, CreatedAt: began, UpdatedAt: ended, ClosedAt: ended}
	issue.Title, issue.Goal = transcript.Task()
	return issue
}
