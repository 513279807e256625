package pullrequest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
)

// This file puts feedback into words for an agent. Whatever came from the forge is on lines that start with ">",
// under its author's name, or else in quotation marks, so that none of it reads as Tandem's own instruction.

// The limits, in bytes, on a name, on one remark, and on all the remarks that are not on a line.
const (
	longestName   = 200
	longestRemark = 16 << 10
	longestReason = 256 << 10
)

// Summary says on one line why the work returns.
func (f Feedback) Summary() string {
	var causes []string
	if f.Closed {
		causes = append(causes, "it was closed without a merge")
	}
	for _, author := range f.Objectors {
		causes = append(causes, handle(author)+" requested changes")
	}
	if len(f.Failed) > 0 {
		causes = append(causes, text.Count(len(f.Failed), "check")+" failed")
	}
	return strings.Join(causes, "; ")
}

// Details has the failed checks, and the remarks that are not on a line.
func (f Feedback) Details() string {
	var lines []string
	for _, check := range f.Failed {
		name := strings.TrimPrefix(check.Workflow+" / "+check.Name, " / ")
		line := fmt.Sprintf("The check %q failed", short(name))
		if check.URL != "" {
			line += fmt.Sprintf(": %q", text.Clip(text.Line(check.URL), 2*longestName))
		}
		lines = append(lines, line)
	}
	for _, remark := range f.Remarks {
		if !remark.isOnLine() {
			lines = append(lines, remark.quoted())
		}
	}
	if f.LeftOut > 0 {
		lines = append(lines, "Left out: "+text.Count(f.LeftOut, "comment")+" by people who are not collaborators.")
	}
	return text.Clip(strings.Join(lines, "\n"), longestReason)
}

// Points are the remarks on lines.
func (f Feedback) Points() []review.Point {
	var points []review.Point
	for _, remark := range f.Remarks {
		if remark.isOnLine() {
			points = append(points, review.Point{Path: short(remark.Path), Line: remark.Line, Text: remark.quoted()})
		}
	}
	return points
}

func (r Remark) isOnLine() bool { return short(r.Path) != "" && r.Line > 0 }

func (r Remark) quoted() string {
	where := "on the pull request"
	if r.Path != "" && !r.isOnLine() {
		where = fmt.Sprintf("of %q", short(r.Path))
	}
	lineEnds := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n")
	words := text.Clip(text.Safe(lineEnds.Replace(strings.TrimSpace(r.Text))), longestRemark)
	return fmt.Sprintf("%s wrote %s:\n> %s", handle(r.Author), where, strings.ReplaceAll(words, "\n", "\n> "))
}

// handle names an author. GitHub calls one whose account is gone "ghost".
func handle(author string) string { return "@" + cmp.Or(short(author), "ghost") }

func short(name string) string { return text.Clip(text.Line(name), longestName) }
