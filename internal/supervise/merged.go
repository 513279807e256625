package supervise

import (
	"context"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/todo"
)

// noteMerges counts as landed the pull requests that this run was waiting for, and that a fetch has shown to be merged
// before it asked again. Asking after one request fetches the merges of all.
func (s *supervisor) noteMerges(ctx context.Context) {
	for _, id := range slices.Sorted(maps.Keys(s.setbacks.asked)) {
		unfinished := slices.ContainsFunc(s.items, func(item schedule.Item) bool { return item.ID == id })
		beingAsked := s.landing != nil && slices.Contains(s.landing.ids, id)
		if unfinished || beingAsked {
			continue
		}
		s.setbacks.clear(id)
		shown, err := s.Project.Issues().Show(ctx, string(id))
		if err == nil && shown[0].Landing == todo.Landed {
			s.report.landed = append(s.report.landed, id)
			s.tell(Event{Kind: Landed, Issue: id, Message: "by " + shown[0].PullRequest})
		}
	}
}
