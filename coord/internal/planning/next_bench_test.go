package planning

import (
	"fmt"
	"testing"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/projects"
	"github.com/tandem/tandem/todo"
)

// BenchmarkNext chooses among 50 epics of 100 children. When each epic waits for the one before, nearly all
// the children are held back. "everything" is what Next would cost without the shortcut that Backlog takes.
func BenchmarkNext(b *testing.B) {
	for _, chained := range []bool{false, true} {
		p := projectOfEpics(b, chained)
		b.Run(fmt.Sprint("chained=", chained, "/backlog"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Next(b.Context(), p, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(fmt.Sprint("chained=", chained, "/everything"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Ready(b.Context(), p, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func projectOfEpics(b *testing.B, chained bool) *engine.Project {
	dir := b.TempDir()
	p, _, err := projects.Init(b.Context(), api.Options{Dir: dir, Env: []string{"HOME=" + dir, "TD_SESSION_ID=test"}})
	if err != nil {
		b.Fatal(err)
	}
	id := func(epic, child int) todo.ID { return todo.ID(fmt.Sprintf("td-%03x%03x", child, epic)) }
	_, err = engine.Write(b.Context(), p, "create", func(t *engine.Txn) (struct{}, error) {
		for n := range 50 {
			epic := todo.Issue{ID: id(n, 0), Status: todo.Open, Type: todo.Epic}
			if chained && n > 0 {
				epic.DependsOn = []todo.ID{id(n-1, 0)}
			}
			t.Issues().Put(epic)
			for child := range 100 {
				t.Issues().Put(todo.Issue{ID: id(n, child+1), Status: todo.Open, Type: todo.Task, Parent: epic.ID})
			}
		}
		return struct{}{}, nil
	})
	if err != nil {
		b.Fatal(err)
	}
	return p
}
