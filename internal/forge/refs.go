package forge

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// This file reads what git alone can learn of a forge's requests: each has a ref at its last commit, which stays
// once the branch is deleted.

// The first is GitHub's and Gitea's, and the second GitLab's.
const (
	pullRefs         = "refs/pull/"
	mergeRequestRefs = "refs/merge-requests/"
)

// HeadRefs are the names that a request's ref may have.
func HeadRefs(address string) []string {
	number := Number(address)
	if number == "" {
		return nil
	}
	return headRefs(number)
}

// HeadRefPatterns match the ref of every request.
func HeadRefPatterns() []string { return headRefs("*") }

func headRefs(number string) []string {
	return []string{pullRefs + number + "/head", mergeRequestRefs + number + "/head"}
}

// Sought describes a request that may have been opened, though nobody saw its URL.
type Sought struct {
	// Remote is the address that git uses for the repository.
	Remote string
	// Commits are those that the request may be at.
	Commits []string
	// After is the URL of a request that is over, if there is one. That may be at the same commit.
	After string
}

// Among returns the URL of the latest such request among a remote's refs. It returns "" if there is none,
// or if the remote's address names no web site.
func (s Sought) Among(tips map[string]string) string {
	site := webAddress(s.Remote)
	if site == nil {
		return ""
	}
	latest, _ := strconv.Atoi(Number(s.After)) // 0 if there is none
	var address string
	for ref, commit := range tips {
		number, err := strconv.Atoi(Number(strings.TrimSuffix(ref, "/head")))
		if err == nil && number > latest && slices.Contains(s.Commits, commit) {
			latest, address = number, site.JoinPath(pagesOf(site, ref), strconv.Itoa(number)).String()
		}
	}
	return address
}

// pagesOf is where a site has the pages of its requests.
func pagesOf(site *url.URL, ref string) string {
	switch {
	case strings.HasPrefix(ref, mergeRequestRefs):
		return "-/merge_requests"
	case strings.HasPrefix(site.Host, "github."):
		return "pull"
	default:
		return "pulls"
	}
}

// webAddress is the page of the repository at a git address, without credentials. It is nil for a local path,
// and for an alias of ssh's or git's.
func webAddress(remote string) *url.URL {
	if !strings.Contains(remote, "://") {
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1) // git@host:path
	}
	parsed, err := url.Parse(remote)
	if err != nil {
		return nil
	}
	path := strings.TrimSuffix(strings.TrimSuffix(parsed.Path, "/"), ".git")
	switch {
	case parsed.Scheme == "http" || parsed.Scheme == "https":
		return &url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: path}
	case parsed.User != nil && strings.Contains(parsed.Hostname(), "."):
		return &url.URL{Scheme: "https", Host: parsed.Hostname(), Path: path}
	default:
		return nil
	}
}
