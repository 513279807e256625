package review

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// Policy is how far from the work an approver must stand.
type Policy string

// The policies, loosest first.
const (
	Default Policy = "default"
	Strict  Policy = "strict"
	Human   Policy = "human"
)

// ParsePolicy reads a policy's name.
func ParsePolicy(name string) (Policy, error) {
	switch p := Policy(strings.ToLower(strings.TrimSpace(name))); p {
	case Default, Strict, Human:
		return p, nil
	default:
		return "", fault.New(fault.InvalidInput, "unknown review policy %q", name).
			WithHint("use default, strict or human")
	}
}

// Looser reports whether p allows an approval that q refuses.
func (p Policy) Looser(q Policy) bool {
	return p == Default && q != Default || p == Strict && q == Human
}

// Independence is how far from the work an approver stood.
type Independence string

// The kinds of independence.
const (
	// Declared rests on the approver's word: it is an implementer's actor that says it is
	// a different worker, or a fork that may have an implementer's context.
	Declared Independence = "declared"
	// FreshContext is a new conversation where an implementer's used to be.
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

// PartyOf is s as it is now.
func PartyOf(s session.Session) Party {
	return Party{Session: s.ID, Line: s.Line, Forced: s.Forced, Actor: s.Actor, Worktree: s.Worktree}
}

// Standing is how independent p is of the implementers, taking the closest.
// It is false when p is one of them.
func (p Party) Standing(implementers []Party) (Independence, bool) {
	standing := Independent
	for _, implementer := range implementers {
		apart, ok := p.apartFrom(implementer)
		if !ok {
			return "", false
		}
		if apart == Declared || standing == Independent {
			standing = apart
		}
	}
	return standing, true
}

// IsWorkerOn reports whether p is an agent that has a stake in the implementers' work. A script counts
// if it has named itself one of them. A person does not, nor does an unnamed script, which is taken for a person's.
func (p Party) IsWorkerOn(implementers []Party) bool {
	return slices.ContainsFunc(implementers, func(q Party) bool {
		sameName := p.Forced != "" && p.Forced == q.Forced
		if p.Actor.Kind.IsAgent() {
			return sameName || p.Session == q.Session || p.mayBe(q) || p.tookThePlaceOf(q)
		}
		return sameName && p.Actor.Kind == session.Script
	})
}

// apartFrom is how independent p is of one implementer. It is false when p is that implementer.
func (p Party) apartFrom(q Party) (Independence, bool) {
	sameName := p.Forced != "" && p.Forced == q.Forced
	switch {
	case p.Session == q.Session, sameName:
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
	// An agent that merely lost its name, as it does in a new shell, declares nothing.
	lostItsName := p.Forced == "" && p.Actor.Kind != session.Script
	return p.Forced != q.Forced && !lostItsName
}

// Judge is the one rule of who may approve. Its refusals name no way around it.
func (p Policy) Judge(approver Party, implementers []Party) (Independence, error) {
	const hint = "leave it for another reviewer, and take other work with: td next --claim"
	standing, apart := approver.Standing(implementers)
	switch {
	case !apart:
		return "", fault.New(fault.CannotSelfApprove, "you worked on it, so someone else must approve it").WithHint(hint)
	case p != Default && standing != Independent:
		return "", fault.New(fault.CannotSelfApprove,
			"you are too close to its implementer (%s) for the %s review policy", standing, p).WithHint(hint)
	case p == Human && approver.Actor.Kind != session.Terminal:
		return "", fault.New(fault.CannotSelfApprove, "under the human review policy only a person approves").WithHint(hint)
	}
	return standing, nil
}
