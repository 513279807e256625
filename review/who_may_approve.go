package review

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// Policy is how independent of an issue's implementers its approver must be.
type Policy string

// The policies, loosest first.
const (
	// Default lets anyone but an implementer approve.
	Default Policy = "default"
	// Strict lets only an [Independent] reviewer approve.
	Strict Policy = "strict"
	// Human is Strict, and the reviewer must also be a person at a terminal.
	Human Policy = "human"
)

// ParsePolicy reads a policy's name.
func ParsePolicy(name string) (Policy, error) {
	p := Policy(strings.ToLower(strings.TrimSpace(name)))
	switch p {
	case Default, Strict, Human:
		return p, nil
	default:
		return "", fault.New(fault.InvalidInput, "unknown review policy %q", name).
			WithHint("use default, strict or human")
	}
}

// Looser reports whether p allows an approval that q refuses.
func (p Policy) Looser(q Policy) bool {
	switch p {
	case Default:
		return q != Default
	case Strict:
		return q == Human
	default:
		return false
	}
}

// Independence is how independent of an issue's implementers a reviewer was.
type Independence string

// The kinds of independence.
const (
	// Declared rests on the approver's word. It may be an implementer's agent that has
	// given itself another name, or a fork that may have an implementer's context.
	Declared Independence = "declared"
	// FreshContext is a new conversation in an implementer's place, as after /clear.
	FreshContext Independence = "fresh_context"
	// Independent is anyone else.
	Independent Independence = "independent"
)

// Party is a session and its actor, as they were at one moment.
type Party struct {
	Session  session.ID       `json:"session"`
	Line     session.ID       `json:"line,omitempty"`
	Forced   string           `json:"forced,omitempty"`
	Actor    session.Actor    `json:"actor,omitzero"`
	Worktree session.Worktree `json:"worktree,omitempty"`
}

// PartyOf takes a snapshot of a session, which stays true when the session later changes.
func PartyOf(s session.Session) Party {
	return Party{Session: s.ID, Line: s.Line, Forced: s.Forced, Actor: s.Actor, Worktree: s.Worktree}
}

// Standing is how independent p is of the implementer that it is closest to.
// It is false when p is one of them.
func (p Party) Standing(implementers []Party) (Independence, bool) {
	standing := Independent
	for _, implementer := range implementers {
		independence, ok := p.independenceFrom(implementer)
		if !ok {
			return "", false
		}
		// Declared is the weakest and Independent the strongest, so this keeps the weaker of the two.
		if independence == Declared || standing == Independent {
			standing = independence
		}
	}
	return standing, true
}

// IsWorkerOn reports whether p is an agent that did the implementers' work, or took over
// from one that did. A script counts only if it goes by an implementer's name. A person
// does not count, and neither does an unnamed script, which is taken to be run by a person.
func (p Party) IsWorkerOn(implementers []Party) bool {
	return slices.ContainsFunc(implementers, func(q Party) bool {
		if !p.Actor.Kind.IsAgent() {
			return p.Actor.Kind == session.Script && p.hasNameOf(q)
		}
		same := p.Session == q.Session || p.hasNameOf(q)
		return same || p.mayBe(q) || p.tookThePlaceOf(q)
	})
}

// hasNameOf reports whether both gave themselves the same name with TD_SESSION_ID.
func (p Party) hasNameOf(q Party) bool { return p.Forced != "" && p.Forced == q.Forced }

// independenceFrom is how independent p is of one implementer. It is false when p is that implementer.
func (p Party) independenceFrom(q Party) (Independence, bool) {
	switch {
	case p.Session == q.Session, p.hasNameOf(q):
		return "", false
	case p.mayBe(q):
		return Declared, p.declaresItselfOther(q)
	case p.tookThePlaceOf(q):
		return FreshContext, true
	case p.Actor.Origin != "":
		// A fork begins with another conversation's context, and hosts do not always say whose.
		return Declared, true
	default:
		return Independent, true
	}
}

// mayBe reports whether p has q's context, or cannot be told from one who has.
func (p Party) mayBe(q Party) bool {
	if p.Actor.Related(q.Actor) {
		return true
	}
	if p.Actor.Kind != q.Actor.Kind {
		return false
	}
	if p.Actor.Kind == session.Script {
		// Each command of a script may come from a new shell, so only names tell two apart.
		return p.Forced == "" || q.Forced == ""
	}
	unidentified := p.Actor.Kind.IsAgent() && p.Actor.Conversation == "" && p.Actor.Process == ""
	forkInItsPlace := p.Actor.Origin != "" && p.tookThePlaceOf(q)
	return unidentified || forkInItsPlace
}

// tookThePlaceOf reports whether p succeeded q's session, or runs in q's process.
func (p Party) tookThePlaceOf(q Party) bool {
	sameLine := p.Line != "" && p.Line == q.Line
	return sameLine || p.Actor.SharesProcess(q.Actor)
}

// declaresItselfOther reports whether p, though it may be q, says that it is a different worker.
func (p Party) declaresItselfOther(q Party) bool {
	if p.Actor.Kind == session.Terminal && p.Worktree != q.Worktree {
		return true
	}
	// An agent loses its name when it opens a new shell without TD_SESSION_ID. That is
	// an accident, and not a claim to be someone else.
	lostItsName := p.Forced == "" && p.Actor.Kind != session.Script
	return p.Forced != q.Forced && !lostItsName
}

// Judge is the one rule of who may approve. Its refusals mention no way around the
// rule, because an agent that is told of one will use it.
func (p Policy) Judge(approver Party, implementers []Party) (Independence, error) {
	standing, someoneElse := approver.Standing(implementers)
	switch {
	case !someoneElse:
		return "", refuseApproval("you worked on it, so someone else must approve it")
	case p != Default && standing != Independent:
		return "", refuseApproval("you are too close to its implementer (%s) for the %s review policy", standing, p)
	case p == Human && approver.Actor.Kind != session.Terminal:
		return "", refuseApproval("under the human review policy only a person approves")
	}
	return standing, nil
}

func refuseApproval(format string, args ...any) error {
	return fault.New(fault.CannotSelfApprove, format, args...).
		WithHint("leave it for another reviewer, and take other work with: td next --claim")
}
