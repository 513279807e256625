package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/pullrequest"
)

// View asks what has become of the request of a branch. gh itself reads every page of reviews, comments and checks.
// It leaves out the comments on lines, which take [GH.AllRemarks].
func (gh GH) View(ctx context.Context, address, branch string) (pullrequest.Status, error) {
	var request ghRequest
	err := gh.decode(ctx, &request, "pr", "view", selector(address),
		"--json", "url,state,body,baseRefName,headRefName,headRefOid,mergeCommit,reviews,comments,statusCheckRollup")
	if err != nil {
		return pullrequest.Status{}, err
	}
	if !request.isFrom(branch) {
		return pullrequest.Status{}, fault.New(fault.Failed, "gh took %s for a pull request of another branch", address).
			WithHint("tell it which repository that is with: gh repo set-default")
	}
	return request.status(), nil
}

// ghRequest is a pull request as `gh pr list` and `gh pr view` print it.
type ghRequest struct {
	URL, State, Body        string
	BaseRefName             string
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
	Commit                 struct{ Oid string }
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

func (r ghRequest) isFrom(branch string) bool {
	return !r.IsCrossRepository && cmp.Or(r.HeadRefName, branch) == branch
}

func (r ghRequest) status() pullrequest.Status {
	status := pullrequest.Status{
		URL: cleanURL(r.URL), Body: r.Body, Base: r.BaseRefName, Head: hash(r.HeadRefOid), MergedAs: hash(r.MergeCommit.Oid),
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
	remark := authoredBy(r.Author.Login, r.AuthorAssociation)
	remark.ID, remark.At = strings.Trim(string(r.ID), `"`), cmp.Or(r.SubmittedAt, r.CreatedAt)
	remark.Text, remark.Commit = r.Body, r.Commit.Oid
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

// hash returns a commit's full name, or "" for any other text, which must not reach git's command line.
func hash(s string) string {
	const shortest = 40
	if len(s) < shortest || strings.Trim(s, "0123456789abcdef") != "" {
		return ""
	}
	return s
}
