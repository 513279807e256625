package api

import (
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Assessment is what a reviewer should know of a submission before reading it.
type Assessment struct {
	// Author is the latest implementer, and AuthorName is its kind of agent with any name that it has.
	Author     session.ID `json:"author"`
	AuthorName string     `json:"author_name,omitempty"`
	// Round counts from 1, and grows each time that the work is sent back.
	Round int      `json:"round"`
	Size  DiffSize `json:"size"`

	// Check is what the present land.check said of the merge as it would be now.
	Check CheckState `json:"check"`
	// CheckOutput is the end of a failed check's output. BaseFails says that it failed without the work too.
	CheckOutput string `json:"check_output,omitempty"`
	BaseFails   bool   `json:"base_fails,omitempty"`
	// CheckOutdated says that the commit was checked, but that its base or the command has changed since.
	CheckOutdated bool `json:"check_outdated,omitempty"`
	// Base is the branch that it would land on, and Conflicts lists the files that do not merge with that.
	Base      string   `json:"base,omitempty"`
	Conflicts []string `json:"conflicts,omitempty"`
	// Stale says that its branch has changed since, so that it cannot be approved.
	Stale bool `json:"stale"`
	// Unknown is why git could not tell the rest, as when the commit is not in this repository.
	Unknown string `json:"unknown,omitempty"`

	// DeletedTests and ChangedTests were there before. CheckFiles are the changed files that land.check names.
	DeletedTests []string `json:"deleted_tests,omitempty"`
	ChangedTests []string `json:"changed_tests,omitempty"`
	CheckFiles   []string `json:"check_files,omitempty"`
	// MissedNews is what had not reached the implementer when it submitted, and the changes to its instructions since.
	MissedNews []Remark `json:"missed_news,omitempty"`
	// Includes lists the other unfinished issues whose commits its diff shows.
	Includes []todo.ID `json:"includes,omitempty"`
	// SameDiffAs lists the other unfinished issues that were submitted with the very same changes.
	SameDiffAs []todo.ID `json:"same_diff_as,omitempty"`
	// Rejections are the earlier rounds, oldest first.
	Rejections []review.Round `json:"rejections,omitempty"`
}

// AssessedIssue is an issue in review, with its assessment.
type AssessedIssue struct {
	todo.Issue
	Assessment
}

// DiffSize counts the files and lines that a submission changes.
type DiffSize struct {
	Files     int `json:"files"`
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
}

// String gives the size as in "2 files, +45 -3".
func (s DiffSize) String() string {
	return fmt.Sprintf("%s, +%d -%d", text.Count(s.Files, "file"), s.Additions, s.Deletions)
}

// State says in a word or two whether the work could land, as in "conflicts" or "check passed".
func (a Assessment) State() string {
	switch {
	case a.Stale:
		return "stale"
	case len(a.Conflicts) > 0:
		return "conflicts"
	case a.BaseFails:
		return "base fails"
	case a.Check == CheckFailed:
		return "check failed"
	case a.Check == CheckPassed:
		return "check passed"
	case a.CheckOutdated:
		return "check outdated"
	default:
		return "not checked"
	}
}

// Warnings has a line for each thing that a reviewer should not miss. Each goes on from the issue's id, or from "it".
func (a Assessment) Warnings() []string {
	var warnings []string
	warnIf := func(applies bool, warning string) {
		if applies {
			warnings = append(warnings, text.Line(warning))
		}
	}
	warnOf := func(files []string, warning string) {
		warnIf(len(files) > 0, warning+" "+lists.JoinFirst(8, files, ", "))
	}
	failure, _, _ := strings.Cut(strings.TrimPrefix(a.CheckOutput, "land.check failed"), "\n")
	warnIf(a.Unknown != "", "cannot be compared with its base: "+a.Unknown)
	warnIf(a.Stale, "is stale: its branch has changed since, so it must be submitted again")
	warnOf(a.Conflicts, "conflicts with "+a.Base+" in")
	warnIf(a.BaseFails, "failed its check, which fails on "+a.Base+" alone too")
	warnIf(a.Check == CheckFailed && !a.BaseFails, "failed its check"+text.Clip(failure, 120))
	warnOf(a.DeletedTests, "deletes existing tests:")
	warnOf(a.ChangedTests, "changes existing tests:")
	warnOf(a.CheckFiles, "changes files that land.check names:")
	warnIf(len(a.Includes) > 0, "includes commits of "+text.Join(a.Includes, ", ")+", which must be approved too")
	warnIf(len(a.SameDiffAs) > 0, "has the same diff as "+text.Join(a.SameDiffAs, ", ")+", whose code would land with it")
	for _, news := range a.MissedNews {
		warnIf(true, "was submitted without this news: "+text.Clip(news.String(), 600))
	}
	return warnings
}

// LineComment is a request to make a point on one line of an issue's submission.
type LineComment struct {
	// Issue defaults to the caller's focus.
	Issue string
	// At is PATH:LINE. The path is from the caller's directory or, if there is no such file, from the root.
	At   string
	Text string
	// FromRoot says that the path is from the root, wherever the caller is.
	FromRoot bool
	// Commit, if given, is the commit that the reviewer is reading. The point is refused if another has been submitted.
	Commit string
}
