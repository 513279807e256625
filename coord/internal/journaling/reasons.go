package journaling

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Rejected finds the approaches that were turned down, in any issue.
func Rejected(ctx context.Context, p *engine.Project, topic api.Topic) (api.Reasons, error) {
	words, err := search.Parse(topic.Text)
	if err != nil {
		return api.Reasons{}, err
	}
	rejectionsIn := func(pack journal.Pack) []journal.Reason {
		var reasons []journal.Reason
		for _, entry := range journal.Reasoning(pack.Timeline) {
			recentRejection := entry.Type == journal.Rejection && !entry.At.Before(topic.Since)
			if recentRejection && hasWords(words, []byte(text.Fold(entry.Text))) {
				reason := journal.Reason{Entry: entry, Title: pack.Issue.Title, Status: pack.Issue.Status}
				reasons = append(reasons, reason)
			}
		}
		return reasons
	}
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Reasons, error) {
		candidates := t.LoadIssues(issuesRejecting(t, words))
		return collectReasons(t, candidates, topic.Limit, rejectionsIn), nil
	})
}

// issuesRejecting lists the issues that may have a rejection with all the words. An entry that corrects or supersedes
// a rejection is a rejection too, but the index does not say what it replaced, so all such entries are candidates.
func issuesRejecting(t *engine.Txn, words search.Words) []todo.ID {
	return t.IssuesWithText(words.Terms()[0], func(found store.Text) bool {
		switch journal.Type(found.Part) {
		case journal.Rejection, journal.Correction, journal.Supersede:
			return hasWords(words, found.Folded)
		default:
			return false
		}
	})
}

func hasWords(words search.Words, folded []byte) bool {
	var tally search.Tally
	words.Add(&tally, query.InLog, folded)
	return tally.Score() > 0
}

// collectReasons asks each issue for its reasons, and keeps the best up to a limit. It goes from the most recently
// active issue to the least, so that it can stop at the first whose entries are all too old to make the list.
func collectReasons(
	t *engine.Txn, issues []todo.Issue, limit int, reasonsOf func(journal.Pack) []journal.Reason,
) api.Reasons {
	issues = slices.DeleteFunc(issues, func(i todo.Issue) bool { return i.ID == "" || i.Deleted() })
	slices.SortFunc(issues, func(a, b todo.Issue) int {
		return cmp.Or(b.LastEntryAt.Compare(a.LastEntryAt), cmp.Compare(a.ID, b.ID))
	})
	found := api.Reasons{Best: []journal.Reason{}}
	for _, issue := range issues {
		if found.More {
			// A direct reason of any age would displace an indirect one, so the search goes on while there is one.
			last := found.Best[limit-1]
			if !last.Indirect && !issue.LastEntryAt.After(last.At) {
				break
			}
		}
		found.Best = append(found.Best, reasonsOf(t.PackOf(issue))...)
		if limit > 0 {
			KeepBest(&found, limit)
		}
	}
	KeepBest(&found, limit)
	return found
}

// KeepBest sorts the reasons, and drops those beyond a limit. A limit of 0 means no limit.
func KeepBest(r *api.Reasons, limit int) {
	slices.SortStableFunc(r.Best, DirectFirst)
	if limit > 0 && len(r.Best) > limit {
		r.Best = r.Best[:limit]
		r.More = true
	}
}

// DirectFirst orders reasons: those that name the subject themselves come before those whose issue merely concerns
// it, and within each group the newest come first.
func DirectFirst(a, b journal.Reason) int {
	switch {
	case a.Indirect == b.Indirect:
		return b.At.Compare(a.At)
	case a.Indirect:
		return 1
	default:
		return -1
	}
}
