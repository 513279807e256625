package store

import (
	"time"

	"github.com/tandem/tandem/internal/store/postgres"
	"github.com/tandem/tandem/session"
)

// Lease shows the other clones of a team that a session is alive.
type Lease = postgres.Lease

// InTeam reports whether the clone is in a team.
func (tx *Tx) InTeam() bool { return tx.shared != nil }

// Offline says why a read in a team has only the replica to go by. It is nil if the read has all that was written.
func (tx *Tx) Offline() error {
	if tx.shared == nil {
		return nil
	}
	return tx.shared.offline
}

// Lease returns the lease of a line of sessions, unless it has ended. There are none alone, and none are known offline.
func (tx *Tx) Lease(line session.ID) (lease Lease, held bool) {
	if tx.shared == nil {
		return Lease{}, false
	}
	lease, held = tx.shared.news.Leases[line]
	return lease, held
}

// addLeasesOfLaterWriters is for a read whose replica another process has extended since the leases were heard. Whoever
// wrote those lines has a lease, and would otherwise be taken for dead just as it began.
func (tx *Tx) addLeasesOfLaterWriters(shared *sharing) {
	if tx.Seq() <= shared.heardTo {
		return
	}
	for record := range tx.History() {
		if record.Seq <= shared.heardTo {
			return
		}
		writer, _ := tx.Sessions().Get(record.Session)
		known := shared.news.Leases[writer.Line]
		shared.news.Leases[writer.Line] = Lease{Clone: known.Clone}
	}
}

// RenewLease has a line of sessions count as alive for so long, once the transaction is over. Zero ends its lease. It
// is no change to the log, so it takes effect in a read too, and in a write that is refused.
func (tx *Tx) RenewLease(line session.ID, length time.Duration) {
	if tx.shared == nil {
		return
	}
	if tx.shared.renewals == nil {
		tx.shared.renewals = map[session.ID]time.Duration{}
	}
	tx.shared.renewals[line] = length
}
