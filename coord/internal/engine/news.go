package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// News is an entry that someone is to be told of once. It stays with its issue, so it reaches whoever holds that
// next. For someone who holds nothing, such as the author of work that was just approved, a notice names it.
//
// Reads tell news too, and cannot write to the log, so marks under run/ say who has been told.

// anyHolder is the listener that stands for all of an issue's holders. Each other listener is a line of sessions.
const anyHolder = "holder"

// pendingNews is news that the caller has yet to be told.
type pendingNews struct {
	api.Remark
	// holds says that the caller holds the issue, so that once it is told, no later holder need be.
	holds bool
	// repeated says that other news which is told with it has all its words.
	repeated bool
}

// tidings are what a transaction has found to tell its caller, besides its notices and warnings.
type tidings struct {
	news []pendingNews
	// shown is the news that the use case's own result has.
	shown []journal.EntryID
	refusalState
}

// RecordChanges tells an issue's holder how its instructions have changed.
func (t *Txn) RecordChanges(before, after *todo.Issue) {
	heldByPerson := t.Me.Actor.Kind == session.Terminal && talk.HasListener(after.Claim, t.Me.ID)
	if !t.heldByAnother(after) && !heldByPerson {
		return
	}
	for _, change := range talk.Changes(before, after) {
		change = text.Clip(change, text.MaxText)
		t.RecordEntry(journal.Entry{Issue: after.ID, Type: journal.Audit, Text: change, News: true})
	}
}

// PassOn has a session told of an entry, whole, whether or not it holds the entry's issue.
func (t *Txn) PassOn(to session.ID, entry journal.EntryID) {
	to, _ = t.LivingSuccessor(to)
	s, ok := t.Sessions().Get(to)
	if !ok || to == t.Me.ID || s.Ended() {
		return
	}
	s.TellOf(string(entry))
	t.Sessions().Put(to, s)
}

// Shows says that the use case's own result gives the caller an entry, so that it is not told as news besides.
func (t *Txn) Shows(entry journal.EntryID) { t.shown = append(t.shown, entry) }

// MissedNews is the news that an issue's last submission was made without.
func (t *Txn) MissedNews(issue *todo.Issue) []api.Remark {
	if len(t.Entries().News(issue.ID)) == 0 {
		return nil
	}
	var missed []api.Remark
	for _, id := range talk.Missed(t.Entries().Of(issue.ID)) {
		if entry, ok := t.Entries().Get(id); ok && entry.Stands() {
			missed = append(missed, t.RemarkOf(&entry))
		}
	}
	return missed
}

// markNews marks a new entry as news if it is and, if it is a submission, notes the news that it was made without.
func (t *Txn) markNews(entry *journal.Entry) {
	issue, _ := t.Issues().Get(entry.Issue)
	entry.News = entry.News || talk.IsNews(entry, issue.Claim)
	if entry.Type == journal.Submitted {
		entry.Missed = t.untold(issue.ID, cmp.Or(issue.Claim.Session, t.Me.ID))
	}
}

// untold lists an issue's news, oldest first, that neither a given holder nor an earlier one has been told.
func (t *Txn) untold(issue todo.ID, holder session.ID) []journal.EntryID {
	var untold []journal.EntryID
	for _, id := range t.Entries().News(issue) {
		if !t.Project.Store.Told(id, anyHolder) && t.isNewTo(holder, id) {
			untold = append(untold, id)
		}
	}
	slices.SortFunc(untold, func(a, b journal.EntryID) int {
		_, placeA := a.Split()
		_, placeB := b.Split()
		return cmp.Compare(placeA, placeB)
	})
	return untold
}

// isNewTo reports whether an entry stands, and a session's line has neither written it nor been told of it.
func (t *Txn) isNewTo(reader session.ID, id journal.EntryID) bool {
	line := t.lineOf(reader)
	if t.Project.Store.Told(id, string(line)) {
		return false
	}
	entry, ok := t.Entries().Get(id)
	return ok && entry.Stands() && t.lineOf(entry.Session) != line
}

