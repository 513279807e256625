package store

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/postgres"
	"github.com/tandem/tandem/internal/store/team"
	"github.com/tandem/tandem/internal/sys/randomid"
)

// Membership says who a clone is among others, and which team it is in.
type Membership = team.Membership

// Clone is a member of a team, as the database lists it.
type Clone = postgres.Clone

// Membership reads the clone's membership, which is zero if it was never in a team. It needs no network.
func (s *Store) Membership() (Membership, error) { return s.teams.Membership() }

// TeamAddress says where a project's log is, or is to be.
type TeamAddress struct{ URL, Project string }

// AbsoluteURL returns a database's URL in a form that means the same in every directory.
func AbsoluteURL(url string) (string, error) {
	dir, err := os.Getwd()
	return postgres.WithFilesUnder(dir, url), err
}

// OpenToOlderPrograms reports whether a td that knows nothing of teams would still write to the log.
func (tx *Tx) OpenToOlderPrograms() bool {
	for last := range tx.History() {
		return last.Version < log.FormatVersion
	}
	return true
}

// The ways in which a clone's history may not fit the database's.
var (
	// ErrNoTeam means that the database does not have the project.
	ErrNoTeam = postgres.ErrNoProject
	// ErrTeamHasOther means that the database has history that the clone lacks.
	ErrTeamHasOther = errors.New("the database already has this project")
	// ErrOwnHistory means that the clone has a history of its own, which the team has none of.
	ErrOwnHistory = errors.New("this clone has a history of its own, which the team lacks")
	// ErrDivergedHistory means that the clone's history began as the team's, and has gone on differently.
	ErrDivergedHistory = errors.New("this clone has the team's early history, and then changes that the team lacks")
)

// candidate is the team that the clone would be in. A clone that has never been in one gets its id here.
func (s *Store) candidate(address TeamAddress) (*team.Team, error) {
	membership, err := s.Membership()
	if err != nil {
		return nil, err
	}
	if membership.Clone == "" {
		membership.Clone = randomid.New("", func(string) bool { return false })
	}
	membership.URL, membership.Project = address.URL, address.Project
	return team.New(s.home.Dirs, membership)
}

// PrepareDatabase makes the tables that InitTeam needs. It changes nothing in the clone.
func (s *Store) PrepareDatabase(ctx context.Context, address TeamAddress) error {
	t, err := s.candidate(address)
	if err != nil {
		return err
	}
	defer t.Close()
	return t.CreateTables(ctx)
}

// InitTeam sends the database the lines of the clone's history that it lacks, and makes the clone a member.
// The database must have nothing of the project that the clone lacks.
func (s *Store) InitTeam(ctx context.Context, address TeamAddress) error {
	t, err := s.candidate(address)
	if err != nil {
		return err
	}
	defer t.Close()
	writer, err := t.WriteAtEnd(ctx)
	if err != nil {
		return err
	}
	defer writer.Release()
	return s.withLogToWrite(ctx, func(file *log.File) error {
		var end log.Position
		err := s.runCaughtUp(file, true, func(tx *Tx) error {
			end = tx.index.Position()
			return tx.run(func(tx *Tx) error { return tx.checkContinues(writer.End()) })
		})
		if err != nil {
			return err
		}
		if err := s.saveIdentity(t, writer.End().Seq == 0); err != nil {
			return err
		}
		// The lines that it has are sent too, since it may have lost a redaction of them.
		if err := file.Publish(writer, end); err != nil {
			return err
		}
		return s.enter(ctx, t)
	})
}

// checkContinues fails unless the log has a given line, and so begins with the log that ends in it.
func (tx *Tx) checkContinues(theirEnd postgres.Mark) error {
	if theirEnd.Seq == 0 {
		return nil
	}
	for record := range tx.History() {
		if team.MarkOf(record) == theirEnd {
			return nil
		}
		if record.Seq < theirEnd.Seq {
			break
		}
	}
	return ErrTeamHasOther
}

// saveIdentity gives a clone its id before its history is sent. If it is killed in between, it is then still known as
// the founder when the command is repeated. The lock must be held.
func (s *Store) saveIdentity(t *team.Team, isFirst bool) error {
	saved, err := s.Membership()
	if err != nil || saved.Clone != "" {
		return err
	}
	t.Founder = isFirst
	return s.teams.Save(Membership{Clone: t.Clone, Founder: t.Founder})
}

// enter makes the clone a member. The lock must be held.
func (s *Store) enter(ctx context.Context, t *team.Team) error {
	if err := s.teams.Save(t.Membership); err != nil {
		return err
	}
	return t.Announce(ctx)
}

