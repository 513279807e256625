package postgres

import (
	"context"
	"crypto/tls"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/tandem/tandem/internal/fault"
)

// state is PostgreSQL's code for an error.
type state string

const (
	duplicateKey       state = "23505"
	badAuthorization   state = "28000"
	badPassword        state = "28P01"
	noSuchDatabase     state = "3D000"
	noPrivilege        state = "42501"
	noSuchParameter    state = "42704"
	noSuchTable        state = "42P01"
	tooManyConnections state = "53300"
	lockNotAvailable   state = "55P03"
)

// stateOf is empty for an error that did not come from the server.
func stateOf(err error) state {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return state(refusal.Code)
	}
	return ""
}

// isRefusal reports whether the server answered that a statement failed, which ends its transaction with no effect.
// After any other error, such as a server that is shutting down, the transaction may still have been committed.
func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.SeverityUnlocalized == "ERROR"
}

// explain turns a failure of the server or the network into an error for the user.
func (d *Database) explain(err error) error {
	_, explained := errors.AsType[*fault.Error](err)
	ownError := errors.Is(err, ErrFarBehind) || errors.Is(err, ErrLacksLine) || errors.Is(err, ErrNoProject)
	switch {
	case err == nil || explained || ownError:
		return err
	case errors.Is(err, context.Canceled):
		return fault.New(fault.Failed, "stopped waiting for the team's database: %w", err)
	case stateOf(err) == noSuchTable:
		return ErrNoProject
	case stateOf(err) == noPrivilege && isRefusal(err):
		return fault.New(fault.Forbidden, "the team's database at %s refused: %s", d.Address(), reason(err)).
			WithHint("ask its owner for the grants that `td help team` lists")
	case isRefusal(err):
		return fault.New(fault.Storage, "the team's database at %s refused: %s", d.Address(), reason(err))
	default:
		return fault.New(fault.Unreachable, "cannot reach the team's database at %s: %s", d.Address(), reason(err)).
			WithHint("%s", wayToReach(err))
	}
}

// reason is the cause of a failure in a few words. It leaves out the user's name, which pgx puts before it.
func reason(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Message
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "it did not answer in time"
	}
	if connecting, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = connecting.Unwrap()
	}
	// There is a line for each way of connecting that was tried, and they seldom differ.
	firstAttempt, _, _ := strings.Cut(err.Error(), "\n")
	return firstAttempt
}

func wayToReach(err error) string {
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	// PgBouncer has one code for all its errors, so only their words tell them apart.
	said := reason(err)
	poolerRefusedLogin := strings.Contains(said, "authentication failed")
	poolerLacksDatabase := strings.HasPrefix(said, "no such database") || strings.HasPrefix(said, `database "`)
	poolerLacksParameter := strings.HasPrefix(said, "unsupported startup parameter")
	switch {
	case stateOf(err) == noSuchParameter, poolerLacksParameter:
		return "take that parameter out of the URL"
	case stateOf(err) == badPassword, stateOf(err) == badAuthorization, poolerRefusedLogin:
		return "check the user and the password, in the URL, PGPASSWORD or ~/.pgpass"
	case stateOf(err) == noSuchDatabase, poolerLacksDatabase:
		return "make the database first, as with createdb"
	case unverified:
		return "name its certificate authority in the URL, with sslrootcert=FILE"
	case strings.Contains(said, "server refused TLS"):
		return "switch TLS on at the server or, on a network that you trust, add sslmode=disable to the URL"
	default:
		return "try again when it is back; in a sandbox with no network, use Tandem's MCP tools instead"
	}
}
