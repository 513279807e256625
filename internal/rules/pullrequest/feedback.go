package pullrequest

import (
	"cmp"
	"slices"
	"strings"
)

// Feedback is what has happened on a request that its implementer has yet to hear of.
type Feedback struct {
	// Closed, Objectors and Failed are the reasons to send the work back.
	Closed    bool
	Objectors []string
	Failed    []Check
	// Remarks are collaborators' words. LeftOut counts those of anyone else.
	Remarks []Remark
	LeftOut int
	// Keys are to be added to the record's Heard, once this has been passed on.
	Keys []string
}

// SendsBack reports whether the work returns to its implementer. Comments alone do not do that.
func (f Feedback) SendsBack() bool { return f.Closed || len(f.Objectors) > 0 || len(f.Failed) > 0 }

// Feedback picks what is new in a status. A forge goes on showing a request for changes until its author looks again,
// so each review, like each failed run of a check, counts once. Neither counts against work that has been mended since.
func (r Record) Feedback(status Status) Feedback {
	if status.State == Merged {
		return Feedback{}
	}
	f := Feedback{Closed: status.State == Closed && !r.Closed}
	for i, remark := range status.Remarks {
		hasText := strings.TrimSpace(remark.Text) != ""
		switch {
		case remark.Stance == Dismissed || slices.Contains(r.Heard, remark.key()):
			continue
		case !remark.Collaborator && hasText:
			f.LeftOut++
		case remark.Collaborator && hasText:
			f.Remarks = append(f.Remarks, remark)
		}
		if !r.isMendedSince(remark.Commit) && stillObjects(remark, status.Remarks[i+1:]) {
			f.Objectors = append(f.Objectors, remark.Author)
		}
		if remark.Collaborator {
			f.Keys = append(f.Keys, remark.key())
		}
	}
	if r.isMendedSince(status.Head) {
		return f
	}
	for _, check := range latestRuns(status.Checks) {
		key := check.key(cmp.Or(status.Head, r.Commit))
		if check.Failed && !slices.Contains(r.Heard, key) {
			f.Failed = append(f.Failed, check)
			f.Keys = append(f.Keys, key)
		}
	}
	return f
}

// stillObjects reports whether a collaborator's review asks for changes, and is its author's last word on that.
func stillObjects(review Remark, later []Remark) bool {
	replaces := func(other Remark) bool { return other.Author == review.Author && other.Stance != Comments }
	return review.Collaborator && review.Stance == RequestsChanges && !slices.ContainsFunc(later, replaces)
}

// latestRuns drops each run of a check that has been run again.
func latestRuns(checks []Check) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(run Check) bool {
		return slices.ContainsFunc(checks, func(other Check) bool {
			return other.Workflow == run.Workflow && other.Name == run.Name && other.StartedAt.After(run.StartedAt)
		})
	})
}
