package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/pullrequest"
)

// This file asks GitHub's REST API for what `gh pr view` has no field for.

// AllRemarks adds a request's comments on lines to the remarks that [GH.View] found, and settles which of the
// authors are collaborators. It takes several questions, so it is for when the work may go back.
func (gh GH) AllRemarks(
	ctx context.Context, address string, viewed []pullrequest.Remark,
) ([]pullrequest.Remark, error) {
	gh, repository := gh.forAPI(address)
	printed, err := gh.run(ctx, "api", repository+"/pulls/"+Number(address)+"/comments", "--paginate")
	if err != nil {
		return nil, err
	}
	onLines, err := readLineComments(printed)
	if err != nil {
		return nil, err
	}
	remarks := slices.Concat(viewed, onLines)
	outsiders := map[string]bool{}
	for i, remark := range remarks {
		if !remark.Member {
			continue
		}
		if _, asked := outsiders[remark.Author]; !asked {
			outsiders[remark.Author], err = gh.cannotPush(ctx, repository, remark.Author)
			if err != nil {
				return nil, err
			}
		}
		remarks[i].Collaborator = !outsiders[remark.Author]
	}
	return remarks, nil
}

// forAPI returns a gh for `gh api`, and the path there of a request's repository.
func (gh GH) forAPI(address string) (_ GH, repository string) {
	repository = "repos/{owner}/{repo}" // gh fills these in
	parsed, err := url.Parse(address)
	if err != nil {
		return gh, repository
	}
	parts := strings.Split(strings.Trim(parsed.EscapedPath(), "/"), "/")
	if len(parts) == 4 { // OWNER/REPO/pull/NUMBER
		repository = "repos/" + parts[0] + "/" + parts[1]
	}
	// Unlike `gh pr`, `gh api` does not take its host from the remotes. gh has just given this address.
	if gh.Env.Get("GH_HOST") == "" {
		gh.Env = append(gh.Env.Without("GH_HOST"), "GH_HOST="+parsed.Host)
	}
	return gh, repository
}

// cannotPush reports whether GitHub says that someone may at most read a repository, as anyone may a public one.
// If it will not tell this login, membership has to do, or no review in that organisation would ever be heard.
func (gh GH) cannotPush(ctx context.Context, repository, login string) (bool, error) {
	var answer struct{ Permission string }
	err := gh.decode(ctx, &answer, "api", repository+"/collaborators/"+url.PathEscape(login)+"/permission")
	if fault.Is(err, fault.Unreachable) || ctx.Err() != nil {
		return false, err
	}
	return answer.Permission == "read" || answer.Permission == "none", nil
}

// authoredBy starts a remark from GitHub's word for how its author stands to the repository. A CONTRIBUTOR is anyone
// who has ever had a commit merged, and a MEMBER is anyone in the organisation that owns it.
func authoredBy(login, association string) pullrequest.Remark {
	association = strings.ToUpper(association)
	return pullrequest.Remark{
		Author: login, Member: association == "MEMBER",
		Collaborator: slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, association),
	}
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
		remark := authoredBy(comment.User.Login, comment.Association)
		remark.ID, remark.At, remark.Text = string(comment.ID), comment.CreatedAt, comment.Body
		remark.Path, remark.Line = comment.Path, cmp.Or(comment.Line, comment.OriginalLine)
		remarks = append(remarks, remark)
	}
}
