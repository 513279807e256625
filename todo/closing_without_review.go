package todo

import "github.com/tandem/tandem/review"

// NeedsReview reports whether the issue can be closed as [Done] only by an approval.
//
// Under the default policy, an issue that nobody has worked on needs none: it may be
// a question that was answered, or an epic. The stricter policies make no exception.
// Closing as [Abandoned] or [Superseded] never needs a review.
func (i *Issue) NeedsReview(policy review.Policy) bool {
	workedOn := len(i.Implementers) > 0 || i.Claim.Held()
	return workedOn || policy != review.Default
}