func (t *Txn) lineOf(id session.ID) session.ID {
	s, _ := t.Sessions().Get(id)
	return cmp.Or(s.Line, id)
}

// newsForMe finds what the caller has yet to be told. With no news it reads no entry.
func (t *Txn) newsForMe() []pendingNews {
	var news []pendingNews
	add := func(holds bool, ids ...journal.EntryID) {
		for _, id := range ids {
			entry, _ := t.Entries().Get(id)
			news = append(news, pendingNews{Remark: t.RemarkOf(&entry), holds: holds})
		}
	}
	for _, issue := range t.Issues().HeldBy(t.Me.ID) {
		add(true, t.untold(issue, t.Me.ID)...)
	}
	// An agent that is offered a handoff should know of the news before it carries on.
	if focus, _ := t.Focuses().Get(t.Me.ID); focus.Offered && t.Me.Actor.Kind != session.Terminal {
		add(false, t.untold(focus.Issue, t.Me.ID)...)
	}
	for _, notice := range t.Me.Notices {
		id := journal.EntryID(notice.Entry)
		if id != "" && t.isNewTo(t.Me.ID, id) {
			add(false, id)
		}
	}
	return t.withWholeRejections(news)
}

// hearsNews reports whether every transaction tells its caller the news. A hook has a limit on what it can say, so it
// asks with [TakeNews]. The monitor has only a line to say it in, and leaves it for the person's next command.
func (p *Project) hearsNews() bool {
	source := p.Options.Source
	return p.Options.Notify != nil && !p.Visiting && source != journal.FromHook && source != journal.FromMonitor
}

// gatherNews adds to the news that the caller is told once the transaction is over.
func (t *Txn) gatherNews() {
	if t.Project.hearsNews() {
		t.news = append(t.news, t.newsForMe()...)
	}
}

// tellNews tells the caller what was gathered.
func (t *Txn) tellNews() {
	for _, news := range t.news {
		if t.markTold(news) && !news.repeated && !slices.Contains(t.shown, news.ID) {
			t.Project.Notify(news.String())
		}
	}
}

// markTold notes that the caller is being told some news, and reports whether that is the first time.
func (t *Txn) markTold(news pendingNews) (first bool) {
	if news.holds {
		t.Project.Store.MarkTold(news.ID, anyHolder)
	}
	return t.Project.Store.MarkTold(news.ID, string(t.Me.Line))
}

// TakeNews returns as much of the caller's news as fits in budget bytes. The rest stays for a later call or command.
//
// A sub-agent, if one is named, is told once too, since it may be the one that must stop. That uses up nothing:
// what it hears does not reach the agent that started it.
func TakeNews(ctx context.Context, p *Project, subAgent string, budget int) ([]string, error) {
	var pending []pendingNews
	last, err := Read(ctx, p, func(t *Txn) (*Txn, error) {
		pending = t.newsForMe()
		return t, nil
	})
	if err != nil {
		return nil, err
	}
	markTold := last.markTold
	if subAgent != "" {
		markTold = func(news pendingNews) bool { return p.Store.MarkTold(news.ID, "sub-agent "+subAgent) }
	}
	var told []string
	for _, news := range pending {
		if news.repeated {
			markTold(news)
			continue
		}
		words := text.Note(news.String())
		if len(words) >= budget {
			return append(told, last.announce(news, subAgent, budget)...), nil
		}
		if markTold(news) {
			told = append(told, words)
			budget -= len(words) + len("\n")
		}
	}
	return told, nil
}

// announce says once that news waits which is too long to tell, and how to get it.
func (t *Txn) announce(news pendingNews, subAgent string, budget int) []string {
	const longestStart = 300
	words := fmt.Sprintf("%s\nThat is cut short. Your next td command, such as td status, prints it whole.",
		text.Clip(text.Note(news.String()), longestStart))
	if len(words) >= budget || !t.Project.Store.MarkTold(news.ID, "announced to "+string(t.Me.Line)+subAgent) {
		return nil
	}
	return []string{words}
}
