//go:build unix

package turns

import (
	"maps"
	"slices"

	"github.com/anishathalye/porcupine"
)

// A register is what the specification knows of one issue or one path.
type register struct {
	status       string
	holder       int
	implementers uint
}

const nobody = -1

// apply is td for one caller at a time: it gives the error's code or, for show,
// the status. It is written from the manual, and shares no code with td.
func (r register) apply(c Call) (register, string) {
	heldByOther := r.holder != nobody && r.holder != c.Agent
	claim := func(status string) (register, string) {
		if heldByOther {
			return r, "conflict"
		}
		return register{status, c.Agent, r.implementers | 1<<c.Agent}, ""
	}
	switch c.Verb + " " + r.status {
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
		if r.implementers&(1<<c.Agent) != 0 {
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
		return register{"open", c.Agent, 0}, ""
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
	model := porcupine.NondeterministicModel{
		Init: func() []any { return []any{register{status: "open", holder: nobody}} },
		Step: func(state, input, output any) []any {
			next, want := state.(register).apply(input.(Call))
			switch output {
			case Unknown:
				return []any{state, next}
			case want:
				return []any{next}
			default:
				return nil
			}
		},
	}
	return model.ToModel()
}

// bySubject splits a history into parts that can be checked one at a time.
func bySubject(history []porcupine.Operation) [][]porcupine.Operation {
	parts := map[string][]porcupine.Operation{}
	for _, op := range history {
		subject := op.Input.(Call).Subject
		parts[subject] = append(parts[subject], op)
	}
	return slices.Collect(maps.Values(parts))
}
