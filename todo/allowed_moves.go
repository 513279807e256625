package todo

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
)

// Move is a step in the lifecycle, named as the command that makes it.
type Move string

// The moves.
const (
	Start   Move = "start"
	Unstart Move = "unstart"
	Block   Move = "block"
	Unblock Move = "unblock"
	Submit  Move = "review"
	Approve Move = "approve"
	Reject  Move = "reject"
	Close   Move = "close"
	Reopen  Move = "reopen"
)

// moves lists what is allowed from a status, in the order in which a refusal suggests them.
func (s Status) moves() []Move {
	switch s {
	case Open:
		return []Move{Start, Submit, Block, Close}
	case InProgress:
		return []Move{Submit, Start, Unstart, Block, Close}
	case InReview:
		return []Move{Approve, Reject, Submit, Close}
	case Blocked:
		return []Move{Unblock, Close}
	default:
		return []Move{Reopen}
	}
}

// Allows refuses a move that the issue's status rules out. The error's hint lists
// the moves that are allowed.
func (i *Issue) Allows(move Move) error {
	moves := i.Status.moves()
	if slices.Contains(moves, move) {
		return nil
	}
	commands := make([]string, len(moves))
	for n, m := range moves {
		commands[n] = "td " + string(m) + " " + string(i.ID)
	}
	return fault.New(fault.WrongStatus, "cannot %s %s: it is %s", move, i.ID, i.Status).
		WithHint("from %s: %s", i.Status, strings.Join(commands, " | "))
}
