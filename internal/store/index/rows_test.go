package index

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/todo"
)

// The fast readers skip buntdb and hold only part of a file. They must see what
// the plain ones do, through appends, compactions and changes not yet saved.
func TestFastReadersAgreeWithPlainOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	x := Empty(t.TempDir() + "/index")
	titles := map[todo.ID]string{}
	for round := range 60 {
		for range 8 {
			id := todo.ID(fmt.Sprintf("td-%02x", random.IntN(40)))
			title := strings.Repeat(fmt.Sprint("$3\r\n!td- word", random.IntN(3)), random.IntN(4)*random.IntN(30)*random.IntN(200))
			x.Set(OpenRows, string(id), title)
			x.SetText(id, "title", 0, titles[id], title)
			titles[id] = title
		}
		var rows []string
		for _, row := range x.Scan(OpenRows, "") {
			rows = append(rows, row)
		}
		if !slices.Equal(x.Rows(OpenRows), rows) {
			t.Fatalf("round %d: the rows differ", round)
		}

		found := map[todo.ID]int{}
		for text := range x.Texts("word1", "word2", "d1") {
			found[todo.ID(text.Issue)]++
			if bytes.Count(text.Folded, []byte("word")) != strings.Count(titles[todo.ID(text.Issue)], "word") {
				t.Fatalf("round %d: %s has an old text", round, text.Issue)
			}
		}
		for id, title := range titles {
			if matches := title != "" && !strings.Contains(title, "word0"); found[id] > 1 || matches != (found[id] == 1) {
				t.Fatalf("round %d: %s was found %d times", round, id, found[id])
			}
		}
		if err := x.Save(); err != nil {
			t.Fatal(err)
		}
	}
}
