package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Mode is how much a pack says.
type Mode string

// A compact pack has each entry on one line; a full one keeps line breaks and
// gives dates.
const (
	Compact Mode = "compact"
	Full    Mode = "full"
)

// The budgets of packs, in bytes. MinBudget holds the title, the newest decision
// and the newest rejection.
const (
	MinBudget     = 512
	CompactBudget = 2048
	FullBudget    = 32 << 10
)

// ParseMode reads a mode in any letter case. No word means [Compact].
func ParseMode(word string) (Mode, error) {
	switch Mode(strings.ToLower(strings.TrimSpace(word))) {
	case "", Compact:
		return Compact, nil
	case Full:
		return Full, nil
	default:
		return "", fault.New(fault.InvalidInput, "unknown mode %q", text.Clip(word, 40)).WithHint("use compact or full")
	}
}

// Pack is what is known of an issue, for someone who is to carry it on.
type Pack struct {
	Issue    todo.Issue
	Timeline []Entry
	Links    []todo.Link
	Related  []Relative
	// Code is what happened in git since the last handoff, if anyone looked.
	Code CodeChanges
	// Parents are the issues above this one, nearest first, and Dependencies those that it waits for.
	Parents, Dependencies []Pack
	// ReviewerName is what the reviewer's session is called, if it was given a name.
	ReviewerName string
}

// CodeChanges is how an issue's worktree differs from an earlier commit.
type CodeChanges struct {
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Since    string `json:"since,omitempty"`
	// Commits are a short id and a subject each, newest first.
	Commits []string `json:"commits"`
	Files   []string `json:"files"`
	Dirty   []string `json:"dirty_files"`
	// Lag is how far the worktree is behind its base.
	Lag workspace.Lag `json:"lag,omitzero"`
}

// Markdown renders the pack in at most budget bytes. A budget of 0 is the mode's own.
func (p Pack) Markdown(mode Mode, budget int) (string, error) {
	switch {
	case budget == 0 && mode == Full:
		budget = FullBudget
	case budget == 0:
		budget = CompactBudget
	case budget < MinBudget:
		return "", fault.New(fault.InvalidInput, "a pack needs a budget of at least %d bytes, not %d", MinBudget, budget)
	}
	title := fmt.Sprintf("# %s: %s [%s]\n", p.Issue.ID, text.Clip(text.Line(p.Issue.Title), budget/8), p.Issue.Status)
	return title + p.fitWithPlan(mode, budget-len(title)), nil
}

func (p Pack) sections(mode Mode) []section {
	issue, said := p.Issue, Reasoning(p.Timeline)
	list := func(heading string, types ...Type) section {
		return section{heading: heading, lines: mode.entries(ofType(said, types...))}
	}
	decisions, rejections := list("Decisions", Decision), list("Rejected", Rejection)
	decisions.vital, rejections.vital = true, true
	activity := list("Recent activity", Progress, Orchestration, Submitted, Reopened, Audit)
	activity.most = 3
	if mode == Full {
		activity.most = 20
	}
	return []section{
		mode.field("Redirected", redirection(issue, said)),
		mode.field("Goal", issue.Goal),
		mode.field("Outcome", outcome(issue, said)),
		mode.field("State", state(issue)),
		mode.field("Description", issue.Description),
		mode.field("Acceptance", issue.Acceptance),
		{heading: "Changes requested", lines: mode.entries(changesRequested(said)), vital: issue.Rework},
		{heading: "Comments", lines: mode.entries(conversation(said))},
		{heading: "Blockers", lines: mode.entries(blockers(issue, said))},
		mode.handoff("Last handoff", HandedOff, said),
		mode.handoff("Automatic checkpoint", Checkpoint, said),
		p.Code.section(),
		decisions,
		rejections,
		list("Constraints", Constraint),
		list("Findings", Finding),
		list("Evidence", Evidence, Result),
		list("Tried", Tried),
		list("Open hypotheses", Hypothesis),
		{heading: "Artifacts", lines: artifactLines(p.artifacts(said), issue.External)},
		{heading: "Related issues", lines: relativeLines(p.Related)},
		activity,
	}
}

// shape makes stored text fit to be one item of a Markdown list.
func (m Mode) shape(s string) string {
	if m != Full {
		return text.Line(s)
	}
	return strings.ReplaceAll(strings.TrimSpace(text.Safe(s)), "\n", "\n  ")
}

func (m Mode) field(name, value string) section {
	value = m.shape(value)
	if value == "" {
		return section{}
	}
	return section{lines: []line{{lead: "**" + name + "**: ", text: value}}}
}

func (m Mode) entries(entries []Entry) []line {
	var lines []line
	for _, entry := range entries {
		l := line{lead: "- ", text: m.shape(entry.Text), tail: " (" + string(entry.ID) + ")"}
		switch {
		case l.text == "":
			continue
		case entry.Suggested:
			l.lead = "- [suggested] "
		case entry.Corrects != "":
			l.lead = "- [correction] "
		case entry.Supersedes != "":
			l.lead = "- [revised] "
		}
		if m == Full {
			l.tail = fmt.Sprintf(" (%s, %s)", entry.ID, entry.At.UTC().Format(time.DateOnly))
		}
		lines = append(lines, l)
	}
	return lines
}

