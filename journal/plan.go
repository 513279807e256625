package journal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// fitWithPlan renders the issue's own sections and then its place in the plan, in at most room bytes. Where both are
// too long, the plan gets a third, so that an epic with a hundred constraints cannot crowd out the issue itself.
func (p Pack) fitWithPlan(mode Mode, room int) string {
	wanted := len(fit(p.planSections(mode), room))
	// The first MinBudget bytes are the issue's alone, since they hold its newest decision and rejection.
	reserved := min(wanted, room/3, max(0, room-MinBudget))
	own := fit(p.sections(mode), room-reserved)
	return own + fit(p.planSections(mode), room-len(own))
}

// planSections say what the issues above ask of this one, and what came of those that it depends on.
func (p Pack) planSections(mode Mode) []section {
	parents := section{heading: "Part of"}
	for _, parent := range p.Parents {
		about := strings.TrimSpace(parent.Issue.Goal + "\n" + parent.Issue.Description)
		parents.lines = append(parents.lines, mode.issueLine(parent.Issue, about))
	}
	dependencies := section{heading: "Depends on"}
	for _, dependency := range p.Dependencies {
		dependencies.lines = append(dependencies.lines, mode.issueLine(dependency.Issue, dependency.whatCameOfIt()))
	}
	return []section{
		parents,
		{heading: "Constraints from above", lines: mode.entries(takingTurns(p.Parents, Constraint))},
		dependencies,
		{heading: "Decided in its dependencies", lines: mode.entries(takingTurns(p.Dependencies, Decision))},
	}
}

// issueLine names another issue, and then says something about it.
func (m Mode) issueLine(issue todo.Issue, about string) line {
	const longestTitle = 100
	named := fmt.Sprintf("%s [%s]", text.Clip(text.Line(issue.Title), longestTitle), issue.Status)
	if about != "" {
		named += ": " + m.shape(about)
	}
	return line{lead: "- " + string(issue.ID) + " ", text: named}
}

// whatCameOfIt is an issue's outcome. Most approved work has none written, and then the implementer's last words
// stand in: what the handoff says was done, and the note on the submission.
func (p Pack) whatCameOfIt() string {
	if p.Issue.Status != todo.Closed && p.Issue.Status != todo.InReview {
		return ""
	}
	said := Reasoning(p.Timeline)
	handoff, _ := LastHandoff(p.Timeline)
	lastWords := handoff.Handoff.Done
	if submissions := ofType(said, Submitted); len(submissions) > 0 && submissions[0].Text != "" {
		lastWords = append([]string{submissions[0].Text}, lastWords...)
	}
	issue := p.Issue
	issue.Outcome = cmp.Or(issue.Outcome, closingWords(said), strings.Join(lastWords, "; "))
	if issue.Outcome == "" && issue.Approved() {
		return "" // a bare "[done]" would add nothing to its status
	}
	return strings.TrimSpace(cmp.Or(outcome(issue, said), issue.Outcome))
}

// takingTurns lists the standing entries of one type in several issues: the newest of each, then the next of each, and
// so on. A list that is cut short then still has something of every issue.
func takingTurns(packs []Pack, kind Type) []Entry {
	var each [][]Entry
	longest := 0
	for _, pack := range packs {
		entries := ofType(Reasoning(pack.Timeline), kind)
		each = append(each, entries)
		longest = max(longest, len(entries))
	}
	var all []Entry
	for turn := range longest {
		for _, entries := range each {
			if turn < len(entries) {
				all = append(all, entries[turn])
			}
		}
	}
	return all
}
