package coord_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem/tandem/coord"
)

func TestActivityIsTheLatestEntriesWhateverTheLimit(t *testing.T) {
	now := time.Now()
	p, _, err := coord.Init(t.Context(), coord.Options{
		Dir: t.TempDir(), Env: []string{"HOME=" + t.TempDir()},
		Now: func() time.Time { now = now.Add(time.Second); return now },
	})
	if err != nil {
		t.Fatal(err)
	}
	var issues []string
	for n := range 8 {
		made, err := p.Issues().Create(t.Context(), coord.Fields{Title: new(fmt.Sprint("Issue ", n))})
		if err != nil {
			t.Fatal(err)
		}
		issues = append(issues, string(made.ID))
	}
	const entries = 30
	random := rand.New(rand.NewPCG(1, 2))
	for n := range entries {
		if _, err := p.Journal().Log(t.Context(), coord.Statement{Issue: issues[random.IntN(len(issues))], Text: fmt.Sprint(n)}); err != nil {
			t.Fatal(err)
		}
	}
	for limit := 1; limit <= entries; limit++ {
		latest, err := p.Monitor().Activity(t.Context(), nil, limit)
		if err != nil || len(latest) != limit {
			t.Fatalf("limit %d gave %d entries: %v", limit, len(latest), err)
		}
		for i, happening := range latest {
			if want := fmt.Sprint(entries - 1 - i); happening.Text != want || happening.About.ID != happening.Issue {
				t.Fatalf("with limit %d, entry %d is %q of %s, want %q", limit, i, happening.Text, happening.About.ID, want)
			}
		}
	}
}
