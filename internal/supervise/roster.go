package supervise

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/launch"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/session"
)

// roster is the agents that a run may start, and what it has learnt of them.
type roster struct {
	workers, reviewers []*member
	// accounts are shared by the members that one login pays for, since a usage limit stops them all.
	accounts map[attempt.Agent]*account
	// reviewersByDefault says that nobody chose who reviews.
	reviewersByDefault bool
}

// member is a program in one role.
type member struct {
	Program
	id      attempt.Agent
	account *account
	spare   bool
	starts  int
}

// account is the state of one kind of agent, or of one shell command.
type account struct {
	pausedUntil time.Time
	// pauses counts the usage limits in a row.
	pauses  int
	dropped bool
	// worked says that it has ended normally at least once in this run.
	worked bool
}

func newRoster(cfg Config) (*roster, error) {
	var installed []Program
	for _, choice := range launch.Installed(cfg.Env) {
		installed = append(installed, Program{Choice: choice})
	}
	workers := cfg.Workers
	if len(workers) == 0 {
		workers = installed
	}
	if len(workers) == 0 {
		return nil, fault.New(fault.NotFound, "no coding agent is on the PATH").
			WithHint("install one, or name any program with: td run --agent-command 'COMMAND'")
	}
	r := &roster{accounts: map[attempt.Agent]*account{}}
	r.enrol(&r.workers, workers, false)
	switch {
	case cfg.NoReviewers:
	case len(cfg.Reviewers) > 0:
		r.enrol(&r.reviewers, cfg.Reviewers, false)
	default:
		r.reviewersByDefault = true
		r.enrol(&r.reviewers, workers, false)
		// With two kinds named, each can review the other, and nothing that was not named need be paid for.
		isOtherKind := func(p Program) bool { return p.Kind != workers[0].Kind }
		if !slices.ContainsFunc(workers, isOtherKind) {
			isSameKind := func(p Program) bool { return !isOtherKind(p) }
			r.enrol(&r.reviewers, slices.DeleteFunc(slices.Clone(installed), isSameKind), true)
		}
	}
	return r, nil
}

func (r *roster) enrol(role *[]*member, programs []Program, spare bool) {
	for _, program := range programs {
		id := program.id()
		if find(*role, id) != nil {
			continue
		}
		login := attempt.Agent{Kind: id.Kind, Digest: id.Digest}
		if r.accounts[login] == nil {
			r.accounts[login] = &account{}
		}
		*role = append(*role, &member{Program: program, id: id, account: r.accounts[login], spare: spare})
	}
}

func (p Program) id() attempt.Agent {
	if p.Script == "" {
		return attempt.Agent{Kind: p.Kind, Model: p.Model}
	}
	sum := sha256.Sum256([]byte(p.Script))
	return attempt.Agent{Kind: session.Script, Digest: fmt.Sprintf("%x", sum[:4])}
}

func find(members []*member, id attempt.Agent) *member {
	for _, m := range members {
		if m.id == id {
			return m
		}
	}
	return nil
}

// memberFor finds the agent that the scheduler chose. It is nil for a step that has none.
func (r *roster) memberFor(start schedule.Start) *member {
	if start.Item.Need == schedule.Review {
		return find(r.reviewers, start.Agent)
	}
	return find(r.workers, start.Agent)
}

// kinds returns one member of each kind. The shell commands are one kind.
func (r *roster) kinds() []*member {
	var kinds []*member
	for _, m := range slices.Concat(r.workers, r.reviewers) {
		seen := slices.ContainsFunc(kinds, func(other *member) bool { return other.Kind == m.Kind })
		if !seen {
			kinds = append(kinds, m)
		}
	}
	return kinds
}

// vet drops the agents that are not installed, and returns what a person should hear before anything starts.
func (r *roster) vet(env []string) []string {
	var notes []string
	for _, m := range r.kinds() {
		key := agent.Of(m.Kind).BilledKey(env)
		if m.Script != "" {
			if key != "" {
				notes = append(notes, fmt.Sprintf("%s is set, and that API key will be billed if a command uses it", key))
			}
			continue
		}
		if _, err := launch.Find(m.Kind, env); err != nil {
			m.account.dropped = true
			notes = append(notes, fmt.Sprintf("%s is dropped: %s", m.Kind, err))
		} else if key != "" {
			notes = append(notes, fmt.Sprintf("%s is set, so that API key will be billed for %s", key, m.Kind))
		}
	}
	return append(notes, r.selfReviewNote()...)
}

// selfReviewNote warns that the only worker is the only reviewer, which a command written to work may not expect.
func (r *roster) selfReviewNote() []string {
	left := slices.DeleteFunc(slices.Clone(r.reviewers), func(m *member) bool { return m.account.dropped })
	if !r.reviewersByDefault || len(left) != 1 || left[0].spare {
		return nil
	}
	how := fmt.Sprintf("%s also reviews, in a new process", left[0].id)
	if left[0].Script != "" {
		how = "the command also reviews, in a new process with TD_ROLE=reviewer"
	}
	return []string{"no other agent is installed, so " + how + "; or choose --reviewer-command, or --reviewer none"}
}

// pause stops an account until its limit is reset. If the agent did not say when that is, it waits a minute, and
// twice as long after each further limit. Agents that were running side by side hit the same limit, and count once.
func (a *account) pause(resetAt, now time.Time) (isNews bool) {
	if now.Before(a.pausedUntil) {
		return false
	}
	a.pausedUntil = resetAt
	if !resetAt.After(now) {
		a.pausedUntil = now.Add(min(time.Minute<<min(a.pauses, 6), time.Hour))
	}
	a.pauses++
	return true
}

func agentsOf(members []*member, now time.Time) []schedule.Agent {
	var agents []schedule.Agent
	for _, m := range members {
		agents = append(agents, schedule.Agent{
			Agent: m.id, Paused: now.Before(m.account.pausedUntil), Dropped: m.account.dropped,
			Spare: m.spare, Starts: m.starts,
		})
	}
	return agents
}
