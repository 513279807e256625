package checklist_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo/checklist"
)

func add(t *testing.T, lists *checklist.Lists, agent, content string) int {
	t.Helper()
	id, err := lists.Add(agent, content)
	if err != nil {
		t.Error(err)
	}
	return id
}

func TestCompleteReturnsTheFirstPendingItem(t *testing.T) {
	var lists checklist.Lists
	began := time.Now().UnixMilli()
	add(t, &lists, "", "one")
	add(t, &lists, "", "two")
	for range 2 {
		if next, err := lists.Complete("", 2); err != nil || next.ID != 1 {
			t.Fatalf("completing item 2 gave %+v, %v; want item 1", next, err)
		}
	}
	if next, err := lists.Complete("", 1); err != nil || next != nil {
		t.Errorf("completing the last item gave %+v, %v; want nil", next, err)
	}
	for _, item := range lists.Items("") {
		if item.Status != checklist.Completed || item.CreatedAt < began || item.CompletedAt < item.CreatedAt {
			t.Errorf("got %+v, want it completed after %d", item, began)
		}
	}
}

func TestResetStartsIDsAgain(t *testing.T) {
	var lists checklist.Lists
	add(t, &lists, "a", "one")
	add(t, &lists, "b", "one")
	lists.Reset("a")
	if a, b := add(t, &lists, "a", "again"), add(t, &lists, "b", "two"); a != 1 || b != 2 {
		t.Errorf("after resetting a, the ids are %d and %d; want 1 and 2", a, b)
	}
	lists.ResetAll()
	if lists.Next("a") != nil || lists.Next("b") != nil {
		t.Error("items survived ResetAll")
	}
}

func TestBadInputIsRefused(t *testing.T) {
	var lists checklist.Lists
	for _, content := range []string{" \n", "\xff", strings.Repeat("x", 1<<17)} {
		if _, err := lists.Add("", content); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("Add(%.10q) gave %v", content, err)
		}
	}
	for _, id := range []int{-1, 0, 1} {
		if _, err := lists.Complete("", id); !fault.Is(err, fault.NotFound) {
			t.Errorf("Complete(%d) gave %v", id, err)
		}
	}
}

func TestCallersGetCopies(t *testing.T) {
	var lists checklist.Lists
	add(t, &lists, "", "one")
	lists.Items("")[0].Content = "changed"
	lists.Next("").Content = "changed"
	if got := lists.Next("").Content; got != "one" {
		t.Errorf("the stored item became %q", got)
	}
}

func TestConcurrentAddsGetDistinctIDs(t *testing.T) {
	var lists checklist.Lists
	var agents sync.WaitGroup
	for range 50 {
		agents.Go(func() {
			if _, err := lists.Complete("shared", add(t, &lists, "shared", "step")); err != nil {
				t.Error(err)
			}
		})
	}
	agents.Wait()
	if items := lists.Items("shared"); len(items) != 50 || items[49].ID != 50 || lists.Next("shared") != nil {
		t.Errorf("got %+v, want 50 completed items", items)
	}
}

func TestListsSurviveJSON(t *testing.T) {
	var saved, loaded checklist.Lists
	add(t, &saved, "агент", "шаг")
	data, err := json.Marshal(&saved)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &loaded); err != nil {
		t.Fatal(err)
	}
	if got, want := loaded.Items("агент"), saved.Items("агент"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
