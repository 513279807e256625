package checks

import (
	"time"

	"github.com/tandem/tandem/session"
)

// Result is what the log keeps of the latest check of an issue. Its fields are part of the log's format.
type Result struct {
	// Commit is the work, and Tree is what it made when merged with its base.
	Commit  string `json:"commit"`
	Tree    string `json:"tree"`
	Command string `json:"command"`
	Passed  bool   `json:"passed,omitempty"`
	// BaseFails says that the command failed without the work too.
	BaseFails bool `json:"base_fails,omitempty"`
	// Failure is the exit status and the end of the output.
	Failure string     `json:"failure,omitempty"`
	Session session.ID `json:"session"`
	At      time.Time  `json:"at"`
}

// Deciding picks the result that speaks for a tree and a command, if any does. Two issues can make the same tree.
// If one passed and the other failed, the check is flaky, and the failure counts so that landing runs it again.
func Deciding(results []Result, tree, command string) (deciding Result, found bool) {
	for _, result := range results {
		if result.Tree != tree || result.Command != command {
			continue
		}
		if !result.Passed {
			return result, true
		}
		deciding, found = result, true
	}
	return deciding, found
}
