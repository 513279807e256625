package importer

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/todo"
)

// gitHubURL is the address of an issue or a pull request, on the web or in the API.
type gitHubURL struct {
	// repository is "owner/name" in lower case, and kind is "issues" or "pull".
	repository, kind, number string
}

// parseGitHubURL reads from the end, since an owner or a repository may itself be called "pull" or "issues".
func parseGitHubURL(url string) gitHubURL {
	parts := strings.Split(strings.TrimSuffix(url, "/"), "/")
	if len(parts) < 4 {
		return gitHubURL{}
	}
	parts = parts[len(parts)-4:]
	if !isNumber(parts[3]) {
		return gitHubURL{}
	}
	return gitHubURL{repository: strings.ToLower(path.Join(parts[0], parts[1])), kind: parts[2], number: parts[3]}
}

func isNumber(word string) bool {
	_, err := strconv.ParseUint(word, 10, 64)
	return err == nil
}

// nodesOf reads a list that GitHub may have wrapped as {"nodes": […], "totalCount": N}.
func nodesOf(value gjson.Result) []gjson.Result {
	if wrapper := newRecord(value); wrapper.has("nodes", "total_count") {
		return wrapper.list("nodes")
	}
	return value.Array()
}

// linkedID is the source's id for an issue that another links to. One in another repository goes by its address,
// so that it is never taken for the issue with the same number in this one.
func linkedID(link gjson.Result, repository string) todo.ID {
	// A link is an object, a bare number or an address.
	var url, number string
	switch {
	case link.IsObject():
		r := newRecord(link)
		url = r.word("html_url", "url")
		number = gitHubNumber(r)
	case isNumber(link.String()):
		number = link.String()
	default:
		url = link.String()
		number = parseGitHubURL(url).number
	}
	theirs := parseGitHubURL(url).repository
	if repository != "" && theirs != "" && theirs != repository {
		return todo.ID(url)
	}
	return todo.ID("gh-" + number)
}

func (s *Source) readGitHubLinks(d *draft, r record, repository string) {
	if parent := r.get("parent", "parent_issue_url"); parent.Exists() {
		d.Issue.Parent = linkedID(parent, repository)
	}
	blockers := nodesOf(r.get("blocked_by"))
	for _, blocker := range blockers {
		id := linkedID(blocker, repository)
		d.Issue.DependsOn = append(d.Issue.DependsOn, id)
		if newRecord(blocker).keyword("state") == "open" {
			d.openDependencies = append(d.openDependencies, id)
		}
	}
	for _, link := range nodesOf(r.get("blocking")) {
		d.blocking = append(d.blocking, linkedID(link, repository))
	}
	for _, link := range nodesOf(r.get("sub_issues")) {
		d.subIssues = append(d.subIssues, linkedID(link, repository))
	}

	// The REST API says how many open issues block this one, and not which.
	unnamedBlockers := r.object("issue_dependencies_summary").get("blocked_by").Int() > 0 && len(blockers) == 0
	if unnamedBlockers && d.Issue.Status == todo.Open {
		d.Issue.Status = todo.Blocked
		s.adjust(d.name(), "it is blocked by issues that the file does not name: blocked (td unblock ID frees it)")
	}
}

// linkGitHubInverses adds the links that a file gives only from their other end, as blocking and subIssues.
func (s *Source) linkGitHubInverses() {
	const notInFile = "the link leads to an issue that is not in the file"
	for _, d := range s.drafts {
		for _, id := range d.blocking {
			if waiting := s.byID[id]; waiting == nil {
				s.skip(Dependencies, string(id)+" → "+d.name(), notInFile)
			} else if !slices.Contains(waiting.Issue.DependsOn, d.Issue.ID) {
				waiting.Issue.DependsOn = append(waiting.Issue.DependsOn, d.Issue.ID)
			}
		}
		for _, id := range d.subIssues {
			if child := s.byID[id]; child == nil {
				s.skip(Parents, string(id)+" → "+d.name(), notInFile)
			} else if child.Issue.Parent == "" {
				child.Issue.Parent = d.Issue.ID
			}
		}
	}
}
