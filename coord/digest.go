package coord

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/digest"
	"github.com/tandem/tandem/coord/internal/landings"
)

// Digest says what has happened since a time. The zero time means since the caller last looked, or in the
// last day if it never has. If the period takes in all that the caller has not seen, it counts as a look.
func (m Monitor) Digest(ctx context.Context, since time.Time) (Digest, error) {
	landings.NoticeUpstream(ctx, m.p.engine)
	return digest.Read(ctx, m.p.engine, since)
}

type (
	// Digest is what happened in a period.
	Digest = api.Digest
	// DigestItem is one thing that happened to an issue.
	DigestItem = api.DigestItem
	// Holding is an issue, and the session that holds it or held it.
	Holding = api.Holding
)
