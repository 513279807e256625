package tui

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

// settle hands the model a message, and then all that comes of it. Like a terminal, it draws after each.
func settle(m *model, msg tea.Msg) {
	batch, ok := msg.(tea.BatchMsg)
	if !ok {
		_, cmd := m.Update(msg)
		m.frame()
		batch = tea.BatchMsg{cmd}
	}
	for _, cmd := range batch {
		if cmd != nil {
			settle(m, cmd())
		}
	}
}

func TestAnyKeysAtAnySizeGiveAFrameThatFits(t *testing.T) {
	const awkward = "日本語 👩‍👩‍👧 é\t\x1b[2J\x1b]0;x\a \u202e averyveryveryveryveryveryveryveryverylongword\nnext"
	opts := coord.Options{Dir: t.TempDir(), Env: []string{"HOME=" + t.TempDir()}}
	if _, _, err := coord.Init(t.Context(), opts); err != nil {
		t.Fatal(err)
	}
	m, err := newModel(t.Context(), Config{Project: opts})
	if err != nil {
		t.Fatal(err)
	}
	for n := range 8 {
		fields := coord.Fields{Title: new(fmt.Sprint("日本語のとても長い題名 👩‍👩‍👧 averyveryveryveryveryveryveryverylongword ", n)), Description: new(awkward)}
		made, err := m.project.Issues().Create(t.Context(), fields)
		if err == nil {
			_, err = m.project.Questions().Ask(t.Context(), string(made.ID), awkward)
		}
		if err == nil {
			move := coord.Move{Issues: idList(made.Issue), Reason: awkward}
			_, err = m.project.Issues().Update(t.Context(), coord.Update{Move: move, Status: todo.Statuses()[n%4], Comment: awkward})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	settle(m, callback(m.refresh))

	inputs := []tea.Msg{tea.PasteMsg{Content: awkward}}
	for _, r := range "jjjkkhlgG123456/?szbdaxvLurcempntyRqAoSI[]" {
		inputs = append(inputs, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	for _, code := range []rune{tea.KeyEnter, tea.KeyEnter, tea.KeyTab, tea.KeyPgDown, tea.KeyEscape, tea.KeyEscape, tea.KeyEscape, tea.KeyEscape} {
		inputs = append(inputs, tea.KeyPressMsg{Code: code})
	}
	random, styles := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`\x1b\[[0-9;]*m`)
	for step := range 1500 {
		at := tea.Mouse{X: random.IntN(m.width + 1), Y: random.IntN(m.height + 1), Button: tea.MouseWheelDown}
		switch {
		case step%25 == 0:
			m.dialogs, m.search.typing = nil, false
			settle(m, tea.WindowSizeMsg{Width: minScreenWidth + random.IntN(170), Height: minScreenHeight + random.IntN(40)})
		case step%11 == 0:
			settle(m, tea.MouseClickMsg(at))
		case step%13 == 0:
			settle(m, tea.MouseWheelMsg(at))
		default:
			settle(m, inputs[random.IntN(len(inputs))])
		}
		rows := strings.Split(styles.ReplaceAllString(m.frame(), ""), "\n")
		for _, row := range rows {
			if len(rows) != m.height || ansi.StringWidth(row) > m.width || strings.ContainsAny(row, "\x1b\a\t\u202e") {
				t.Fatalf("step %d, at %d×%d, with the row %q:\n%s", step, m.width, m.height, row, strings.Join(rows, "\n"))
			}
		}
	}
}

func TestDiffLinesAreNumberedAndNeverCut(t *testing.T) {
	s := submission{diff: coord.Diff{Patch: "diff --git a/a b.go b/a b.go\nindex 1..2\n--- a/a b.go\n+++ b/a b.go\n" +
		"@@ -9,2 +9,2 @@\n keep\n--- gone\n+\t0123456789abcdef\n"}}
	doc := document{width: 22}
	s.writeDiff(&doc)
	want := `a b.go ───────────────
      @@ -9,2 +9,2 @@
    9  keep
      --- gone
   10 +    0123456789a
    ↪ +bcdef`
	if got := ansi.Strip(render(doc.lines)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// BenchmarkKeyPress is a move on the board and the frame after it, at 200×60.
func BenchmarkKeyPress(b *testing.B) {
	for _, count := range []int{100, 10_000} {
		b.Run(fmt.Sprint(count, " issues"), func(b *testing.B) {
			lanes := make([]coord.Lane, 4)
			for n := range count {
				l := &lanes[n%len(lanes)]
				l.Status, l.Total = todo.Statuses()[n%len(lanes)], l.Total+1
				l.Issues = append(l.Issues, todo.Issue{
					ID: todo.ID(fmt.Sprintf("td-%06x", n)), Title: "Parse the dates in imported files", Status: l.Status,
					Type: todo.Task, Priority: todo.P2, CreatedAt: time.Now(),
				})
			}
			m := blankModel(b.Context())
			m.setOverview(coord.Overview{BoardView: coord.BoardView{Lanes: lanes}})
			m.width, m.height = 200, 60
			for n := 0; b.Loop(); n++ {
				key := rune("jk"[n/20%2])
				m.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
				m.View()
			}
		})
	}
}
