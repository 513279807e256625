package coord

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/journal"
)

// Issues creates, changes and finds issues.
type Issues struct{ p *Project }

// Issues returns the handle.
func (p *Project) Issues() Issues { return Issues{p} }

// Close closes issues. Work that someone implemented is done only by review; it
// may be abandoned or superseded without one, given a reason. A person may also close
// work that its base's upstream took while it was in review, which is recorded as no approval.
func (i Issues) Close(ctx context.Context, req Close) ([]Result, error) {
	return landings.Close(ctx, i.p.engine, req)
}

// Reopen makes closed issues open again. Their implementers stay on record.
func (i Issues) Reopen(ctx context.Context, move Move) ([]Result, error) {
	return issues.Reopen(ctx, i.p.engine, move)
}

// Delete hides issues. Nothing is erased, and Restore brings them back.
func (i Issues) Delete(ctx context.Context, move Move) ([]Result, error) {
	return issues.Delete(ctx, i.p.engine, move)
}

// Restore brings back deleted issues.
func (i Issues) Restore(ctx context.Context, refs []string) ([]Result, error) {
	return issues.Restore(ctx, i.p.engine, refs)
}

// Create makes an open issue: a P2 task, unless the fields say otherwise.
func (i Issues) Create(ctx context.Context, fields Fields) (Result, error) {
	return issues.Create(ctx, i.p.engine, fields)
}

// Tree returns an issue's descendants, oldest first, down to a depth or, for 0,
// all the way.
func (i Issues) Tree(ctx context.Context, ref string, depth int) (Tree, error) {
	return finding.Tree(ctx, i.p.engine, ref, depth)
}

// Epics lists the epics, most urgent first; with all, the closed and deferred too.
func (i Issues) Epics(ctx context.Context, all bool) ([]Epic, error) {
	return finding.Epics(ctx, i.p.engine, all)
}

// List returns the issues that a filter chooses.
func (i Issues) List(ctx context.Context, f Filter) (Listing, error) {
	return finding.List(ctx, i.p.engine, f)
}

// Search ranks issues by how well their texts and timelines match. Entries that
// were corrected, superseded or dismissed do not count.
func (i Issues) Search(ctx context.Context, req Search) (Hits, error) {
	return finding.Search(ctx, i.p.engine, req)
}

// HandoffOf presents an entry of type handoff.
func HandoffOf(e journal.Entry) *HandoffRecord {
	return api.HandoffOf(e)
}

// Show returns all that is stored about issues; given none, about the focus.
func (i Issues) Show(ctx context.Context, refs ...string) ([]Detail, error) {
	landings.NoticeUpstream(ctx, i.p.engine)
	return finding.Show(ctx, i.p.engine, refs...)
}

// Stale returns the unfinished issues that nothing has happened to for so long,
// the longest idle first. Those put off until a later day are not idle.
func (i Issues) Stale(ctx context.Context, idle time.Duration) ([]IdleIssue, error) {
	return finding.Idle(ctx, i.p.engine, idle)
}

// Stats sums up the project's history. It reads every timeline, so it takes longer as
// the project grows.
func (i Issues) Stats(ctx context.Context) (Stats, error) {
	return finding.Stats(ctx, i.p.engine)
}

// Update changes issues.
func (i Issues) Update(ctx context.Context, req Update) ([]Result, error) {
	return issues.Update(ctx, i.p.engine, req)
}

// AddExternal notes references to other systems, such as tickets or URLs.
func (i Issues) AddExternal(ctx context.Context, ref string, external ...string) (Result, error) {
	return issues.AddExternal(ctx, i.p.engine, ref, external...)
}

// Close is a request to close issues.
type Close = api.Close

// Fields are the parts of an issue that people set.
type Fields = api.Fields

// Tree is an issue with the issues below it.
type Tree = api.Tree

// Epic is an epic and how far its work has come.
type Epic = api.Epic

// Progress counts the issues at any depth below an epic, other epics aside.
type Progress = api.Progress

// Move names the issues of a change of status, and gives its reason.
type Move = api.Move

// Filter chooses issues.
type Filter = api.Filter

// Schedule is where an issue stands against the calendar.
type Schedule = api.Schedule

// The schedules.
const (
	Deferred  = api.Deferred
	Surfacing = api.Surfacing
	Overdue   = api.Overdue
	DueSoon   = api.DueSoon
)

// Listing is the start of a list of issues.
type Listing = api.Listing

// Search is a request to find text, in closed issues as well as open ones.
type Search = api.Search

// Hit is an issue that a search found.
type Hit = api.Hit

// Hits are the best answers to a search.
type Hits = api.Hits

// Detail is all that is stored about one issue.
type Detail = api.Detail

// Brief is enough of an issue to mention it.
type Brief = api.Brief

// HandoffRecord is a handoff, with who left it and in what state.
type HandoffRecord = api.HandoffRecord

// CommentRecord is one comment.
type CommentRecord = api.CommentRecord

// VerdictRecord is one approval or rejection.
type VerdictRecord = api.VerdictRecord

// IdleIssue is an unfinished issue, and when anything last happened to it.
type IdleIssue = api.IdleIssue

// Stats sums up a project's whole history.
type Stats = api.Stats

// Flow is how work moves through review.
type Flow = api.Flow

// Durations sums up lengths of time.
type Durations = api.Durations

// EntryStats counts the entries of every timeline.
type EntryStats = api.EntryStats

// Update is a request to change issues.
type Update = api.Update
