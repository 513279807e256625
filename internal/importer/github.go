package importer

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

const ghCommand = "gh issue list --state all --limit 100000 --json " +
	"number,title,body,state,stateReason,labels,assignees,author,milestone,comments,url,createdAt,updatedAt,closedAt"

// gitHubNumber is empty for a record that is not an issue on GitHub.
func gitHubNumber(r record) string {
	_, fromURL, _ := strings.Cut(r.word("html_url", "url"), "/issues/")
	for _, number := range []string{r.word("number"), fromURL} {
		if _, err := strconv.ParseUint(number, 10, 64); err == nil {
			return number
		}
	}
	return ""
}

// nameOf reads a user, a label or a milestone, given as an object or by name alone.
func nameOf(value gjson.Result) string {
	if value.IsObject() {
		return newRecord(value).word("login", "name", "title")
	}
	return strings.TrimSpace(value.String())
}

func (s *Source) readGitHubIssue(place string, r record) {
	number := gitHubNumber(r)
	if number == "" {
		s.skip(Issues, place, "the issue has no number")
		return
	}
	d := newDraft("gh-" + number)
	name, issue := d.name(), &d.Issue
	if r.get("pull_request").IsObject() || strings.Contains(r.word("url"), "/pull/") {
		s.skip(Issues, name, "it is a pull request")
		return
	}
	issue.Aliases = []string{"#" + number}
	issue.Description, issue.Sprint = r.text("body"), nameOf(r.get("milestone"))
	issue.Creator = session.ID(nameOf(r.get("author", "user")))
	issue.CreatedAt, issue.UpdatedAt = s.time(name, r, "created_at"), s.time(name, r, "updated_at")
	d.addReference(r.word("html_url", "url"))
	s.setTitle(d, r.text("title"))
	for _, label := range r.list("labels") {
		d.addGitHubLabel(nameOf(label))
	}
	if named := nameOf(r.get("issue_type", "type")); named != "" {
		s.setType(d, named)
	}
	if r.keyword("state") == "closed" || r.flag("closed") || !r.has("state") && r.word("closed_at") != "" {
		issue.Status, issue.ClosedAt = todo.Closed, s.time(name, r, "closed_at")
		issue.OutcomeTag = map[string]todo.OutcomeTag{"not_planned": todo.Abandoned, "duplicate": todo.Superseded}[r.keyword("state_reason")]
	}
	var assignees []string
	for _, assignee := range r.list("assignees") {
		assignees = append(assignees, nameOf(assignee))
	}
	d.assign(assignees)
	if comments := r.get("comments"); comments.IsArray() { // GitHub's REST API gives only their number
		for _, comment := range comments.Array() {
			s.addComment(d, comment)
		}
	}
	d.sortEntries()
	s.add(place, d)
}

// addGitHubLabel also takes a type or a priority from a label that names one.
func (d *draft) addGitHubLabel(label string) {
	d.addLabel(label)
	scope, word := "", strings.ToLower(label)
	if at := strings.IndexAny(word, ":/"); at >= 0 {
		scope, word = strings.TrimSpace(word[:at]), word[at+1:]
	}
	if priority, err := todo.ParsePriority(word); err == nil && (scope == "priority" || strings.EqualFold(label, string(priority))) {
		d.Issue.Priority = priority
	}
	word = strings.NewReplacer("enhancement", "feature", "documentation", "docs").Replace(word)
	if known, err := todo.ParseType(word); err == nil && d.Issue.Type == todo.Task && (scope == "" || scope == "type" || scope == "kind") {
		d.Issue.Type = known
	}
}
