// Package review holds the rules of review, and the records of submissions and verdicts.
//
//   - Who may approve: [Policy.Judge].
//   - What a submission covers, and when it is stale: [Submission] and [Submission.Stale].
//   - An approval names a commit: [Submission.MatchesCommit].
//
// The rule that only approved commits land is in internal/rules/landing, as is the
// choice of where a diff starts when one issue's work is stacked on another's.
// Those rules need issues, and package todo imports this one.
package review