// handoff shows the newest handoff or checkpoint, as kind says. A checkpoint that is
// older than the last handoff is out of date, and is left out. So are a handoff's
// decisions, which the pack lists under Decisions.
func (m Mode) handoff(heading string, kind Type, said []Entry) section {
	at := slices.IndexFunc(said, func(e Entry) bool { return e.Type == kind || e.Type == HandedOff })
	if at < 0 || said[at].Type != kind {
		return section{}
	}
	last := said[at]
	s := section{heading: fmt.Sprintf("%s (%s, %s)", heading,
		text.Clip(text.Line(string(last.Session)), 40), last.At.UTC().Format("2006-01-02 15:04 UTC"))}
	add := func(lead string, items ...string) {
		for _, item := range items {
			if item != "" {
				s.lines = append(s.lines, line{lead: lead, text: m.shape(item)})
			}
		}
	}
	add("- Remaining: ", last.Handoff.Remaining...)
	add("- Uncertain: ", last.Handoff.Uncertain...)
	add("- Done: ", last.Handoff.Done...)
	add("- ", last.Text)
	add("- Uncommitted then: ", strings.Join(last.Git.Dirty, ", "))
	return s
}

func redirection(issue todo.Issue, said []Entry) string {
	if issue.RedirectTo == "" {
		return ""
	}
	note := "go on to " + string(issue.RedirectTo)
	if redirects := ofType(said, Redirect); len(redirects) > 0 {
		note += " (" + redirects[0].Text + ")"
	}
	return note
}

func outcome(issue todo.Issue, said []Entry) string {
	if issue.Status != todo.Closed {
		return ""
	}
	told := cmp.Or(issue.Outcome, closingWords(said))
	if issue.OutcomeTag == "" {
		return told
	}
	return "[" + string(issue.OutcomeTag) + "] " + told
}

// closingWords is the reason that was given when the issue was last closed.
func closingWords(said []Entry) string {
	if closings := ofType(said, Closed); len(closings) > 0 {
		return closings[0].Text
	}
	return ""
}

func state(issue todo.Issue) string {
	facts := []string{string(issue.Priority) + " " + string(issue.Type)}
	if issue.Deleted() {
		facts = append(facts, "deleted")
	}
	if issue.Claim.Held() {
		facts = append(facts, "held by "+string(issue.Claim.Session))
	}
	if issue.Status == todo.InReview && issue.Submission.Commit != "" {
		facts = append(facts, "submitted at "+text.ShortCommit(issue.Submission.Commit))
	}
	if issue.Parent != "" {
		facts = append(facts, "part of "+string(issue.Parent))
	}
	if len(issue.DependsOn) > 0 {
		facts = append(facts, "depends on "+text.Join(issue.DependsOn, ", "))
	}
	if len(issue.Labels) > 0 {
		facts = append(facts, "labelled "+strings.Join(issue.Labels, ", "))
	}
	return strings.Join(facts, "; ")
}

// changesRequested lists the rejections, newest first, each followed by the points that led to it in the order made.
func changesRequested(said []Entry) []Entry {
	var requested []Entry
	pointsAt := 0
	for _, entry := range said {
		if isPoint(entry) {
			requested = slices.Insert(requested, pointsAt, entry)
		} else if entry.Type == Reviewed && entry.Verdict.Decision == review.Rejected {
			requested = append(requested, entry)
			pointsAt = len(requested)
		}
	}
	return requested
}

func isPoint(entry Entry) bool {
	_, ok := entry.Point()
	return ok
}

// conversation lists the comments, questions and answers, each with its author before its text. Points are
// among the changes requested.
func conversation(said []Entry) []Entry {
	entries := slices.DeleteFunc(ofType(said, Comment, Question, Answer), isPoint)
	for n := range entries {
		entry := &entries[n]
		author := text.Clip(cmp.Or(string(entry.Session), "someone"), 40)
		if entry.Agent != "" {
			author = fmt.Sprintf("%s (%s)", entry.Agent, author)
		}
		switch {
		case entry.Type == Answer:
			author += " answered"
		case entry.Type == Question && entry.Open:
			author += " asked, and has no answer yet"
		case entry.Type == Question:
			author += " asked"
		}
		entry.Text = author + ": " + entry.Text
	}
	return entries
}

// blockers lists the blockers that were logged since the issue was last unblocked.
func blockers(issue todo.Issue, said []Entry) []Entry {
	if issue.Status == todo.Closed {
		return nil
	}
	if end := slices.IndexFunc(said, func(e Entry) bool { return e.Type == Unblocked }); end >= 0 {
		said = said[:end]
	}
	return ofType(said, Blocker)
}

func (c CodeChanges) section() section {
	s := section{heading: "Git"}
	if c.Worktree == "" {
		return s
	}
	s.lines = listed("Worktree", c.Worktree+" on "+cmp.Or(c.Branch, "a detached HEAD"))
	if c.Lag.Behind > 0 {
		s.lines = append(s.lines, line{lead: "- It is ", text: text.Line(c.Lag.String())})
	}
	s.lines = append(s.lines, listed("Uncommitted", c.Dirty...)...)
	if c.Since == "" {
		return s
	}
	s.heading = "Git since " + text.ShortCommit(c.Since)
	if len(c.Commits) == 0 {
		s.lines = append(s.lines, line{lead: "- ", text: "No new commits"})
	}
	s.lines = append(s.lines, listed("Changed", c.Files...)...)
	for _, commit := range c.Commits {
		s.lines = append(s.lines, listed("Commit", commit)...)
	}
	return s
}

func artifactLines(a Artifacts, external []string) []line {
	var lines []line
	for kind, names := range a.ByKind() {
		lines = append(lines, listed(kind, names...)...)
	}
	return append(lines, listed("External", external...)...)
}

func relativeLines(related []Relative) []line {
	lines := make([]line, len(related))
	for i, relative := range related {
		lines[i] = line{lead: "- ", text: relative.String()}
	}
	return lines
}

// listed is one line that names all the items, or no line if there are none.
func listed(name string, items ...string) []line {
	if len(items) == 0 {
		return nil
	}
	return []line{{lead: "- " + name + ": ", text: text.Line(strings.Join(items, ", "))}}
}
