//go:build unix

package forge

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file is GitHub's API, as far as the real gh uses it here. The operations' names, variables and shapes are those
// of gh's api/query_builder.go, api/queries_pr.go, pkg/cmd/pr/list/http.go and pkg/cmd/pr/shared/finder.go.

// pageSize is far below GitHub's, so that a few remarks are enough to need every kind of paging.
const pageSize = 2

type graphQL struct {
	Query     string
	Variables object
}

func (s *standIn) answerGraphQL(r *http.Request) (any, error) {
	var q graphQL
	if err := json.NewDecoder(r.Body).Decode(&q); err != nil {
		return nil, err
	}
	operation := regexp.MustCompile(`(?:query|mutation) (\w+)`).FindStringSubmatch(q.Query)
	if operation == nil {
		return nil, fmt.Errorf("%w: %s", errUnexpected, q.Query)
	}
	data, err := s.operate(operation[1], q)
	return object{"data": data}, err
}

func (s *standIn) operate(operation string, q graphQL) (object, error) {
	input, _ := q.Variables["input"].(object)
	given := func(name string) string { return fmt.Sprint(input[name]) }
	after, _ := strconv.Atoi(fmt.Sprint(q.Variables["endCursor"]))
	switch operation {
	case "RepositoryInfo":
		if q.Variables["owner"] != "acme" {
			return nil, fmt.Errorf("%w: the repository of %s", errUnexpected, q.Variables["owner"])
		}
		return object{"repository": object{
			"id": "R_1", "name": "app", "owner": object{"login": "acme"}, "viewerPermission": "WRITE",
			"defaultBranchRef": object{"name": "main"},
		}}, nil
	case "PullRequestList":
		return s.list(q, q.Variables["headBranch"], q.Variables["state"]), nil
	case "PullRequestForBranch":
		return s.list(q, q.Variables["headRefName"], q.Variables["states"]), nil
	case "PullRequestByNumber":
		if strings.Contains(q.Query, "statusCheckRollup") {
			s.views++
		}
		return object{"repository": object{"pullRequest": q.node(s.find(q.Variables["pr_number"]))}}, nil
	case "ReviewsForPullRequest":
		return object{"node": object{"reviews": page(s.find(q.Variables["id"]).reviews, after)}}, nil
	case "CommentsForPullRequest":
		return object{"node": object{"comments": page(s.find(q.Variables["id"]).comments, after)}}, nil
	case "PullRequestStatusChecks":
		return object{"node": object{"statusCheckRollup": s.find(q.Variables["id"]).rollup(after)}}, nil
	case "PullRequestCreate":
		pr, err := s.create(given("headRefName"), given("baseRefName"), given("title"), given("body"))
		if err != nil {
			return nil, err
		}
		return object{"createPullRequest": object{"pullRequest": q.node(pr)}}, nil
	case "PullRequestProjectItems": // `gh pr edit` reads these, whatever it is to change.
		return object{}, nil
	case "PullRequestReopen":
		return object{}, s.reopen(s.find(given("pullRequestId")))
	case "PullRequestUpdate":
		s.find(given("pullRequestId")).Body = given("body")
		return object{}, nil
	default:
		return nil, fmt.Errorf("%w: %s", errUnexpected, q.Query)
	}
}

func (s *standIn) list(q graphQL, branch, states any) object {
	wanted, _ := states.([]any)
	nodes := []object{}
	for _, pr := range s.ofBranch(branch) {
		if len(wanted) == 0 || slices.Contains(wanted, any(pr.State)) {
			nodes = append(nodes, q.node(pr))
		}
	}
	return object{"repository": object{"pullRequests": object{"nodes": nodes, "totalCount": len(nodes)}}}
}

// node has only the fields that a query names, so that one which td forgets to ask for is missing.
func (q graphQL) node(pr *request) object {
	node := pr.fields()
	node["reviews"], node["comments"], node["statusCheckRollup"] = page(pr.reviews, 0), page(pr.comments, 0), pr.rollup(0)
	named := regexp.MustCompile(`\w+`).FindAllString(q.Query, -1)
	maps.DeleteFunc(node, func(name string, _ any) bool { return !slices.Contains(named, name) })
	return node
}

func (pr *request) rollup(after int) object {
	commit := object{"statusCheckRollup": object{"contexts": page(pr.checks[pr.Head], after)}}
	return object{"nodes": []object{{"commit": commit}}}
}

func page(all []object, after int) object {
	end := min(after+pageSize, len(all))
	return object{
		"nodes":    append([]object{}, all[after:end]...),
		"pageInfo": object{"hasNextPage": end < len(all), "endCursor": strconv.Itoa(end)},
	}
}

// answerREST lists a request's comments on lines, with a Link to the next page.
func (s *standIn) answerREST(header http.Header, r *http.Request) (any, error) {
	number, isComments := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/repos/acme/app/pulls/"), "/comments")
	if !isComments {
		return nil, errUnexpected
	}
	all := s.find(number).onLine
	after, _ := strconv.Atoi(r.URL.Query().Get("after"))
	if after+pageSize < len(all) {
		header.Set("Link", fmt.Sprintf(`<http://%s%s?after=%d>; rel="next"`, r.Host, r.URL.Path, after+pageSize))
	}
	return page(all, after)["nodes"], nil
}
