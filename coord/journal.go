package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/journal"
)

// Journal writes and reads issues' timelines.
type Journal struct{ p *Project }

// Journal returns the handle.
func (p *Project) Journal() Journal { return Journal{p} }

// Record adds an event to a timeline. One of type close or reopen makes that move,
// under the move's own rules.
func (j Journal) Record(ctx context.Context, e Event) (journal.Entry, error) {
	return journaling.Record(ctx, j.p.engine, e)
}

// Events returns entries, newest first, those that no longer stand included. Among those of
// all issues are the changes to settings, as audit entries with no issue.
func (j Journal) Events(ctx context.Context, f EventFilter) ([]journal.Entry, error) {
	return journaling.Events(ctx, j.p.engine, f.Issue, f.Type, f.Limit)
}

// Pack renders a briefing on one issue. It runs no git, so that hooks can afford it.
func (j Journal) Pack(ctx context.Context, req PackRequest) (RenderedPack, error) {
	return journaling.Pack(ctx, j.p.engine, req.Issue, req.Mode, req.Budget)
}

// Context is a full pack, with what happened in the issue's worktree since the
// last handoff. The budget is in bytes, or 0 for the default.
func (j Journal) Context(ctx context.Context, ref string, budget int) (IssueContext, error) {
	landings.NoticeUpstream(ctx, j.p.engine)
	return journaling.Context(ctx, j.p.engine, ref, budget)
}

// PullRequest writes a description of an issue's work. It covers the commits that were
// submitted or, before a submission, those made so far.
func (j Journal) PullRequest(ctx context.Context, ref string) (PullRequest, error) {
	return journaling.PullRequest(ctx, j.p.engine, ref)
}

// Artifacts extracts an issue's artifacts from its texts, and finds its relatives.
func (j Journal) Artifacts(ctx context.Context, ref string) (IssueArtifacts, error) {
	return journaling.Artifacts(ctx, j.p.engine, ref)
}

// Why returns the decisions, rejections and constraints that concern a file or a
// directory. The path is absolute, or from the caller's directory, or the end of
// one that entries name. A limit of 0 is none.
func (j Journal) Why(ctx context.Context, path string, limit int) (Reasons, error) {
	return journaling.Why(ctx, j.p.engine, path, limit)
}

// Rejected finds the approaches that were turned down, in any issue.
func (j Journal) Rejected(ctx context.Context, topic Topic) (Reasons, error) {
	return journaling.Rejected(ctx, j.p.engine, topic)
}

// Redact removes an entry's words from every file that Tandem keeps, and every copy of
// the keys and passwords among them. Given the entry that opened an issue, it removes
// those in the issue's own text. It cannot be undone. It returns the entry that records it.
func (j Journal) Redact(ctx context.Context, req Redaction) (journal.Entry, error) {
	return journaling.Redact(ctx, j.p.engine, req)
}

// RedactWithReport is [Journal.Redact], and also lists all that it changed. It fails, naming the place, if the named
// secret cannot be removed from every file of the store.
func (j Journal) RedactWithReport(ctx context.Context, req Redaction) (RedactionReport, error) {
	return journaling.RedactWithReport(ctx, j.p.engine, req)
}

// Resume returns an issue's context, and puts the issue in focus.
func (j Journal) Resume(ctx context.Context, ref string) (IssueContext, error) {
	return journaling.Resume(ctx, j.p.engine, ref)
}

// CheckHandoff reports the caller's issues that need a handoff.
func (j Journal) CheckHandoff(ctx context.Context) (HandoffCheck, error) {
	return journaling.CheckHandoff(ctx, j.p.engine)
}

// Suggestions lists, newest first, the captured entries that nobody has judged:
// an issue's or, if ref is empty, every issue's.
func (j Journal) Suggestions(ctx context.Context, ref string) ([]journal.Entry, error) {
	return journaling.Suggestions(ctx, j.p.engine, ref)
}

// Confirm keeps captured entries, also ones that were dismissed.
func (j Journal) Confirm(ctx context.Context, refs []string) ([]journal.Entry, error) {
	return journaling.Confirm(ctx, j.p.engine, refs)
}

// Dismiss takes captured entries out of packs and searches. They stay in the history.
func (j Journal) Dismiss(ctx context.Context, refs []string) ([]journal.Entry, error) {
	return journaling.Dismiss(ctx, j.p.engine, refs)
}

// Begin creates an issue and puts it in the caller's focus. It claims nothing.
func (j Journal) Begin(ctx context.Context, fields Fields) (Result, error) {
	return journaling.Begin(ctx, j.p.engine, fields)
}

// Conclude takes issues as far towards closed as the caller may. What an
// implementer calls done is submitted for review, and keeps its outcome for when
// it is approved. Anything else is [Issues.Close].
func (j Journal) Conclude(ctx context.Context, req Close) ([]Result, error) {
	return journaling.Conclude(ctx, j.p.engine, req)
}

// Log adds a statement, or a comment, to an issue's timeline. Anyone may, and it
// makes nobody an implementer, unless it takes over work that was passed on.
func (j Journal) Log(ctx context.Context, s Statement) (journal.Entry, error) {
	return journaling.Log(ctx, j.p.engine, s)
}

// Handoff records where the work stands, with the branch, commit and dirty files,
// and offers the issue to the next new session in this worktree.
func (j Journal) Handoff(ctx context.Context, req Handoff) (journal.Entry, error) {
	return journaling.Handoff(ctx, j.p.engine, req)
}

// Event is a statement that may also correct an earlier entry, or close or reopen its issue.
type Event = api.Event

// Alternative is one option that was weighed.
type Alternative = api.Alternative

// EventFilter chooses entries. Its zero value chooses all.
type EventFilter struct {
	// Issue is any issue if empty.
	Issue string
	Type  journal.Type
	// Limit is no limit if 0.
	Limit int
}

// PackRequest asks for an issue's pack.
type PackRequest struct {
	// Issue defaults to the caller's focus.
	Issue string
	// Mode defaults to compact, and Budget, in bytes, to the mode's own.
	Mode   journal.Mode
	Budget int
}

// RenderedPack is a pack, rendered as Markdown.
type RenderedPack = api.RenderedPack

// IssueContext is all that a fresh agent needs to carry an issue on.
type IssueContext = api.IssueContext

// PullRequest describes an issue's work for a pull request, as Markdown.
type PullRequest = api.PullRequest

// IssueArtifacts is what an issue names.
type IssueArtifacts = api.IssueArtifacts

// Reasons are the journal entries that td why or td rejected found, newest first. For td why, the
// entries that name the file come before those that only belong to an issue about it.
type Reasons = api.Reasons

// Topic is what to look for among the rejected approaches of all issues, as in "td rejected mutex".
type Topic = api.Topic

// Redaction asks for an entry's words to be removed.
type Redaction = api.Redaction

// RedactionReport says what a redaction did or, in a dry run, would do.
type RedactionReport = api.RedactionReport

// StorePlace is a field of a stored record, in any of its versions, or else a file of the store.
type StorePlace = api.StorePlace

// HandoffCheck says whether the caller may stop without leaving work unexplained.
type HandoffCheck = api.HandoffCheck

// Statement is something to put in an issue's timeline.
type Statement = api.Statement

// Handoff is a request to record where the work on an issue stands.
type Handoff = api.Handoff
