//go:build unix

package durability

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/tandem/tandem/internal/tdtest"
)

// A call is one agent's command on an issue or, for lock and unlock, a path.
type call struct {
	agent         int
	verb, subject string
}

// A register is what the specification knows of one issue or one path.
type register struct {
	status       string
	holder       int
	implementers uint
}

const (
	nobody     = -1
	sharedPath = "shared.go"
)

// apply is td for one caller at a time: it gives the error's code or, for show,
// the status. It is written from the manual, and shares no code with td.
func (r register) apply(c call) (register, string) {
	heldByOther := r.holder != nobody && r.holder != c.agent
	claim := func(status string) (register, string) {
		if heldByOther {
			return r, "conflict"
		}
		return register{status, c.agent, r.implementers | 1<<c.agent}, ""
	}
	switch c.verb + " " + r.status {
	case "start open", "start in_progress":
		return claim("in_progress")
	case "review open", "review in_progress", "review in_review":
		return claim("in_review")
	case "unstart in_progress":
		if heldByOther {
			return r, "conflict"
		}
		return register{"open", nobody, r.implementers}, ""
	case "approve in_review":
		if r.implementers&(1<<c.agent) != 0 {
			return r, "cannot_self_approve"
		}
		return register{"closed", nobody, r.implementers}, ""
	case "reopen closed":
		return register{"open", nobody, r.implementers}, ""
	case "unstart open", "approve closed", "reopen open":
		return r, "" // a repeat
	case "lock open":
		if heldByOther {
			return r, "locked"
		}
		return register{"open", c.agent, 0}, ""
	case "unlock open":
		if heldByOther {
			return r, "locked"
		}
		return register{"open", nobody, 0}, ""
	case "show " + r.status:
		return r, r.status
	}
	return r, "invalid_transition"
}

func specification() porcupine.Model {
	return porcupine.Model{
		Init: func() any { return register{status: "open", holder: nobody} },
		Step: func(state, input, output any) (bool, any) {
			next, want := state.(register).apply(input.(call))
			return output == want, next
		},
		Partition: func(history []porcupine.Operation) (parts [][]porcupine.Operation) {
			part := map[string]int{}
			for _, op := range history {
				subject := op.Input.(call).subject
				if _, known := part[subject]; !known {
					part[subject], parts = len(parts), append(parts, nil)
				}
				parts[part[subject]] = append(parts[part[subject]], op)
			}
			return parts
		},
	}
}

// Whatever agents see when they all call at once, they could have seen taking turns.
func TestLinearizable(t *testing.T) {
	t.Parallel()
	const agents, callsEach = 6, 30
	for round := range effort(2, 40) {
		repo := tdtest.NewRepo(t)
		ids := []string{repo.Create("A"), repo.Create("B")}
		// Locks are taken apart from the issues, or they would end with them.
		side := repo.Worktree("side").Dir
		histories := make([][]porcupine.Operation, agents)
		began := time.Now()
		var all sync.WaitGroup
		for agent := range agents {
			shell, r := repo.Agent(tdtest.Claude, fmt.Sprint("conversation-", agent)), random(t, round*agents+agent)
			all.Go(func() {
				for range callsEach {
					c := randomCall(r, agent, ids)
					shell := shell
					if c.subject == sharedPath {
						shell = shell.In(side)
					}
					op := porcupine.Operation{ClientId: agent, Input: c, Call: int64(time.Since(began))}
					result := shell.Try(c.verb, c.subject, "--json")
					op.Output, op.Return = result.ErrorCode(), int64(time.Since(began))
					if c.verb == "show" {
						op.Output = result.Get("status").Str
					}
					histories[agent] = append(histories[agent], op)
				}
			})
		}
		all.Wait()

		for _, history := range specification().Partition(slices.Concat(histories...)) {
			if porcupine.CheckOperations(specification(), history) {
				continue
			}
			slices.SortFunc(history, func(a, b porcupine.Operation) int { return int(a.Call - b.Call) })
			for _, op := range history {
				t.Logf("%6dµs to %6dµs %v: %q", op.Call/1000, op.Return/1000, op.Input, op.Output)
			}
			t.Fatal("no order of these calls explains their answers")
		}
		mustBeSound(t, repo)
	}
}

func randomCall(r *rand.Rand, agent int, ids []string) call {
	verbs := []string{"start", "start", "unstart", "review", "approve", "show", "lock", "lock", "unlock"}
	if agent < 2 { // Two never implement, or soon nobody could approve.
		verbs = []string{"approve", "approve", "reopen", "show", "lock", "unlock"}
	}
	verb := pick(r, verbs)
	if verb == "lock" || verb == "unlock" {
		return call{agent, verb, sharedPath}
	}
	return call{agent, verb, pick(r, ids)}
}
