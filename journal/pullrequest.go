package journal

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
)

// pullRequestBudget is the longest description that GitHub accepts.
const pullRequestBudget = 65_536

// PullRequest writes the description of a pull request for the issue, in
// Markdown. It is for publishing, so suggestions that nobody confirmed stay out.
func (p Pack) PullRequest() string {
	said := slices.DeleteFunc(Reasoning(p.Timeline), func(e Entry) bool { return e.Suggested })
	slices.Reverse(said)
	named := p.artifacts(said)
	for _, file := range p.Code.Files {
		keep(&named.Files, file)
	}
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
			bullets("", cmp.Or(p.Issue.Goal, p.Issue.Description, p.Issue.Title)),
			bullets("\nOutcome: ", p.Issue.Outcome),
		)},
		{heading: "Changes", lines: bullets("- ", slices.Concat(done, commits)...)},
		{heading: "Why this approach", lines: slices.Concat(
			bullets("- ", texts(said, Decision)...),
			bullets("- Rejected: ", texts(said, Rejection)...),
			bullets("- Constraint: ", texts(said, Constraint)...),
			bullets("- Finding: ", texts(said, Finding)...),
		)},
		{heading: "Verification", lines: bullets("- ", texts(said, Evidence, Result)...)},
		{heading: "Affected", lines: artifactLines(named, p.Issue.External)},
		{heading: "Review", lines: bullets("- ", approval(said))},
	}, pullRequestBudget-len(title))
}

// approval says who approved which commit, unless the work has gone on since.
func approval(oldestFirst []Entry) string {
	steps := ofType(oldestFirst, Reviewed, Submitted, Reopened)
	if len(steps) == 0 || steps[len(steps)-1].Verdict.Decision != review.Approved {
		return "Not approved yet"
	}
	last := steps[len(steps)-1]
	s := "Approved"
	if last.Verdict.Commit != "" {
		s += " commit " + last.Verdict.Commit
	}
	s += fmt.Sprintf(" by %s on %s", last.Session, last.At.UTC().Format(time.DateOnly))
	if last.Agent != "" && last.Verdict.Independence != "" {
		s += fmt.Sprintf(" (%s, %s)", last.Agent, last.Verdict.Independence)
	}
	return s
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
