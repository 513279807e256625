package digest

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// collector sorts the log's records, newest first, into a digest. A record says only what to look at. What is
// reported comes from the present state, so that whatever was undone, corrected or deleted since is left out.
type collector struct {
	api.Digest
	t *engine.Txn
	// placed has the issues that are in ToReview, Landed, ToLand or Closed already, since each belongs in one.
	placed map[todo.ID]bool
}

func newCollector(t *engine.Txn, since time.Time) *collector {
	none := []api.DigestItem{}
	return &collector{t: t, placed: map[todo.ID]bool{}, Digest: api.Digest{
		Since: since.UTC(), Until: t.Now, Asked: []api.Question{}, Died: []api.Holding{},
		CameBack: none, ToReview: none, Landed: none, ToLand: none, Closed: none, Decided: none, Filed: none,
	}}
}

func (c *collector) add(record store.Record) {
	// The entries of an import are another tool's history, and did not happen in this period.
	imported := record.Command == "import"
	for _, change := range slices.Backward(record.Changes) {
		if change.Table == store.IssueTable {
			c.addIssueChange(record, change)
		} else if change.Table == store.EntryTable && change.Creates() && !imported {
			c.addEntry(record, change)
		}
	}
}

func (c *collector) addIssueChange(record store.Record, change store.Change) {
	sets := func(field, value string) bool { return gjson.GetBytes(change.Set, field).Str == value }
	closes := sets("status", string(todo.Closed)) || sets("landing", string(todo.Landed))
	submits := sets("status", string(todo.InReview))
	importedAsClosed := change.Creates() && closes
	if importedAsClosed || (!change.Creates() && !closes && !submits) {
		return
	}
	issue, _ := c.t.Issues().Get(todo.ID(change.Key))
	if issue.Deleted() {
		return
	}
	item := c.item(&issue, record.Session, record.At)
	switch {
	case change.Creates():
		c.Filed = append(c.Filed, item)
	case c.placed[issue.ID]:
	case submits && issue.Status == todo.InReview:
		c.placed[issue.ID] = true
		c.ToReview = append(c.ToReview, item)
	case closes && issue.Status == todo.Closed:
		c.placed[issue.ID] = true
		c.addClosed(&issue, item)
	}
}

func (c *collector) addClosed(issue *todo.Issue, item api.DigestItem) {
	item.Text = issue.Outcome
	switch issue.Landing {
	case todo.Landed:
		c.Landed = append(c.Landed, item)
	case todo.AwaitsLanding:
		c.ToLand = append(c.ToLand, item)
	default:
		item.Text = strings.TrimSuffix(string(issue.OutcomeTag)+": "+issue.Outcome, ": ")
		c.Closed = append(c.Closed, item)
	}
}

func (c *collector) addEntry(record store.Record, change store.Change) {
	kind := journal.Type(gjson.GetBytes(change.Set, "type").Str)
	reported := []journal.Type{journal.Decision, journal.Reviewed, journal.Reopened, journal.Audit}
	if !talk.Asks(kind) && !slices.Contains(reported, kind) {
		return
	}
	entry, _ := c.t.Entries().Get(journal.EntryID(change.Key))
	issue, _ := c.t.Issues().Get(entry.Issue)
	if !entry.Stands() || entry.Suggested || issue.Deleted() {
		return
	}
	item := c.item(&issue, entry.Session, entry.At)
	item.Text = entry.Text
	switch {
	case talk.Asks(kind):
		c.addQuestion(&issue, entry.ID)
	case kind == journal.Decision:
		c.Decided = append(c.Decided, item)
	case entry.Verdict.Decision == review.Rejected:
		c.CameBack = append(c.CameBack, item)
	case kind == journal.Reopened:
		item.Text = strings.TrimSuffix("reopened: "+entry.Text, ": ")
		c.CameBack = append(c.CameBack, item)
	case entry.StaleHolder != "":
		c.addTakeover(record, &issue, entry)
	}
}

func (c *collector) addQuestion(issue *todo.Issue, id journal.EntryID) {
	for _, question := range c.t.QuestionsOf(issue) {
		if question.ID == id {
			c.Asked = append(c.Asked, question)
		}
	}
}

func (c *collector) item(issue *todo.Issue, by session.ID, at time.Time) api.DigestItem {
	return api.DigestItem{Brief: finding.BriefOf(issue), Session: by, Author: c.t.NameOf(by), At: at}
}

// finish puts each list in order, oldest first.
func (c *collector) finish() api.Digest {
	for _, items := range [][]api.DigestItem{c.CameBack, c.ToReview, c.Landed, c.ToLand, c.Closed, c.Decided, c.Filed} {
		slices.Reverse(items)
	}
	slices.Reverse(c.Asked)
	slices.SortStableFunc(c.Died, func(a, b api.Holding) int { return a.LastActivity.Compare(b.LastActivity) })
	return c.Digest
}
