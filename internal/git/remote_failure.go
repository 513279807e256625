package git

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// RemoteFailure is why an exchange with a remote failed.
type RemoteFailure int

// The failures.
const (
	// Unreachable is a remote that could not be found, or did not answer. Nothing was changed there.
	Unreachable RemoteFailure = iota + 1
	// NoAccess is a remote that wants other credentials, or whose host key is not trusted.
	NoAccess
	// NoSuchRef is a fetch of a ref that the remote lacks.
	NoSuchRef
	// LostRace is a push to a ref that someone else has moved.
	LostRace
	// Refused is a push that the remote turned down, as it does for a protected branch.
	Refused
	// StoppedHere is an exchange that this clone ended: by its pre-push hook, say, or for a full disk.
	StoppedHere
	// AnswerLost is a push that may or may not have arrived.
	AnswerLost
)

// RemoteError is a failed exchange with a remote. It holds no credential from the remote's URL.
type RemoteError struct {
	Failure RemoteFailure
	Ref     RemoteRef
	// Said is the gist of what git and the remote printed, on one line.
	Said string
}

// FailureOf returns the failure that an error tells of, or 0 if it is not a remote's.
func FailureOf(err error) RemoteFailure {
	if failed, ok := errors.AsType[*RemoteError](err); ok {
		return failed.Failure
	}
	return 0
}

// Error names the cause.
func (e *RemoteError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as users see it, with its code and its hint.
func (e *RemoteError) Unwrap() error {
	remote, ref := e.Ref.Remote, strings.TrimPrefix(e.Ref.Ref, branchPrefix)
	probe := "git fetch " + text.ShellWord(remote)
	switch e.Failure {
	case NoAccess:
		return fault.New(fault.Forbidden, "git has no credentials that %s accepts (%s)", remote, e.Said).
			WithHint("let git reach it with no prompt, by ssh-add or a credential helper; try that with: %s", probe)
	case NoSuchRef:
		return fault.New(fault.NotFound, "%s has no %s", remote, ref)
	case LostRace:
		return fault.New(fault.Conflict, "someone else has moved %s on %s", ref, remote)
	case Refused:
		return fault.New(fault.Forbidden, "%s refused the push to %s (%s)", remote, ref, e.Said)
	case StoppedHere:
		return fault.New(fault.Git, "git stopped in this clone, and %s on %s is as it was (%s)", ref, remote, e.Said).
			WithHint("remove the cause, which may be the pre-push hook")
	case AnswerLost:
		return fault.New(fault.OutcomeUnknown, "cannot tell whether %s took the push to %s (%s)", remote, ref, e.Said).
			WithHint("see whether it answers with: %s", probe)
	default:
		return fault.New(fault.Unreachable, "cannot reach %s (%s)", remote, e.Said).
			WithHint("see whether it answers with: %s", probe)
	}
}

// readFailure explains a fetch or a listing that failed.
func readFailure(ref RemoteRef, err error) *RemoteError {
	printed := printedBy(err)
	failure := cmp.Or(failureToConnect(printed), Unreachable)
	switch {
	case mentions(printed, "couldn't find remote ref"):
		failure = NoSuchRef
	case mentions(printed, "cannot lock ref", "no space left", "read-only file system", "insufficient permission"):
		failure = StoppedHere
	}
	return &RemoteError{Failure: failure, Ref: ref, Said: gist(printed)}
}

// pushFailure explains a push that failed. The report is what `git push --porcelain` wrote to its output.
func pushFailure(ref RemoteRef, report string, err error) *RemoteError {
	printed, verdict := printedBy(err), verdictIn(report)
	// Git exits with 1 if it could say for itself that nothing was sent, and with 128 if the connection failed.
	stoppedHere := saidNo(err) && !mentions(printed, "hung up", "disconnect", "rpc failed")
	failure := AnswerLost
	switch {
	case strings.HasPrefix(verdict, "[rejected]"):
		failure = LostRace
	case strings.HasPrefix(verdict, "[remote rejected]"):
		failure = Refused
		printed += "\n" + strings.Trim(strings.TrimPrefix(verdict, "[remote rejected]"), " ()")
		// The remote compares the ref once more as it writes it.
		if mentions(printed, "but expected", "incorrect old value", "reference already exists") {
			failure = LostRace
		}
	case verdict != "":
	case stoppedHere:
		failure = StoppedHere
	default:
		failure = cmp.Or(failureToConnect(printed), AnswerLost)
	}
	return &RemoteError{Failure: failure, Ref: ref, Said: gist(printed)}
}

// verdictIn returns the summary of the one ref that a push reports on, as in "[rejected] (fetch first)".
func verdictIn(report string) string {
	for line := range strings.Lines(report) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t") // a flag, the refspec and the summary
		if len(fields) == 3 && len(fields[0]) == 1 {
			return fields[2]
		}
	}
	return ""
}

// failureToConnect recognises the failures that come before anything is sent. It returns 0 for any other.
func failureToConnect(printed string) RemoteFailure {
	switch {
	case mentions(printed, "authentication failed", "could not read username", "could not read password",
		"permission denied (", "permission to ", "host key verification failed", "access denied",
		"returned error: 401", "returned error: 403", "repository not found"):
		return NoAccess
	case mentions(printed, "could not resolve", "failed to connect", "unable to connect", "unable to look up",
		"connect to host", "does not appear to be a git repository", "ssl certificate"):
		return Unreachable
	default:
		return 0
	}
}

func mentions(printed string, phrases ...string) bool {
	printed = strings.ToLower(printed)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(printed, phrase) })
}

func printedBy(err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer in time"
	case errors.Is(err, context.Canceled):
		return "interrupted"
	}
	if failed, ok := errors.AsType[*failure](err); ok {
		return failed.Error()
	}
	return err.Error()
}

// gist puts git's messages on one line, without its stock advice and without credentials.
func gist(printed string) string {
	const longest = 400
	var said []string
	for line := range strings.Lines(text.WithoutCredentials(printed)) {
		for _, label := range []string{"remote:", "fatal:", "error:"} {
			line = strings.TrimSpace(strings.TrimPrefix(line, label))
		}
		stock := strings.HasPrefix(line, "hint:") ||
			mentions(line, "failed to push some refs", "could not read from remote", "please make sure you have",
				"and the repository exists")
		if line != "" && !stock {
			said = append(said, line)
		}
	}
	return cmp.Or(text.Clip(text.Line(strings.Join(said, "; ")), longest), "git gave no reason")
}
