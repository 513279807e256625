package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/pullrequest"
)

// View asks what has become of the request of a branch. gh itself reads every page of reviews, comments and checks.
// It leaves out the comments on lines, which take [GH.LineComments].
func (gh GH) View(ctx context.Context, address, branch string) (pullrequest.Status, error) {
	var request ghRequest
	err := gh.decode(ctx, &request, "pr", "view", selector(address),
		"--json", "url,state,body,headRefName,headRefOid,mergeCommit,reviews,comments,statusCheckRollup")
	if err != nil {
		return pullrequest.Status{}, err
	}
	if !request.isFrom(branch) {
		return pullrequest.Status{}, fault.New(fault.Failed, "gh took %s for a pull request of another branch", address).
			WithHint("tell it which repository that is with: gh repo set-default")
	}
	return request.status(), nil
}

// LineComments lists a request's comments on files and lines, for which `gh pr view` has no field.
func (gh GH) LineComments(ctx context.Context, address string) ([]pullrequest.Remark, error) {
	repository := "{owner}/{repo}" // gh fills these in
	if parsed, err := url.Parse(address); err == nil {
		parts := strings.Split(strings.Trim(parsed.EscapedPath(), "/"), "/")
		if len(parts) == 4 { // OWNER/REPO/pull/NUMBER
			repository = parts[0] + "/" + parts[1]
		}
		// Unlike `gh pr`, `gh api` does not take its host from the remotes. gh has just given this address.
		if gh.Env.Get("GH_HOST") == "" {
			gh.Env = append(gh.Env.Without("GH_HOST"), "GH_HOST="+parsed.Host)
		}
	}
	printed, err := gh.run(ctx, "api", "repos/"+repository+"/pulls/"+Number(address)+"/comments", "--paginate")
	if err != nil {
		return nil, err
	}
	return readLineComments(printed)
}

// readLineComments reads the objects, and skips the brackets and commas between them. gh joins pages as text:
// into one array, into one for each page if it is old, or into neither if a page ends in a newline.
func readLineComments(printed []byte) ([]pullrequest.Remark, error) {
	var remarks []pullrequest.Remark
	for {
		printed = bytes.TrimLeft(printed, "[], \t\r\n")
		if len(printed) == 0 {
			return remarks, nil
		}
		var comment ghLineComment
		decoder := json.NewDecoder(bytes.NewReader(printed))
		if err := decoder.Decode(&comment); err != nil {
			return nil, unreadable(err)
		}
		printed = printed[decoder.InputOffset():]
		remarks = append(remarks, pullrequest.Remark{
			ID: string(comment.ID), At: comment.CreatedAt, Author: comment.User.Login,
			Collaborator: isCollaborator(comment.Association), Text: comment.Body,
			Path: comment.Path, Line: cmp.Or(comment.Line, comment.OriginalLine),
		})
	}
}

// ghRequest is a pull request as `gh pr list` and `gh pr view` print it.
type ghRequest struct {
	URL, State, Body        string
	HeadRefName, HeadRefOid string
	IsCrossRepository       bool
	MergeCommit             struct{ Oid string }
	Reviews, Comments       []ghRemark
	StatusCheckRollup       []ghCheck
}

type ghRemark struct {
	ID                     json.RawMessage
	Author                 struct{ Login string }
	AuthorAssociation      string
	Body, State            string
	SubmittedAt, CreatedAt string
	IsMinimized            bool
}

// ghCheck is a check run, which has a Name and a Conclusion, or a commit's status, which has a Context and a State.
type ghCheck struct {
	WorkflowName, Name, Conclusion, DetailsURL string
	Context, State, TargetURL                  string
	StartedAt                                  string
}

// ghLineComment is a review comment of the REST API. Line is null once a push has changed that line.
type ghLineComment struct {
	ID           json.RawMessage
	User         struct{ Login string }
	Association  string `json:"author_association"`
	Body, Path   string
	Line         int
	OriginalLine int    `json:"original_line"`
	CreatedAt    string `json:"created_at"`
}

func (r ghRequest) isFrom(branch string) bool {
	return !r.IsCrossRepository && cmp.Or(r.HeadRefName, branch) == branch
}

func (r ghRequest) status() pullrequest.Status {
	status := pullrequest.Status{
		URL: cleanURL(r.URL), Body: r.Body, Head: hash(r.HeadRefOid), MergedAs: hash(r.MergeCommit.Oid),
	}
	switch strings.ToUpper(r.State) {
	case "MERGED":
		status.State = pullrequest.Merged
	case "CLOSED":
		status.State = pullrequest.Closed
	}
	for _, remark := range slices.Concat(r.Reviews, r.Comments) {
		// A pending review is a draft of whoever gh is logged in as. A minimized comment was hidden by a maintainer.
		if !strings.EqualFold(remark.State, "PENDING") && !remark.IsMinimized {
			status.Remarks = append(status.Remarks, remark.remark())
		}
	}
	for _, check := range r.StatusCheckRollup {
		status.Checks = append(status.Checks, check.check())
	}
	return status
}

func (r ghRemark) remark() pullrequest.Remark {
	remark := pullrequest.Remark{
		ID: strings.Trim(string(r.ID), `"`), At: cmp.Or(r.SubmittedAt, r.CreatedAt), Author: r.Author.Login,
		Collaborator: isCollaborator(r.AuthorAssociation), Text: r.Body,
	}
	switch strings.ToUpper(r.State) {
	case "APPROVED":
		remark.Stance = pullrequest.Approves
	case "CHANGES_REQUESTED":
		remark.Stance = pullrequest.RequestsChanges
	case "DISMISSED":
		remark.Stance = pullrequest.Dismissed
	}
	return remark
}

func (c ghCheck) check() pullrequest.Check {
	// A run that was cancelled, or that waits for a maintainer's consent, says nothing of the code.
	red := []string{"FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE"}
	startedAt, _ := time.Parse(time.RFC3339, c.StartedAt) // without one, no run counts as later than this
	return pullrequest.Check{
		Workflow: c.WorkflowName, Name: cmp.Or(c.Name, c.Context), URL: cmp.Or(c.DetailsURL, c.TargetURL),
		Failed: slices.Contains(red, strings.ToUpper(cmp.Or(c.Conclusion, c.State))), StartedAt: startedAt,
	}
}

// isCollaborator reads GitHub's word for how an author stands to the repository. A CONTRIBUTOR is anyone who
// has ever had a commit merged.
func isCollaborator(association string) bool {
	return slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, strings.ToUpper(association))
}

// hash returns a commit's full name, or "" for any other text, which must not reach git's command line.
func hash(s string) string {
	const shortest = 40
	if len(s) < shortest || strings.Trim(s, "0123456789abcdef") != "" {
		return ""
	}
	return s
}
