package importer

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

const ghCommand = "gh issue list --state all --limit 100000 --json " +
	"number,title,body,state,stateReason,labels,assignees,author,milestone,comments,url,createdAt,updatedAt,closedAt," +
	"issueType,parent,blockedBy"

// ghMostComments is how many comments of an issue gh issue list fetches.
const ghMostComments = 100

// gitHubRepeats are the fields that say nothing of their own: GitHub's internal ids and addresses, and second
// spellings of what is read.
func gitHubRepeats() []string {
	return []string{
		"id", "node_id", "url", "repository_url", "labels_url", "comments_url", "events_url", "timeline_url",
		"closed", "assignee", "state_reason", "sub_issues_summary",
	}
}

// gitHubNumber returns an issue's number, from its field or its address. It is "" for any other record.
func gitHubNumber(r record) string {
	if number := r.word("number"); isNumber(number) {
		return number
	}
	if url := parseGitHubURL(r.word("html_url", "url")); url.kind == "issues" {
		return url.number
	}
	return ""
}

func (s *Source) readGitHubIssue(place string, r record) {
	number := gitHubNumber(r)
	if number == "" {
		s.skip(Issues, place, "the issue has no number")
		return
	}
	d := newDraft("gh-" + number)
	name, issue := d.name(), &d.Issue
	address := r.word("html_url", "url")
	url := parseGitHubURL(address)
	if r.get("pull_request").IsObject() || url.kind == "pull" || url.kind == "pulls" {
		s.skip(Issues, name, "it is a pull request")
		return
	}
	issue.Aliases = []string{"#" + number}
	issue.Description = r.text("body")
	issue.Sprint = nameOf(r.get("milestone"))
	issue.Creator = session.ID(nameOf(r.get("author", "user")))
	issue.CreatedAt = s.time(name, r, "created_at")
	issue.UpdatedAt = s.time(name, r, "updated_at")
	d.addReference(address)
	s.setTitle(d, r.text("title"))
	s.readGitHubLabels(d, r)
	s.readGitHubState(d, r)
	s.readGitHubLinks(d, r, url.repository)

	var assignees []string
	for _, assignee := range nodesOf(r.get("assignees")) {
		assignees = append(assignees, nameOf(assignee))
	}
	d.assign(assignees)
	s.readGitHubComments(d, r.get("comments"))
	s.reportUnread(name, r, gitHubRepeats()...)
	d.sortEntries()
	s.addWhole(place, d)
}

// readGitHubLabels reads the labels, and from them the type and the priority, for which most projects use labels.
func (s *Source) readGitHubLabels(d *draft, r record) {
	for _, node := range nodesOf(r.get("labels")) {
		label := nameOf(node)
		d.addLabel(label)
		if named, ok := typeIn(label); ok && d.Issue.Type == todo.Task {
			d.Issue.Type = named
		}
	}
	s.setPriorityFromLabels(d)
	if named := nameOf(r.get("issue_type", "type")); named != "" {
		s.setType(d, named)
	}
}

func (s *Source) readGitHubState(d *draft, r record) {
	// gh prints only the fields that it is asked for, so any one of three may be all that shows the issue is closed.
	closedByTime := !r.has("state") && r.word("closed_at") != ""
	closed := r.keyword("state") == "closed" || r.flag("closed") || closedByTime
	if !closed {
		return
	}
	d.Issue.Status = todo.Closed
	d.Issue.ClosedAt = s.time(d.name(), r, "closed_at")
	switch r.keyword("state_reason") {
	case "not_planned":
		d.Issue.OutcomeTag = todo.Abandoned
	case "duplicate":
		d.Issue.OutcomeTag = todo.Superseded
	}
}

func (s *Source) readGitHubComments(d *draft, comments gjson.Result) {
	// The REST API gives only their number.
	if comments.Type != gjson.JSON {
		if count := int(comments.Int()); count > 0 {
			s.skipMany(Comments, count, d.name(),
				"the file gives only the number of comments; gh issue list gives their text")
		}
		return
	}
	nodes := nodesOf(comments)
	for _, comment := range nodes {
		s.addComment(d, comment)
	}
	if len(nodes) == ghMostComments {
		const remark = "it has exactly %d comments, where gh issue list stops, so later ones may be missing: " +
			"import the output of gh issue view NUMBER --json number,title,createdAt,comments too"
		s.adjust(d.name(), fmt.Sprintf(remark, ghMostComments))
	}
}
