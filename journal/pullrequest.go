package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// pullRequestBudget is the longest description that GitHub accepts.
const pullRequestBudget = 65_536

// PullRequest writes the description of a pull request for the issue, in
// Markdown. It is for publishing, so suggestions that nobody confirmed stay out.
func (p Pack) PullRequest() string {
	said := slices.DeleteFunc(Reasoning(p.Timeline), func(e Entry) bool { return e.Suggested })
	slices.Reverse(said)
	var done []string
	listed := map[string]bool{}
	for _, handoff := range ofType(said, HandedOff) {
		for _, item := range handoff.Handoff.Done {
			if !listed[item] {
				listed[item] = true
				done = append(done, item)
			}
		}
	}
	commits := slices.Clone(p.Code.Commits)
	slices.Reverse(commits)

	title := fmt.Sprintf("# %s (%s)\n", text.Line(p.Issue.Title), p.Issue.ID)
	return title + fit([]section{
		{heading: "Summary", lines: slices.Concat(
			paragraph(cmp.Or(p.Issue.Goal, p.Issue.Description)),
			bullets("\nOutcome: ", p.Issue.Outcome),
		)},
		{heading: "Acceptance", lines: paragraph(p.Issue.Acceptance)},
		{heading: "Changes", lines: bullets("- ", slices.Concat(done, commits)...)},
		{heading: "Why this approach", lines: slices.Concat(
			bullets("- ", texts(said, Decision)...),
			bullets("- Rejected: ", texts(said, Rejection)...),
			bullets("- Constraint: ", texts(said, Constraint)...),
			bullets("- Finding: ", texts(said, Finding)...),
		)},
		{heading: "Verification", lines: bullets("- ", texts(said, Evidence, Result)...)},
		{heading: "Affected", lines: artifactLines(p.affected(said), p.Issue.External)},
		{heading: "Review", lines: bullets("- ", p.approval(said))},
	}, pullRequestBudget-len(title))
}

// affected is the files that the work changed, and the other artifacts that its authors named. What a reviewer or a
// failed check named is left out, and so is a file that was only talked about.
func (p Pack) affected(said []Entry) Artifacts {
	byOthers := func(e Entry) bool { return !e.Type.Stated() && e.Type != HandedOff }
	named := p.artifacts(slices.DeleteFunc(slices.Clone(said), byOthers))
	named.Issues = slices.DeleteFunc(named.Issues, func(id string) bool {
		return id == string(p.Issue.ID) || slices.Contains(p.Issue.Aliases, id)
	})
	named.Files = p.Code.Files
	if len(named.Files) > 0 {
		return named
	}
	// With no commits to go by, the linked files are all that is known.
	for _, link := range p.Links {
		if link.Role != todo.RoleReference {
			keep(&named.Files, link.Path)
		}
	}
	return named
}

// approval says who approved which commit, unless the work has gone on since.
func (p Pack) approval(oldestFirst []Entry) string {
	steps := ofType(oldestFirst, Reviewed, Submitted, Reopened)
	if len(steps) == 0 || steps[len(steps)-1].Verdict.Decision != review.Approved {
		return "Not approved yet"
	}
	last := steps[len(steps)-1]
	s := "Approved"
	if last.Verdict.Commit != "" {
		s += " commit " + last.Verdict.Commit
	}
	s += fmt.Sprintf(" by %s on %s", p.reviewer(last), last.At.UTC().Format(time.DateOnly))
	if last.Verdict.Independence != "" {
		s += fmt.Sprintf(" (%s)", last.Verdict.Independence)
	}
	return s
}

// reviewer names the author of a verdict for readers outside the project, to whom a session's id means nothing.
func (p Pack) reviewer(verdict Entry) string {
	switch {
	case verdict.Agent == "":
		return string(verdict.Session) // Imported history has the other tool's name for its author.
	case p.ReviewerName != "":
		return fmt.Sprintf("%s (%s)", p.ReviewerName, verdict.Agent)
	case verdict.Agent == session.Terminal:
		return "a person"
	default:
		return string(verdict.Agent)
	}
}

// paragraph is a text as it was written, or no line if it is blank.
func paragraph(s string) []line {
	s = strings.TrimSpace(text.Safe(s))
	if s == "" {
		return nil
	}
	return []line{{text: s}}
}

func texts(entries []Entry, types ...Type) []string {
	var all []string
	for _, entry := range ofType(entries, types...) {
		all = append(all, entry.Text)
	}
	return all
}

func bullets(lead string, items ...string) []line {
	var lines []line
	for _, item := range items {
		if item != "" {
			lines = append(lines, line{lead: lead, text: Full.shape(item)})
		}
	}
	return lines
}
