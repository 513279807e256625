package review

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tandem/tandem/internal/text"
)

// Point is a reviewer's comment on one line of a submission.
type Point struct {
	// Path is from the root of the repository. Line counts from 1, in the submitted file or in one that it deletes.
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// String gives the point as its comment has it, as in "env.go:21: use LookupEnv".
func (p Point) String() string { return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Text) }

var pointForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^([^\n]+?):(\d+): (.*)$`) })

// ParsePoint is the inverse of [Point.String].
func ParsePoint(comment string) (Point, bool) {
	parts := pointForm().FindStringSubmatch(comment)
	if parts == nil {
		return Point{}, false
	}
	line, err := strconv.Atoi(parts[2])
	return Point{Path: parts[1], Line: line, Text: parts[3]}, err == nil
}

// Round is one submission that was sent back, by a reviewer or by a landing.
type Round struct {
	// Number counts from 1.
	Number int     `json:"round"`
	Commit string  `json:"commit,omitempty"`
	Reason string  `json:"reason"`
	Points []Point `json:"points,omitempty"`
}

// String gives the reason and then every point, uncut. Each point starts a line.
func (r Round) String() string {
	lines := []string{strings.TrimSpace(r.Reason)}
	for _, point := range r.Points {
		lines = append(lines, "- "+strings.ReplaceAll(strings.TrimSpace(point.String()), "\n", "\n  "))
	}
	return text.Safe(strings.Join(lines, "\n"))
}