// JoinTeam fetches a project's history from the database, and makes the clone a member. If the clone has history that
// the team lacks, it fails unless that may be set aside. Then it returns where that history is.
func (s *Store) JoinTeam(ctx context.Context, address TeamAddress, maySetAside bool) (aside string, err error) {
	t, err := s.candidate(address)
	if err != nil {
		return "", err
	}
	defer t.Close()
	// This comes before the store is made, so that a wrong address leaves nothing behind.
	end, err := t.End(ctx)
	if err != nil {
		return "", err
	}
	if end.Seq == 0 {
		return "", ErrNoTeam
	}
	if err := s.home.Create(); err != nil {
		return "", err
	}
	err = s.withLogToWrite(ctx, func(file *log.File) error {
		fits, err := s.teamContinues(ctx, t, file)
		if err == nil && !fits {
			err = checkMayReplace(ctx, t, file, maySetAside)
		}
		if err != nil {
			return err
		}
		// The clone is a member before it has any of the history. If it is killed, its next command fetches the rest,
		// where a lone clone would go on writing to a copy.
		if err := s.enter(ctx, t); err != nil {
			return err
		}
		if fits {
			return s.fetchRest(ctx, t, file)
		}
		aside, err = s.refetch(ctx, t, file)
		return err
	})
	return aside, t.Explain(err)
}

// teamContinues reports whether the team's log begins with the clone's. The lock must be held.
func (s *Store) teamContinues(ctx context.Context, t *team.Team, file *log.File) (bool, error) {
	var end postgres.Mark
	err := s.runCaughtUp(file, true, func(tx *Tx) error {
		end = tx.lastLine()
		return tx.index.Err()
	})
	if err != nil || end.Seq == 0 {
		return true, err
	}
	_, err = t.News(ctx, end)
	switch {
	case errors.Is(err, postgres.ErrLacksLine):
		return false, nil
	case errors.Is(err, postgres.ErrFarBehind):
		return true, nil
	default:
		return true, err
	}
}

// checkMayReplace is for a clone whose log the team's does not begin with. If the two have nothing in common, it also
// notes that the clone is not this team's founder. The lock must be held.
func checkMayReplace(ctx context.Context, t *team.Team, file *log.File, maySetAside bool) error {
	var first postgres.Mark
	// After td init and a command or two, a log has only sessions, which are no reason to refuse.
	onlySessions := true
	_, err := file.Since(log.Position{}, func(record Record) error {
		first = cmp.Or(first, team.MarkOf(record))
		for _, change := range record.Changes {
			onlySessions = onlySessions && change.Table == SessionTable
		}
		return nil
	})
	if err != nil {
		return err
	}
	related, err := t.Has(ctx, first)
	switch {
	case err != nil:
		return err
	case related && !maySetAside:
		return ErrDivergedHistory
	case !onlySessions && !maySetAside:
		return ErrOwnHistory
	}
	t.Founder = t.Founder && related
	return nil
}

// LeaveTeam makes the clone a lone project with all that the team has written so far, and reports whether it was in a
// team. With force it asks the database nothing, and keeps what the replica has.
func (s *Store) LeaveTeam(ctx context.Context, force bool) (left bool, err error) {
	membership, err := s.Membership()
	if err != nil || membership.URL == "" {
		return false, err
	}
	leave := func(*log.File) error {
		return s.teams.Save(Membership{Clone: membership.Clone, Founder: membership.Founder})
	}
	if force {
		return true, s.withLogToWrite(ctx, leave)
	}
	t, err := team.New(s.home.Dirs, membership)
	if err != nil {
		return false, err
	}
	defer t.Close()
	err = s.withTurn(ctx, t, func(shared *sharing) error { return s.writeThrough(ctx, shared, leave) })
	if err != nil {
		return false, err
	}
	if err := t.Withdraw(ctx, t.Clone); err != nil {
		s.home.Warn("the team still lists this clone: " + err.Error())
	}
	return true, nil
}

// ConnectAhead starts to connect to the team's database, if there is one, for a transaction that is about to begin.
func (s *Store) ConnectAhead() {
	t, _ := s.teams.Team() // the transaction reports a failure
	if t != nil {
		t.ConnectAhead()
	}
}

// Close ends the connection to the team's database, if one is being kept. The store can still be used.
func (s *Store) Close() { s.teams.Close() }

// TeamStatus is what the database says of a team.
type TeamStatus struct {
	// Address has no user name or password.
	Address   string
	Clones    []Clone
	RoundTrip time.Duration
}

// TeamStatus asks the database about the clone's team.
func (s *Store) TeamStatus(ctx context.Context) (TeamStatus, error) {
	t, err := s.teams.Team()
	if t == nil {
		return TeamStatus{}, err
	}
	status := TeamStatus{Address: t.Address()}
	status.Clones, err = t.Clones(ctx)
	if err != nil {
		return status, t.Explain(err)
	}
	status.RoundTrip, err = t.RoundTrip(ctx)
	return status, err
}
