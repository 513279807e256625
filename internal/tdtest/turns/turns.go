//go:build unix

// Package turns checks that whatever agents saw when they all claimed, locked and approved at once, they could have
// seen taking turns. That is, it checks that their history is linearizable.
package turns

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/tandem/tandem/internal/tdtest"
)

// SharedPath is the one file that the agents lock.
const SharedPath = "shared.go"

// Unknown is the answer to a call that may or may not have taken effect.
const Unknown = "unknown"

// A Call is one agent's command on an issue or, for lock and unlock, on [SharedPath].
type Call struct {
	Agent         int
	Verb, Subject string
}

// RandomCall draws an agent's next call.
func RandomCall(r *rand.Rand, agent int, ids []string) Call {
	verbs := []string{"start", "start", "unstart", "review", "approve", "show", "lock", "lock", "unlock"}
	if agent < 2 { // Two never implement, or soon nobody could approve.
		verbs = []string{"approve", "approve", "reopen", "show", "lock", "unlock"}
	}
	verb := verbs[r.IntN(len(verbs))]
	if verb == "lock" || verb == "unlock" {
		return Call{agent, verb, SharedPath}
	}
	return Call{agent, verb, ids[r.IntN(len(ids))]}
}

// Args are the call's arguments to td.
func (c Call) Args() []string { return []string{c.Verb, c.Subject, "--json"} }

// Answer is what the call's result says: its error's code or, for show, the status.
func (c Call) Answer(result tdtest.Result) string {
	if c.Verb == "show" && result.Status == 0 {
		return result.Get("status").Str
	}
	return result.ErrorCode()
}

// History is the calls of all the agents. It is safe for concurrent use.
type History struct {
	mu    sync.Mutex
	epoch time.Time
	calls []porcupine.Operation
}

// NewHistory starts an empty history.
func NewHistory() *History { return &History{epoch: time.Now()} }

// Add notes a call that began at some time, and that has by now had whatever effect it will have.
func (h *History) Add(c Call, began time.Time, answer string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = append(h.calls, porcupine.Operation{
		ClientId: c.Agent, Input: c, Output: answer,
		Call: int64(began.Sub(h.epoch)), Return: int64(time.Since(h.epoch)),
	})
}

// Check ends the test unless some order of the calls explains their answers.
func (h *History) Check(t *testing.T) {
	t.Helper()
	for _, part := range bySubject(h.calls) {
		if porcupine.CheckOperations(specification(), part) {
			continue
		}
		slices.SortFunc(part, func(a, b porcupine.Operation) int { return cmp.Compare(a.Call, b.Call) })
		for _, op := range part {
			t.Logf("%6dµs to %6dµs %v: %q", op.Call/1000, op.Return/1000, op.Input, op.Output)
		}
		t.Fatal("no order of these calls explains their answers")
	}
}
