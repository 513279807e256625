package query_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

func TestABoardAnswersToItsIDNameAndSlug(t *testing.T) {
	boards := []query.Board{{ID: "bd-1", Name: "Sprint 30"}, {ID: "bd-2", Name: "Sprint 3"}}
	for _, name := range []string{"bd-2", "Sprint 3", "sprint-3", " SPRINT_3 "} {
		if board, err := query.FindBoard(boards, name); err != nil || board.ID != "bd-2" {
			t.Errorf("%q found %v (%v)", name, board, err)
		}
		if err := (query.Board{ID: "bd-3", Name: name, ViewMode: query.Backlog}).Validate(boards); !fault.Is(err, fault.Conflict) {
			t.Errorf("a second board named %q: %v", name, err)
		}
	}
	if _, err := query.FindBoard(boards, "sprnt-3"); fault.From(err).Hint != "did you mean sprint-3?" {
		t.Errorf("got %+v", fault.From(err))
	}
}

func TestAMovedIssueIsShownWhereItWasPut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var board query.Board
		show := func(ids []todo.ID) (shown []todo.ID) {
			var issues []*todo.Issue
			for _, id := range ids {
				issues = append(issues, &todo.Issue{ID: id})
			}
			slices.SortStableFunc(issues, board.Comparison(query.Order{}))
			for _, issue := range issues {
				shown = append(shown, issue.ID)
			}
			return shown
		}
		for range 6 {
			lane := rapid.SliceOfNDistinct(rapid.SampledFrom([]todo.ID{"a", "b", "c", "d", "e"}), 1, 5, rapid.ID).Draw(t, "lane")
			id, position := rapid.SampledFrom(lane).Draw(t, "id"), rapid.IntRange(1, 6).Draw(t, "position")
			before := show(lane)
			board.Place(id, position, before)
			want := slices.DeleteFunc(before, func(other todo.ID) bool { return other == id })
			want = slices.Insert(want, min(position-1, len(want)), id)
			if got := show(lane); !slices.Equal(got, want) {
				t.Fatalf("%s to %d gives %v, want %v", id, position, got, want)
			}
		}
	})
}
