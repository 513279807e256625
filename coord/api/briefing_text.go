package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// briefingBudget is in bytes, and so holds for characters in any alphabet.
const briefingBudget = 3900

const briefingCommands = `
COMMANDS
  td next --claim                 take the best ready issue (or: td start ID)
  td context ID                   all you need to carry on with an issue
  td log "TEXT"                   note progress; also --decision, --blocker, --tried
  td ask "TEXT"                   put a question to a person
  td lock FILE...                 keep other agents off files; td conflicts shows who else changes yours
  td wait ID                      wait for the answer or the verdict
  td handoff ID --done "TEXT" --remaining "TEXT"    always, before you stop
  td review ID                    submit committed work; someone else approves it
  td reviewable                   then: td approve ID, or td reject ID --reason "TEXT"
  td create "TITLE"               file work that you find
`

// Text renders the briefing for an agent, in under 4,000 characters. With
// commands it ends in the few that an agent needs.
func (b Briefing) Text(commands bool) string {
	var tail string
	if commands {
		tail = briefingCommands
	}
	// Each room shows fewer issues on shorter lines than the last, and the smallest always fits. All else gives way
	// before a rejection is cut.
	var body string
	rooms := []briefingRoom{
		{5, 300, true}, {3, 160, true}, {2, 100, true}, {1, 80, true},
		{5, 300, false}, {3, 160, false}, {2, 100, false}, {1, 80, false},
	}
	for _, room := range rooms {
		body = room.render(b)
		if len(body)+len(tail) <= briefingBudget {
			break
		}
	}
	return body + tail
}

// briefingRoom is how many issues a section may show, and how long a line may be.
type briefingRoom struct {
	issues, line    int
	wholeRejections bool
}

func (r briefingRoom) render(b Briefing) string {
	var out strings.Builder
	fmt.Fprintf(&out, "SESSION %s (%s", b.Me.ID, b.Me.Agent)
	if b.Me.Branch != "" {
		fmt.Fprintf(&out, " on %s", r.clip(b.Me.Branch))
	}
	out.WriteString(")\n")
	if b.Lag.Behind > 0 {
		fmt.Fprintf(&out, "YOUR WORKTREE is %s\n", text.Clip(text.Line(b.Lag.String()), 3*r.line))
	}
	if w := b.WorkSession; w != nil {
		fmt.Fprintf(&out, "WORK SESSION %s %s\n", w.ID, r.clip(w.Name))
	}
	if focus := b.Focus; focus != nil {
		fmt.Fprintf(&out, "FOCUS %s\n", focus.ID)
		listed := slices.ContainsFunc(slices.Concat(b.Rework.Items, b.InProgress.Items, b.Submitted.Items),
			func(a Assignment) bool { return a.ID == focus.ID })
		if !listed {
			heading := "IN FOCUS"
			if focus.Offered {
				heading = "PASSED ON TO YOU (yours once you log, link or submit)"
			}
			section(&out, r, heading, Section[Assignment]{[]Assignment{*focus}, 1}, r.assignment)
		}
	}
	section(&out, r, "REWORK (rejected: fix it, then submit again)", b.Rework, r.assignment)
	section(&out, r, "YOUR ISSUES", b.InProgress, r.assignment)
	r.pinnedNotes(&out, b.Pinned)
	section(&out, r, "WAITING FOR A REVIEWER", b.Submitted, r.submitted)
	section(&out, r, "YOU MAY REVIEW", b.Reviewable, r.issue)
	section(&out, r, "APPROVED, WAITING TO LAND", b.ToLand, r.issue)
	section(&out, r, "READY", b.Ready, r.issue)
	if b.Ready.Total == 0 {
		out.WriteString("\nNo issue is ready to take.\n")
	}
	return out.String()
}

func section[T any](out *strings.Builder, r briefingRoom, heading string, s Section[T], render func(T) string) {
	if s.Total == 0 {
		return
	}
	fmt.Fprintf(out, "\n%s\n", heading)
	shown := s.Items[:min(len(s.Items), r.issues)]
	for _, item := range shown {
		out.WriteString(render(item))
	}
	if rest := s.Total - len(shown); rest > 0 {
		fmt.Fprintf(out, "  and %d more\n", rest)
	}
}

// pinnedNotes shares the room of a full section among the notes, so that a single one is seldom cut.
func (r briefingRoom) pinnedNotes(out *strings.Builder, notes Section[todo.Note]) {
	shown := max(1, min(len(notes.Items), r.issues))
	each := r.issues * r.line / shown
	section(out, r, "PINNED NOTES (in full: td note show ID)", notes, func(note todo.Note) string {
		words := note.Title
		if note.Content != "" {
			words += ": " + note.Content
		}
		return fmt.Sprintf("  %s %s\n", note.ID, text.Clip(text.Line(words), each))
	})
}

func (r briefingRoom) clip(s string) string { return text.Clip(text.Line(s), r.line) }

func (r briefingRoom) issue(i todo.Issue) string {
	kind := string(i.Type)
	if i.Status == todo.Blocked {
		kind += ", blocked"
	}
	return fmt.Sprintf("  %s [%s %s] %s\n", i.ID, i.Priority, kind, r.clip(i.Title))
}

func (r briefingRoom) submitted(a Assignment) string {
	if a.Stale {
		return r.issue(a.Issue) + fmt.Sprintf("    stale: its branch has changed, so submit it again: td review %s\n", a.ID)
	}
	return r.issue(a.Issue)
}

// rejection gives the reason and its points whole, or else the start of them and where to read the rest.
func (r briefingRoom) rejection(a Assignment) string {
	whole := review.Round{Reason: a.Rejection, Points: a.RejectionPoints}.String()
	switch {
	case whole == "":
		return ""
	case r.wholeRejections || len(whole) <= r.line:
		return "    rejected: " + strings.ReplaceAll(whole, "\n", "\n      ") + "\n"
	default:
		return fmt.Sprintf("    rejected: %s\n      (that is cut; read it whole with: td context %s)\n", r.clip(whole), a.ID)
	}
}

func (r briefingRoom) assignment(a Assignment) string {
	out := r.issue(a.Issue) + r.rejection(a)
	line := func(label string, items ...string) {
		if joined := strings.Join(items, "; "); joined != "" {
			out += "    " + label + ": " + r.clip(joined) + "\n"
		}
	}
	line("not yet answered", a.Asked)
	if h := a.Handoff; h != nil {
		line("handoff", h.Note)
		line("done", h.Done...)
		line("remaining", h.Remaining...)
		line("decisions", h.Decisions...)
		line("uncertain", h.Uncertain...)
	}
	return out
}
