package conversation

import (
	"slices"

	"github.com/tandem/tandem/session"
)

// Caller is who runs a command, as far as its report and the stored conversations show.
type Caller struct {
	session.Caller
	// guessed says that the call named no conversation, so the latest one of its process was assumed.
	guessed bool
}

// Ambiguous reports whether the call may have come from another conversation than the one assumed. For example,
// an editor's MCP server is not told which of two open chats is calling.
func (c Caller) Ambiguous(candidates []session.Candidate) bool {
	return c.guessed && slices.ContainsFunc(candidates, func(s session.Candidate) bool {
		sameProcess := s.Actor.Kind == c.Actor.Kind && s.Actor.Process == c.Actor.Process
		running := !s.Stale && !s.Cleared
		return sameProcess && running && !s.Actor.Is(c.Actor)
	})
}
